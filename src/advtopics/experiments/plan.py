"""The ``plan`` stage: list the fits that the parameters ask for, and find those that the ledger lacks."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cache
from importlib import metadata
from typing import Any

from advtopics.errors import InputError
from advtopics.experiments import paths
from advtopics.experiments.estimators import is_ours, make_model, model_class
from advtopics.experiments.first_store import first_key
from advtopics.experiments.fit import FOLDER, Fit
from advtopics.experiments.fitting import fitting_code
from advtopics.experiments.inputs import input_code
from advtopics.experiments.job import Job, write_jobs
from advtopics.experiments.ledger import Ledger
from advtopics.experiments.params import Params
from advtopics.experiments.recipes import Recipes
from advtopics.files import digest, read_json, write_json
from advtopics.models.base import TopicModel
from advtopics.progress import say

LIBRARIES = ("gensim", "numba", "numpy", "scikit-learn", "scipy", "tomotopy", "torch")
UNLABELLED_K = 10  # TIGAN's number of topics on Gigaword

Dataset = dict[str, Any]  # as `preprocess` describes it


@cache
def library_versions() -> dict[str, str]:
    return {library: metadata.version(library) for library in LIBRARIES}


def _datasets(params: Params) -> list[Dataset]:
    return [
        {"corpus": name, "study": study, "is_private": params.is_private(name)} | description
        for name in params.corpora
        if params.is_used(name)
        for study, description in read_json(paths.PROCESSED / name / paths.DATASETS_FILE).items()
    ]


def topic_numbers(params: Params, name: str, dataset: Dataset) -> list[int]:
    """The topic numbers of the papers' tables: ToMCAT's sweep, or TIGAN's number of classes."""
    if dataset["study"] == "topics":
        wanted = params.models[name].sweep or params.active.sweep
        return [k for k in params.active.sweep if k in wanted]
    return [dataset["n_classes"] if dataset["n_classes"] > 1 else UNLABELLED_K]


def _seeds(params: Params, name: str) -> list[int]:
    further = params.active.headline_seeds if params.models[name].headline else []
    return list(dict.fromkeys(params.active.seeds + further))


def _is_asked_for(params: Params, name: str, dataset: Dataset) -> bool:
    entry = params.models[name]
    return (
        params.profile in (entry.profiles or params.profiles)
        and dataset["study"] in entry.studies
        and dataset["corpus"] in (entry.corpora or params.corpora)
    )


def _fits(params: Params, recipes: Recipes, name: str, dataset: Dataset) -> Iterator[Fit]:
    entry, profile, corpus = params.models[name], params.active, dataset["corpus"]
    sweep, seeds = topic_numbers(params, name, dataset), _seeds(params, name)
    repeated = profile.headline_sweep if profile.headline_sweep and dataset["study"] == "topics" else sweep
    cells = [(k, seed) for seed in seeds for k in sweep if seed in profile.seeds or k in repeated]
    takes_any_k = not model_class(entry.estimator).seeded
    if takes_any_k and params.k not in sweep and corpus in (profile.k_corpora or params.corpora):
        cells += [(params.k, seed) for seed in profile.seeds]
    for k, seed in cells:
        writes = corpus in entry.sentences and seed == seeds[0] and k in sweep
        yield recipes.fit(params.profile, name, dataset, k, seed, writes)


def _can_run(model: TopicModel, fit: Fit, dataset: Dataset) -> bool:
    """Whether the corpus has what the model needs."""
    lacks_labels = model.supervised and dataset["n_classes"] < 2
    lacks_seed_words = model.seeded and not fit.settings["seed_words"]
    lacks_text = "embeddings" in model.extra_inputs() and not dataset["has_text"]
    lacks_files = fit.estimator == FOLDER and not fit.settings["contents"]
    return not (lacks_labels or lacks_seed_words or lacks_text or lacks_files)


def _job(params: Params, recipes: Recipes, fit: Fit, model: TopicModel, dataset: Dataset) -> Job:
    entry, refit, sweep = params.models[fit.model], params.refit or None, topic_numbers(params, fit.model, dataset)
    job = Job(
        **asdict(fit),
        neural=model.neural,
        inputs=list(model.extra_inputs()),
        tokeniser=dataset["tokeniser"],
        environment="",
        priority=2 * _seeds(params, fit.model).index(fit.seed) + (0 if entry.headline else 1),
        curve=fit.corpus in entry.curves and fit.k in (*sweep[:1], *sweep[-1:]),
    )
    code = [fitting_code(fit.estimator, bool(fit.writer_steps)), *map(input_code, job.input_names)]
    return replace(
        job,
        environment=digest(code, library_versions(), refit, job.curve),
        first_key=first_key(job, library_versions(), refit, recipes.first_defaults(fit.estimator)),
    )


def _jobs(params: Params, recipes: Recipes, name: str, dataset: Dataset) -> Iterator[Job]:
    for fit in _fits(params, recipes, name, dataset):
        model = make_model(fit.estimator, fit.settings | {"n_topics": fit.k})
        if _can_run(model, fit, dataset):
            model.check_size(dataset["n_train"], dataset["n_words"])
            yield _job(params, recipes, fit, model, dataset)


def _say_unused(name: str, recipes: Recipes, datasets: list[Dataset], jobs: list[Job]) -> None:
    unused = set(recipes.models[name]["contents"]) - {job.slot for job in jobs if job.model == name}
    if ours := sorted(place for place in unused if any(place.startswith(f"{d['corpus']}/") for d in datasets)):
        say(f"models.{name}: the plan has no place for its fits {', '.join(ours)} (corpus/study/K/seed).")


def make_plan(params: Params) -> None:
    """Write the list of jobs, the ledger's rows for fits that need none, and the grid that the reports cover."""
    recipes, datasets, jobs = Recipes.read(), _datasets(params), list[Job]()
    for name in params.models:
        try:
            for dataset in datasets:
                if _is_asked_for(params, name, dataset):
                    jobs += _jobs(params, recipes, name, dataset)
        except InputError as error:
            raise InputError(f"params.yaml: models.{name}: {error}") from error
        if params.models[name].folder:
            _say_unused(name, recipes, datasets, jobs)
    missing, known = Ledger(params.profile).split(jobs, recipes) if params.trusts_ledger else (jobs, [])
    write_jobs(missing)
    write_json(paths.KNOWN, known)
    write_json(paths.GRID, _grid(params, datasets, jobs))
    say(f"{len(jobs)} fits are planned, and the ledger has {len(known)} of them.")


def _grid(params: Params, datasets: list[Dataset], jobs: list[Job]) -> dict[str, Any]:
    models = {}
    for name, entry in params.models.items():
        own = [job for job in jobs if job.model == name]
        used = [d for d in datasets if any((job.corpus, job.study) == (d["corpus"], d["study"]) for job in own)]
        models[name] = {
            "supervised": model_class(entry.estimator).supervised,
            "is_outside": not is_ours(entry.estimator),
            "varies": entry.varies,
            "cells": {f"{d['corpus']}/{d['study']}": topic_numbers(params, name, d) for d in used},
            "fits": [job.slot for job in own],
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
