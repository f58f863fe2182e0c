"""What is worth knowing of a fit on someone's own documents, as plain data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from advtopics.evaluation.clusters import cluster_scores, contingency
from advtopics.evaluation.topics import collapse_warning, corpus_npmi, diversity


def describe_words(counts: sparse.csr_array, distinct: np.ndarray, top_words: np.ndarray) -> dict[str, Any]:
    return {
        "n_documents": counts.shape[0],
        "n_empty": int((np.diff(counts.indptr) == 0).sum()),
        "coherence": corpus_npmi(counts[distinct], top_words).tolist(),
        "diversity": diversity(top_words.tolist()),
        "warning": collapse_warning(top_words.tolist()),
    }


def describe_labels(labels: Sequence[Any], topics: np.ndarray, n_topics: int) -> dict[str, Any]:
    """Topics against labels, over the documents that have one."""
    classes = {label: n for n, label in enumerate(sorted({str(label) for label in labels if label is not None}))}
    numbers = np.array([-1 if label is None else classes[str(label)] for label in labels])
    table = contingency(topics, numbers, n_topics, len(classes))
    return {"classes": list(classes), "table": table[:-1].tolist(), "scores": cluster_scores(table)}
