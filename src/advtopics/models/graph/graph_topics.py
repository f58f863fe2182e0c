"""Topics as soft clusters on the graph of neighbouring documents. They also teach ``ToMCATPlus``."""

from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, special
from sklearn.preprocessing import normalize

from advtopics.evaluation.clusters import mutual_information
from advtopics.models.base import Count, TopicModel, Weight, estimator
from advtopics.models.cluster_words import distinctive_words
from advtopics.models.graph.coherent_words import promote_coherent_words
from advtopics.models.graph.neighbour_graph import Graph, anneal, sample_rows
from advtopics.models.graph.views import Arrays, document_views, joined, learn_views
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


class Assigner(NamedTuple):
    """All that it takes to give a document its clusters: the learned views, and a linear classifier of them."""

    views: Arrays
    coefficients: np.ndarray
    intercepts: np.ndarray

    def probabilities(self, counts: sparse.csr_array, embeddings: np.ndarray | None = None) -> np.ndarray:
        documents = joined(document_views(self.views, counts, embeddings))
        return special.softmax(documents @ self.coefficients + self.intercepts, axis=1)


class Clustering(NamedTuple):
    sample: sparse.csr_array  # the documents that were clustered
    shares: np.ndarray  # (sampled documents, topics)
    assigner: Assigner

    def topic_words(self, coherent: bool) -> np.ndarray:
        topics = normalize(distinctive_words(self.sample, self.shares), "l1")
        if not coherent:
            return topics
        return promote_coherent_words(topics, self.sample, self.assigner.views["association"])


@estimator
class GraphTopics(TopicModel):
    """Soft k-means on documents that are first averaged with their neighbours. It learns from 30,000 at most.

    ``balance`` evens the topics' sizes in every other restart. The one whose topics say most about the words is kept.
    """

    n_restarts: Count = 6
    balance: Weight = 4.0
    coherent_words: bool = True

    def cluster(
        self, counts: sparse.csr_array, seed: int, word_vectors: Any = None, embeddings: Any = None
    ) -> Clustering:
        """Cluster a sample of the documents. Nothing is stored, so that another model can learn from the result."""
        rows = sample_rows(counts, seed)
        sample, embeddings = counts[rows], None if embeddings is None else embeddings[rows]
        learned, views = learn_views(sample, seed, word_vectors, embeddings)
        clusters = self._clusters(sample, views, seed)
        return Clustering(sample, clusters.shares, Assigner(learned, clusters.weights, clusters.biases))

    def _clusters(self, counts: sparse.csr_array, views: Arrays, seed: int) -> Clusters:
        documents, words = joined(views), presence(counts).T
        points = Graph.of(documents, n_dimensions=64, n_neighbours=15).smoothed
        balances = islice(cycle([self.balance, 0]), self.n_restarts)
        restarts = (anneal(points, self.n_topics, balance, seed + n) for n, balance in enumerate(balances))
        best = max(restarts, key=lambda shares: mutual_information(words @ shares))
        return Clusters.around_centroids(documents, best)

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        clustering = self.cluster(counts, seed, **inputs)
        self.views_, self.coefficients_, self.intercepts_ = clustering.assigner
        self.components_ = clustering.topic_words(self.coherent_words)

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return Assigner(self.views_, self.coefficients_, self.intercepts_).probabilities(counts, **inputs)
