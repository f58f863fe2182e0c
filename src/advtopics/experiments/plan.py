"""The ``plan`` stage: check the parameters, and list each model's jobs."""

from collections.abc import Iterator
from importlib import metadata
from typing import Any

from advtopics.corpora.manifest import manifests
from advtopics.errors import InputError
from advtopics.experiments import paths
from advtopics.experiments.code import code_hashes, model_code
from advtopics.experiments.job import Job, write_jobs
from advtopics.experiments.ledger import Ledger
from advtopics.experiments.params import Params
from advtopics.files import digest, read_json, write_json
from advtopics.models.base import TopicModel
from advtopics.models.registry import create, estimator_class
from advtopics.progress import say

LIBRARIES = ("gensim", "numba", "numpy", "scikit-learn", "scipy", "tomotopy", "torch")
SET_BY_THE_JOB = ("n_topics", "random_state", "verbose", "device")


def model_settings(params: Params, name: str, profile: str) -> dict[str, Any]:
    """A profile's settings for the estimator, then the model's own."""
    model = params.models[name]
    settings = params.profiles[profile].settings.get(model.estimator.partition(".")[2], {}) | model.settings
    for key in set(settings) & set(SET_BY_THE_JOB):
        raise InputError(f"{key} is set by each job, not in params.yaml.")
    return settings


def recipe(estimator: type[TopicModel]) -> str:
    """The recipe versions of a class and of the models that it extends, so that a change to one outdates the rest."""
    return ".".join(str(vars(base)["recipe"]) for base in reversed(estimator.__mro__) if "recipe" in vars(base))


def stage_code(estimator: str) -> dict[str, str]:
    return model_code(estimator) | code_hashes("advtopics.experiments.executors", "advtopics.experiments.inputs")


def _datasets(params: Params) -> list[dict[str, Any]]:
    return [
        {"corpus": name, "study": study} | description
        for name in params.corpora
        if params.is_used(name)
        for study, description in read_json(paths.PROCESSED / name / paths.DATASETS_FILE).items()
    ]


def topic_numbers(params: Params, name: str, dataset: dict[str, Any]) -> list[int]:
    """The topic numbers of the papers' tables: ToMCAT's sweep, or TIGAN's number of classes (10 without labels)."""
    if dataset["study"] == "topics":
        wanted = params.models[name].sweep or params.active.sweep
        return [k for k in params.active.sweep if k in wanted]
    return [dataset["n_classes"] if dataset["n_classes"] > 1 else 10]


def _jobs(params: Params, name: str, dataset: dict[str, Any], environment: str) -> Iterator[Job]:
    model, profile, corpus = params.models[name], params.active, dataset["corpus"]
    settings, estimator = model_settings(params, name, params.profile), estimator_class(model.estimator)
    sweep = topic_numbers(params, name, dataset)
    seeds = list(dict.fromkeys(profile.seeds + (profile.headline_seeds if model.headline else [])))
    repeated = profile.headline_sweep if profile.headline_sweep and dataset["study"] == "topics" else sweep
    cells = [(k, seed) for seed in seeds for k in sweep if seed in profile.seeds or k in repeated]
    if "seed_words" in estimator().get_params():  # one list a class, so no other topic number is possible
        settings = {"seed_words": manifests()[corpus].seed_words if corpus in manifests() else []} | settings
        cells = cells if settings["seed_words"] else []
    elif params.k not in sweep and corpus in (profile.k_corpora or params.corpora):
        cells += [(params.k, seed) for seed in profile.seeds]
    if estimator.supervised and dataset["n_classes"] < 2:
        return
    for k, seed in cells:
        instance = create(model.estimator, settings | {"n_topics": k})
        instance.check_size(dataset["n_train"], dataset["n_words"])
        if "embeddings" in instance.extra_inputs() and not dataset["has_text"]:
            continue
        writes = corpus in model.sentences and seed == seeds[0] and k in sweep
        if writes and not hasattr(instance, "sample_bags"):
            raise InputError("only TIGAN and its extensions write sentences.")
        yield Job(
            model=name,
            estimator=model.estimator,
            recipe=recipe(estimator),
            corpus=corpus,
            study=dataset["study"],
            data=dataset["id"],
            k=k,
            seed=seed,
            settings={key: value for key, value in instance.get_params().items() if key not in SET_BY_THE_JOB},
            writer_steps=profile.writer_steps if writes else None,
            neural="device" in instance.get_params(),
            inputs=list(instance.extra_inputs()),
            tokeniser=dataset["tokeniser"],
            environment=environment,
            priority=2 * seeds.index(seed) + (not model.headline),
        )


def _model_jobs(params: Params, name: str, datasets: list[dict[str, Any]]) -> list[Job]:
    model = params.models[name]
    for profile in params.profiles:  # a mistake in another profile should not wait for its long run
        create(model.estimator, model_settings(params, name, profile))
    versions = {library: metadata.version(library) for library in LIBRARIES}
    environment = digest(
        model_code(model.estimator), code_hashes("advtopics.experiments.inputs"), versions, params.refit or None
    )
    return [
        job
        for dataset in datasets
        if params.profile in (model.profiles or params.profiles)
        and dataset["study"] in model.studies
        and dataset["corpus"] in (model.corpora or params.corpora)
        for job in _jobs(params, name, dataset, environment)
    ]


def make_plan(params: Params) -> None:
    """Write each model's job list, the ledger's rows for jobs that need no fit, and the grid that the reports cover."""
    datasets, jobs = _datasets(params), {}
    for name in params.models:
        try:
            jobs[name] = _model_jobs(params, name, datasets)
        except InputError as error:
            raise InputError(f"params.yaml: models.{name}: {error}") from error
    rows = Ledger(params.profile).rows() if params.trusts_ledger else {}
    every_job = [job for listed in jobs.values() for job in listed]
    for name, model in params.models.items():
        write_jobs(
            paths.job_list(name), [j for j in jobs[name] if j.ledger_key not in rows], stage_code(model.estimator)
        )
    known = [rows[job.ledger_key] for job in every_job if job.ledger_key in rows]
    write_json(paths.KNOWN, known)
    write_json(paths.GRID, _grid(params, datasets, jobs))
    say(f"{len(every_job)} fits are planned, and the ledger has {len(known)} of them.")


def _grid(params: Params, datasets: list[dict[str, Any]], jobs: dict[str, list[Job]]) -> dict[str, Any]:
    models = {
        name: {
            "recipe": recipe(estimator_class(model.estimator)),
            "supervised": estimator_class(model.estimator).supervised,
            "settings": model_settings(params, name, params.profile),
            "cells": {
                f"{dataset['corpus']}/{dataset['study']}": topic_numbers(params, name, dataset)
                for dataset in datasets
                if any(job.data == dataset["id"] and job.study == dataset["study"] for job in jobs[name])
            },
            "fits": [job.cell_key for job in jobs[name]],
        }
        for name, model in params.models.items()
    }
    skipped = {name: c.skip for name, c in params.corpora.items() if params.in_profile(name) and c.skip is not None}
    return {
        "profile": params.profile,
        "trusts_ledger": params.trusts_ledger,
        "k": params.k,
        "compare": params.compare,
        "sweep": params.active.sweep,
        "datasets": datasets,
        "skipped": skipped,
        "models": models,
    }
