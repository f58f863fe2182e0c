"""TIGAN's "LDA + k-means" baseline."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from advtopics.models.base import Count, Positive, TopicModel, estimator
from advtopics.models.classical.lda import LDA
from advtopics.models.classical.lda_inference import expected_topic_counts
from advtopics.models.kmeans.vector_clusters import VectorClusters


@estimator
class LDAKMeans(VectorClusters):
    """k-means on the proportions of ``lda_topics`` LDA topics (fewer if the corpus is too small for them)."""

    lda_topics: Count = 50
    alpha: Positive | None = None
    n_sweeps: Count = 300

    builds_on: ClassVar[tuple[type[TopicModel], ...]] = (LDA,)

    def _learn(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        n_topics = max(2, min(self.lda_topics, int(np.count_nonzero(np.diff(counts.indptr))), counts.shape[1]))
        lda = LDA(n_topics, alpha=self.alpha, n_sweeps=self.n_sweeps, random_state=seed, verbose=self.verbose)
        lda.fit(counts)
        self.lda_components_, self.alpha_ = lda.components_, lda.alpha_

    def _vectors(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return normalize(expected_topic_counts(counts, self.lda_components_, self.alpha_), "l1")
