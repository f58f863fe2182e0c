"""The base of the baselines that turn a document into a vector and run k-means on the vectors."""

from typing import Any

import numpy as np
from scipy import sparse, special
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import normalize

from advtopics.models.base import Count, TopicModel, estimator, inputs_of_rows
from advtopics.models.cluster_words import distinctive_words

MAX_DOCUMENTS = 200_000  # for k-means. More would not move its centroids, and all of Gigaword's vectors take 5 GB.


@estimator
class VectorClusters(TopicModel):
    """A subclass gives ``_learn`` and ``_vectors``. ``centre`` centres the vectors and gives them unit length."""

    n_restarts: Count = 10
    centre: bool = True

    def _learn(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        """Learn whatever ``_vectors`` needs."""

    def _vectors(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        raise NotImplementedError

    def _points(self, vectors: np.ndarray) -> np.ndarray:
        return normalize(vectors - self.mean_) if self.centre else vectors

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        self._learn(counts, seed, **inputs)
        if counts.shape[0] > MAX_DOCUMENTS:
            rows = np.random.default_rng(seed).permutation(counts.shape[0])[:MAX_DOCUMENTS]
            counts, inputs = counts[rows], inputs_of_rows(inputs, rows)
        vectors = self._vectors(counts, **inputs)
        self.mean_ = vectors.mean(axis=0)
        clusters = KMeans(self.n_topics, n_init=self.n_restarts, random_state=seed).fit(self._points(vectors))
        self.centroids_ = clusters.cluster_centers_.astype(float)
        self.spread_ = max(float(clusters.inertia_) / len(vectors), 1e-12)
        members = sparse.eye_array(self.n_topics, dtype=np.float32, format="csr")[clusters.labels_]
        self.components_ = distinctive_words(counts, members)

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        """A soft form of the nearest centroid, so that documents can be ranked within a cluster."""
        points = self._points(self._vectors(counts, **inputs).astype(float))
        return special.softmax(-10 * euclidean_distances(points, self.centroids_, squared=True) / self.spread_, axis=1)
