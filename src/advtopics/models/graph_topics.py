"""Topics as soft clusters on the graph of neighbouring documents: where ``ToMCATPlus`` starts."""

from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, special
from sklearn.preprocessing import normalize

from advtopics.evaluation.clusters import mutual_information
from advtopics.models.base import Count, TopicModel, Weight, estimator
from advtopics.models.clustering import distinctive_words
from advtopics.models.coherent_words import promote_coherent_words
from advtopics.models.graph import Graph, anneal, sample_rows
from advtopics.models.views import Arrays, document_views, joined, learn_views
from advtopics.text.weighting import presence

GAIN = 20  # from a document's cosine with a centroid to its score


class Clusters(NamedTuple):
    """The training documents' shares, of shape (documents, topics), and a linear classifier for other documents."""

    shares: np.ndarray
    weights: np.ndarray
    biases: np.ndarray

    @classmethod
    def around_centroids(cls, points: np.ndarray, shares: np.ndarray) -> "Clusters":
        return cls(shares, GAIN * normalize(shares.T @ points).T.copy(), np.zeros(shares.shape[1], np.float32))


@estimator
class GraphTopics(TopicModel):
    """Soft k-means on documents that are first averaged with their neighbours. It learns from 30,000 at most.

    ``balance`` evens the topics' sizes in every other restart. The one whose topics say most about the words is kept.
    """

    n_restarts: Count = 6
    balance: Weight = 4.0
    coherent_words: bool = True

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        self.components_ = self._topic_words(*self._cluster_sample(counts, seed, **inputs))

    def _cluster_sample(
        self, counts: sparse.csr_array, seed: int, word_vectors: Any = None, embeddings: Any = None
    ) -> tuple[sparse.csr_array, np.ndarray]:
        """Learn all that ``_transform`` needs. Returns the sampled documents and their shares of the topics."""
        rows = sample_rows(counts, seed)
        counts, embeddings = counts[rows], None if embeddings is None else embeddings[rows]
        self.views_ = learn_views(counts, seed, word_vectors, embeddings)
        views = document_views(self.views_, counts, embeddings)
        shares, self.coefficients_, self.intercepts_ = self._clusters(counts, views, seed)
        return counts, shares

    def _clusters(self, counts: sparse.csr_array, views: Arrays, seed: int) -> Clusters:
        documents, words = joined(views), presence(counts).T
        points = Graph.of(documents, n_dimensions=64, n_neighbours=15).smoothed
        balances = islice(cycle([self.balance, 0]), self.n_restarts)
        restarts = (anneal(points, self.n_topics, balance, seed + n) for n, balance in enumerate(balances))
        return Clusters.around_centroids(documents, max(restarts, key=lambda s: mutual_information(words @ s)))

    def _topic_words(self, counts: sparse.csr_array, shares: np.ndarray) -> np.ndarray:
        topics = normalize(distinctive_words(counts, shares), "l1")
        return promote_coherent_words(topics, counts, self.views_["association"]) if self.coherent_words else topics

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        documents = joined(document_views(self.views_, counts, inputs.get("embeddings")))
        return special.softmax(documents @ self.coefficients_ + self.intercepts_, axis=1)
