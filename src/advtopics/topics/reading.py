"""Documents as a model sees them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches

from advtopics.models.base import CHUNK_DOCUMENTS, NO_TOPIC, TopicModel, largest_topic


class Placed(NamedTuple):
    """Documents under their topics."""

    numbers: np.ndarray  # by which a page refers to them
    texts: list[str]
    counts: sparse.csr_array
    topics: np.ndarray  # -1 for none
    shares: np.ndarray  # of each document's largest topic
    typicality: np.ndarray  # that share, times the document's likeness to the topic

    def typical_first(self) -> np.ndarray:
        return np.argsort(-self.typicality, kind="stable")


class Reading(NamedTuple):
    counts: sparse.csr_array
    n_unknown: np.ndarray  # of each document's distinct words, how many are outside the vocabulary
    embeddings: np.ndarray | None

    def of_rows(self, rows: np.ndarray | slice) -> "Reading":
        embeddings = None if self.embeddings is None else self.embeddings[rows]
        return Reading(self.counts[rows], self.n_unknown[rows], embeddings)

    def chunks(self) -> list[slice]:
        return list(gen_batches(len(self.n_unknown), CHUNK_DOCUMENTS))

    def is_filled(self) -> np.ndarray:
        return (np.diff(self.counts.indptr) if self.embeddings is None else np.abs(self.embeddings).sum(axis=1)) > 0

    def shares(self, model: TopicModel) -> np.ndarray:
        return model.transform(self.counts, self.embeddings)

    def largest(self, model: TopicModel, members: Sequence[list[int]] = ()) -> tuple[np.ndarray, np.ndarray]:
        """Each document's largest topic and that topic's share, in which any that were merged with it count."""
        topics, shares = np.empty(len(self.n_unknown), int), np.empty(len(self.n_unknown))
        together = np.eye(len(model.components_), dtype=bool)
        for merged in members:
            together[np.ix_(merged, merged)] = True
        for rows in self.chunks():
            proportions = self.of_rows(rows).shares(model)
            topics[rows] = largest_topic(proportions)
            shares[rows] = proportions.sum(axis=1, where=together[topics[rows]])
        return topics, shares


def renumbered(topics: np.ndarray, members: list[list[int]], n_fitted: int) -> np.ndarray:
    """From the estimator's numbers to ours. A dropped topic is none, and none stays none."""
    numbers = np.full(n_fitted + 1, NO_TOPIC)
    for number, fitted in enumerate(members):
        numbers[fitted] = number
    return numbers[topics]
