"""What is worth knowing of a fit on someone's own documents, as plain data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from advtopics.evaluation.clusters import cluster_scores, contingency
from advtopics.evaluation.topics import collapse_warning, corpus_npmi, diversity
from advtopics.models.base import NO_TOPIC, TopicModel
from advtopics.topics.likeness import Likeness
from advtopics.topics.reading import Reading, renumbered
from advtopics.topics.saving import LIKENESS_FILE


def assess(
    model: TopicModel, reading: Reading, rows: np.ndarray, labels: list[Any] | None
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Number the topics by size, learn which documents fit them, and compare them with any labels.

    ``rows`` are the documents that the model was fitted on. Returns the description, and the further files to save.
    """
    n_topics, files = len(model.components_), {}
    order = np.arange(n_topics)
    about: dict[str, Any] = {"history": {name: values.tolist() for name, values in model.history_.items()}}
    if model.infers_topics:
        largest, _ = reading.largest(model)
        likeness = Likeness.learned(reading.of_rows(rows), largest[rows], n_topics)
        topics, _ = likeness.judged(reading, largest)
        sizes = np.bincount(topics[topics != NO_TOPIC], minlength=n_topics)
        if not model.seeded:  # seeds name their own topics
            order = np.argsort(-sizes, kind="stable")
        files[LIKENESS_FILE] = likeness.packed()
        about |= {"sizes": sizes[order].tolist(), "n_unfitting": int((topics != largest).sum())}
        if labels is not None:
            about |= _describe_labels(labels, renumbered(largest, order[:, None].tolist(), n_topics), n_topics)
    if labels is not None and model.supervised:
        guesses = zip(model.predict(reading.counts), labels, strict=True)
        about["scores"]["accuracy"] = float(np.mean([guess == label for guess, label in guesses if label is not None]))
    about |= {"members": order[:, None].tolist(), "n_empty": int((~reading.is_filled()).sum())}
    return about | _describe_words(reading.counts, rows, model.top_word_numbers()[order]), files


def _describe_words(counts: sparse.csr_array, distinct: np.ndarray, top_words: np.ndarray) -> dict[str, Any]:
    return {
        "n_documents": counts.shape[0],
        "coherence": corpus_npmi(counts[distinct], top_words).tolist(),
        "diversity": diversity(top_words.tolist()),
        "warning": collapse_warning(top_words.tolist()),
    }


def _describe_labels(labels: Sequence[Any], topics: np.ndarray, n_topics: int) -> dict[str, Any]:
    """Topics against labels, over the documents that have one."""
    classes = {label: n for n, label in enumerate(sorted({str(label) for label in labels if label is not None}))}
    numbers = np.array([-1 if label is None else classes[str(label)] for label in labels])
    table = contingency(topics, numbers, n_topics, len(classes))
    return {"classes": list(classes), "table": table[:-1].tolist(), "scores": cluster_scores(table)}
