"""Running one job. It needs only its arguments: no files, DVC, gensim or network, so any worker can do it."""

from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import Any

import numpy as np

from advtopics.corpora.dataset import Dataset
from advtopics.evaluation.clusters import contingency
from advtopics.evaluation.disentanglement import disentanglement
from advtopics.evaluation.topics import selection_score
from advtopics.experiments.code import code_digest
from advtopics.experiments.estimators import is_ours, make_model, model_class
from advtopics.experiments.fit import FOLDER
from advtopics.experiments.job import Job
from advtopics.experiments.samples import scored_rows, text_sample
from advtopics.models.base import Supervised, TopicModel
from advtopics.models.storage import model_files
from advtopics.text.plain_bags import PlainBags

TOP_WORDS = {"topics": 10, "clusters": 20}  # as many as each paper prints
CURVE_SHARES = (0.1, 0.2, 0.4, 0.7)  # of the training, after which a learning curve has a point


@dataclass
class Outcome:
    result: dict[str, Any]
    model_files: dict[str, bytes]


def recipe_version(estimator: type[TopicModel]) -> str:
    """The versions of a class, of those that it extends and of those that it runs: raising any one changes it."""
    classes = dict.fromkeys(base for model in (*estimator.builds_on, estimator) for base in reversed(model.__mro__))
    return ".".join(str(vars(base)["recipe"]) for base in classes if "recipe" in vars(base))


@cache
def fitting_code(estimator_id: str, writes: bool) -> str:
    """A digest of the code that ``run_job`` runs for a model."""
    ours = [model_class(estimator_id)] if is_ours(estimator_id) else []  # another's code is in its recipe version
    unused = ["advtopics.models.registry", selection_score.__name__]
    return code_digest(run_job, *ours, ignoring=unused if writes else [*unused, _sentences.__name__])


def code_of(job: Job) -> str:
    return fitting_code(job.estimator, bool(job.writer_steps))


def run_job(job: Job, dataset: Dataset, inputs: dict[str, Any], device: str, verbose: bool = False) -> Outcome:
    """Fit on the training documents, then tabulate topics and predicted classes against the labels."""
    if job.estimator == FOLDER:
        return Outcome(_finished(job, dataset, **inputs[FOLDER]), {})
    if "embeddings" in job.inputs:
        dataset = text_sample(dataset)  # only those documents have a sentence vector
    settings = job.settings | {"n_topics": job.k, "random_state": job.seed}
    model = make_model(job.estimator, settings, device=device, verbose=verbose)
    train = ~dataset.held_out
    if model.supervised:
        train &= dataset.labels >= 0
    given = {name: inputs[name][train] if name == "embeddings" else inputs[name] for name in job.inputs}
    labels = dataset.labels[train] if model.supervised else None
    snapshots = model.fit_with_snapshots(CURVE_SHARES if job.curve else (), dataset.counts[train], labels, **given)

    def findings(fitted: TopicModel) -> dict[str, Any]:
        topics = [" ".join(words) for words in fitted.top_words(dataset.vocabulary, TOP_WORDS[job.study])]
        return {"topics": topics} | _tables(fitted, dataset, inputs.get("embeddings"))

    result = findings(model) | {
        "history": {name: values.tolist() for name, values in model.history_.items()},
        "device": model.device_name(),
        "versions": {name: metadata.version(name) for name in ("numpy", "scikit-learn", "torch")},
    }
    if snapshots:
        result["curve"] = [{"step": step} | findings(earlier) for step, earlier in snapshots.items()]
    if job.writer_steps:
        result |= _sentences(job, model, dataset, inputs["sentences"])
    return Outcome(result, model_files(model))


def _finished(job: Job, dataset: Dataset, topics: list[list[str]], assignments: list[int] | None) -> dict[str, Any]:
    result: dict[str, Any] = {"topics": [" ".join(words[: TOP_WORDS[job.study]]) for words in topics]}
    labels = dataset.labels[scored_rows(dataset)]
    if assignments is not None and (labels >= 0).any():
        result["clusters"] = contingency(np.array(assignments), labels, job.k, int(dataset.labels.max()) + 1).tolist()
    return result | {"history": {}, "device": "another program", "versions": {}}


def _tables(model: TopicModel, dataset: Dataset, embeddings: np.ndarray | None) -> dict[str, Any]:
    scored = scored_rows(dataset) & (dataset.labels >= 0)
    if not (scored.any() and model.infers_topics):
        return {}
    counts, labels, n_classes = dataset.counts[scored], dataset.labels[scored], int(dataset.labels.max()) + 1
    assigned = model.main_topic(counts, None if embeddings is None else embeddings[scored])
    tables = {"clusters": contingency(assigned, labels, model.n_topics, n_classes).tolist()}
    if isinstance(model, Supervised) and dataset.held_out.any():
        tables["classes"] = contingency(model.predict(counts), labels, n_classes, n_classes).tolist()
    return tables


def _sentences(job: Job, model: Any, dataset: Dataset, sentences: list[str]) -> dict[str, Any]:
    bags = PlainBags(dataset.vocabulary, job.tokeniser)
    writer = model.fit_writer(sentences, bags.transform(sentences), job.writer_steps)
    return disentanglement(model, writer, bags, job.seed)
