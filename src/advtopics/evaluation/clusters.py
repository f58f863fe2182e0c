"""Accuracy of topics as clusters. Every score follows from one table of topics against classes."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.stats import entropy


def membership(clusters: np.ndarray, n_clusters: int | None = None) -> sparse.csr_array:
    """Ones and zeros of shape (clusters, documents), so that a product with it sums each cluster's rows."""
    entries = np.ones(len(clusters), np.float32), clusters, np.arange(len(clusters) + 1)
    return sparse.csc_array(entries, shape=(n_clusters or clusters.max() + 1, len(clusters))).tocsr()


def contingency(assigned: np.ndarray, labels: np.ndarray, n_topics: int, n_classes: int) -> np.ndarray:
    """Documents by topic and class. A last row holds those with no topic (-1); those with no label are left out."""
    table = np.zeros((n_topics + 1, n_classes), np.int64)
    np.add.at(table, (assigned[labels >= 0], labels[labels >= 0]), 1)
    return table


def voted_accuracy(table: np.ndarray) -> float:
    """Each topic takes the label that most of its documents have (TIGAN, section 5.1). No topic counts as wrong."""
    return float(table[:-1].max(axis=1).sum() / table.sum())


def one_to_one_accuracy(table: np.ndarray) -> float:
    """Accuracy under the best matching that gives each class at most one topic."""
    return float(table[linear_sum_assignment(table[:-1], maximize=True)].sum() / table.sum())


def mutual_information(table: np.ndarray) -> float:
    return float(entropy(table.sum(axis=0)) + entropy(table.sum(axis=1)) - entropy(table.ravel()))


def normalised_mutual_information(table: np.ndarray) -> float:
    """Mutual information over the mean of the two entropies."""
    entropies = entropy(table.sum(axis=0)) + entropy(table.sum(axis=1))
    return float(2 * mutual_information(table) / entropies) if entropies else 1.0


def classifier_accuracy(table: np.ndarray) -> float:
    """For a table of predicted against true classes."""
    return float(np.trace(table) / table.sum())


CLUSTER_MEASURES: dict[str, Callable[[np.ndarray], float]] = {
    "voted": voted_accuracy,
    "one_to_one": one_to_one_accuracy,
    "nmi": normalised_mutual_information,
}


def cluster_scores(table: np.ndarray) -> dict[str, float]:
    return {name: measure(table) for name, measure in CLUSTER_MEASURES.items()}
