"""LDA's variational inference of a document's topics, given the topics (Blei, Ng and Jordan 2003, section 5.2)."""

import numpy as np
from numba import njit
from scipy import sparse

PASSES = 20


@njit(cache=True, nogil=True, fastmath=True)
def exp_digamma(x: float) -> float:
    """exp(ψ(x)), to six digits."""
    correction = 0.0
    if x < 4:
        correction = 1 / x + 1 / (x + 1) + 1 / (x + 2) + 1 / (x + 3)
        x += 4
    y = x - 0.5
    value = y + (1 / 24 - 37 / (5760 * y * y)) / y
    return value * np.exp(-correction) if correction else value


@njit(cache=True, nogil=True, fastmath=True)
def _infer(
    starts: np.ndarray, columns: np.ndarray, counts: np.ndarray, word_topics: np.ndarray, alpha: np.ndarray
) -> np.ndarray:
    n_topics = len(alpha)
    expected = np.zeros((len(starts) - 1, n_topics))
    weights = np.empty(n_topics)
    for document in range(len(expected)):
        totals = expected[document]
        for done in range(PASSES):
            for k in range(n_topics):
                weights[k] = exp_digamma(alpha[k] + totals[k]) + 1e-100 if done else 1.0
            totals[:] = 0
            for entry in range(starts[document], starts[document + 1]):
                word, norm = columns[entry], 0.0
                for k in range(n_topics):
                    norm += weights[k] * word_topics[word, k]
                share = counts[entry] / norm
                for k in range(n_topics):
                    totals[k] += share * word_topics[word, k]
            totals *= weights
    return expected


def expected_topic_counts(counts: sparse.csr_array, topics: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    """How many of each document's words each topic explains. Unlike sampling, it always gives the same answer."""
    indices = counts.indptr.astype(np.int64), counts.indices.astype(np.int64)
    return _infer(*indices, counts.data.astype(float), np.ascontiguousarray(topics.T, float), alpha.astype(float))
