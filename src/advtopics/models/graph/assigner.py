"""Giving a document its topics: a classifier finds the main one, and its words decide the shares."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, special
from sklearn.preprocessing import normalize

from advtopics.evaluation.clusters import membership
from advtopics.models.graph.mixtures import mixture_shares
from advtopics.models.graph.views import Arrays, document_vectors
from advtopics.text.weighting import presence

COSINE_GAIN = 15  # from a document's cosine with a topic's centroid to its score
NEIGHBOUR_GAIN = 5  # from the share of its neighbours that a topic has, while the clusters settle
INDEPENDENT_WORDS = 10  # however long a document is, its words count as no more evidence than so many
SMOOTHING = 0.5  # holders added to each word of each topic, on average
SETTLING_ROUNDS = 6
MOVING_SHARE = 0.7  # of the documents in a round: if all moved at once, pairs would swap for ever


class Assigner(NamedTuple):
    """All that it takes to give a document its topics. A model keeps each part as an attribute, ending in ``_``."""

    views: Arrays
    coefficients: np.ndarray  # (dimensions, topics)
    intercepts: np.ndarray
    holders: np.ndarray | None  # (topics, words): training documents that hold each word. Release 0.1 kept none.

    @classmethod
    def fitted(
        cls, views: Arrays, present: sparse.csr_array, vectors: np.ndarray, clusters: np.ndarray, n_topics: int
    ) -> "Assigner":
        members = membership(clusters, n_topics)
        return cls(views, *_classifier(members, vectors), (members @ present).toarray())

    @classmethod
    def of(cls, model: Any) -> "Assigner":
        return cls(model.views_, model.coefficients_, model.intercepts_, getattr(model, "holders_", None))

    def store_in(self, model: Any) -> None:
        model.views_, model.coefficients_, model.intercepts_, model.holders_ = self

    def shares(self, counts: sparse.csr_array, embeddings: np.ndarray | None = None) -> np.ndarray:
        """Of shape (documents, topics). With no ``holders`` they are only the classifier's confidence."""
        scores = document_vectors(self.views, counts, embeddings) @ self.coefficients + self.intercepts
        if self.holders is None:
            return special.softmax(scores, axis=1)
        present, likelihoods = presence(counts), normalize(smoothed(self.holders), "l1")
        scores += _damping(present) * (present @ np.log(likelihoods.T))
        return mixture_shares(counts, likelihoods, special.softmax(scores, axis=1))


def _classifier(members: sparse.csr_array, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients and intercepts. An empty cluster gets no document."""
    return COSINE_GAIN * normalize(members @ vectors).T.copy(), np.log(members.sum(axis=1) + 1e-30)


def smoothed(holders: np.ndarray) -> np.ndarray:
    totals = holders.sum(axis=0) + 1
    return holders + SMOOTHING * (1 + totals / totals.mean()) / 2


def _damping(present: sparse.csr_array) -> np.ndarray:
    return 1 / (1 + np.diff(present.indptr)[:, None] / INDEPENDENT_WORDS)


def held_out_likelihoods(present: sparse.csr_array, clusters: np.ndarray, holders: np.ndarray) -> np.ndarray:
    """Each document's log likelihood in each cluster. Its own is judged without it, or it could never leave."""
    counts, n_words = smoothed(holders), np.diff(present.indptr)
    totals, rows = counts.sum(axis=1), np.repeat(np.arange(len(clusters)), n_words)
    likelihoods = present @ np.log(counts.T / totals)
    others = (counts[clusters[rows], present.indices] - 1) / (totals[clusters] - n_words)[rows]
    likelihoods[np.arange(len(clusters)), clusters] = np.bincount(rows, np.log(others), len(clusters))
    return likelihoods


def settle(
    present: sparse.csr_array,
    vectors: np.ndarray,
    walk: sparse.csr_array,
    clusters: np.ndarray,
    random: np.random.Generator,
) -> np.ndarray:
    """Move documents to the cluster that their words, their vector and their neighbours favour. None is emptied."""
    for _ in range(SETTLING_ROUNDS):
        members = membership(clusters)
        coefficients, intercepts = _classifier(members, vectors)
        scores = vectors @ coefficients + intercepts + NEIGHBOUR_GAIN * (walk @ members.T).toarray()
        scores += _damping(present) * held_out_likelihoods(present, clusters, (members @ present).toarray())
        moved = np.where(random.random(len(clusters)) < MOVING_SHARE, scores.argmax(axis=1), clusters)
        while len(emptied := np.setdiff1d(clusters, moved)):
            moved = np.where(np.isin(clusters, emptied), clusters, moved)
        clusters = moved
    return clusters
