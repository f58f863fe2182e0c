"""TIGAN's "word embed avg + k-means" baseline."""

from typing import Any

import numpy as np
from scipy import sparse

from advtopics.models.base import estimator
from advtopics.models.kmeans.vector_clusters import VectorClusters
from advtopics.text.weighting import weighted_mean
from advtopics.text.word_vectors import vectors_for


@estimator
class MeanVectorKMeans(VectorClusters):
    """k-means on the mean of each document's word vectors, the same ones that TIGAN gets."""

    def extra_inputs(self) -> tuple[str, ...]:
        return ("word_vectors",)

    def _learn(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        self.word_vectors_ = vectors_for(counts, inputs.get("word_vectors"))

    def _vectors(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return weighted_mean(counts, self.word_vectors_)
