"""What is worth knowing of a fit on someone's own documents, as plain data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from advtopics.evaluation.clusters import cluster_scores, contingency
from advtopics.evaluation.topics import collapse_warning, corpus_npmi, diversity

TYPICAL_DOCUMENTS = 5
EXCERPT_CHARACTERS = 400


def describe_words(counts: sparse.csr_array, distinct: np.ndarray, top_words: np.ndarray) -> dict[str, Any]:
    return {
        "n_documents": counts.shape[0],
        "n_empty": int((np.diff(counts.indptr) == 0).sum()),
        "coherence": corpus_npmi(counts[distinct], top_words).tolist(),
        "diversity": diversity(top_words.tolist()),
        "warning": collapse_warning(top_words.tolist()),
    }


def typical_documents(
    texts: Sequence[str], topics: np.ndarray, merits: np.ndarray, n_topics: int
) -> list[list[dict[str, Any]]]:
    """Excerpts for a page, of each topic's documents with most merit. No model keeps them."""
    typical = []
    for topic in range(n_topics):
        members = np.flatnonzero(topics == topic)
        ranked = members[np.argsort(-merits[members], kind="stable")]
        excerpts: dict[str, int] = {}
        for row in ranked[: 20 * TYPICAL_DOCUMENTS]:
            excerpts.setdefault(_excerpt(texts[row]), int(row))
        typical.append([{"document": row, "text": text} for text, row in excerpts.items()][:TYPICAL_DOCUMENTS])
    return typical


def _excerpt(text: str) -> str:
    text = " ".join(text[: 2 * EXCERPT_CHARACTERS].encode("utf-8", "replace").decode().split())
    return text if len(text) <= EXCERPT_CHARACTERS else text[:EXCERPT_CHARACTERS] + "…"


def describe_labels(labels: Sequence[Any], topics: np.ndarray, n_topics: int) -> dict[str, Any]:
    """Topics against labels, over the documents that have one."""
    classes = {label: n for n, label in enumerate(sorted({str(label) for label in labels if label is not None}))}
    numbers = np.array([-1 if label is None else classes[str(label)] for label in labels])
    table = contingency(topics, numbers, n_topics, len(classes))
    return {"classes": list(classes), "table": table[:-1].tolist(), "scores": cluster_scores(table)}
