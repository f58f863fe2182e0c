"""The modern yardstick for clustering: pretrained sentence vectors and k-means."""

from typing import Any

import numpy as np
from scipy import sparse

from advtopics.models.base import estimator
from advtopics.models.kmeans.vector_clusters import VectorClusters


@estimator
class SentenceKMeans(VectorClusters):
    """k-means on ``embeddings``, a vector for each document, given to ``fit`` and ``transform`` beside the counts."""

    def extra_inputs(self) -> tuple[str, ...]:
        return ("embeddings",)

    def _vectors(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return inputs["embeddings"]
