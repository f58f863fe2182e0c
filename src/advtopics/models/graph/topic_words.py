"""The words of a cluster of documents: those that describe its documents first, and that read well second."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from advtopics.evaluation.clusters import membership
from advtopics.text.weighting import presence

# A word that fewer of a cluster's documents hold comes after all that more do.
MIN_HOLDERS = 3
MIN_HELD_SHARE = 0.02
OUTSIDE_HOLDERS = 10  # imagined for each word, so that a rare one does not seem distinctive by chance
N_LEADING, N_COMPARED = 10, 30
ECHO_COST = 0.5  # of the weight of a word that is never seen without a better one


def describing_words(
    counts: sparse.csr_array, clusters: np.ndarray, n_clusters: int, vectors: np.ndarray | None = None
) -> np.ndarray:
    """Weights of shape (clusters, words), whose rows sum to one. An empty cluster's are zeros.

    A word weighs more as more of the cluster's documents hold it, and as it is commoner there than elsewhere. With
    the words' ``vectors``, it also weighs more for keeping company with the leading words, and less for echoing one.
    """
    present, members = presence(counts), membership(clusters, n_clusters)
    holders, sizes = (members @ present).toarray(), members.sum(axis=1)[:, None]
    within, overall = holders / np.maximum(sizes, 1), (holders.sum(axis=0) + OUTSIDE_HOLDERS) / len(clusters)
    weights = within * np.log1p(within / overall) ** 2
    if vectors is not None:
        weights *= _company(weights, normalize(vectors))
        _quieten_echoes(weights, present.tocsc())
    is_held = holders >= np.maximum(MIN_HOLDERS, MIN_HELD_SHARE * sizes)
    weakest_held = np.where(is_held, weights, np.inf).min(axis=1, keepdims=True)
    strongest_other = np.where(is_held, 0, weights).max(axis=1, keepdims=True)
    return normalize(
        np.where(is_held, weights, weights * np.minimum(1, weakest_held / (2 * strongest_other + 1e-9))), "l1"
    )


def _best(weights: np.ndarray, n_words: int) -> np.ndarray:
    return np.argsort(-weights, axis=1, kind="stable")[:, :n_words]


def _company(weights: np.ndarray, units: np.ndarray) -> np.ndarray:
    return np.exp(normalize(units[_best(weights, N_LEADING)].sum(axis=1)) @ units.T)


def _quieten_echoes(weights: np.ndarray, present: sparse.csc_array) -> None:
    for row, words in zip(weights, _best(weights, N_COMPARED), strict=True):
        together = (present[:, words].T @ present[:, words]).toarray()
        row[words] *= 1 - ECHO_COST * np.tril(together, -1).max(axis=1) / np.maximum(together.diagonal(), 1)
