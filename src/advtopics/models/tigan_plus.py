"""Our extension of TIGAN: Q is taught by clusters of neighbouring documents, and the two predict together."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches
from torch import Tensor
from torch.nn import functional

from advtopics.models import tigan
from advtopics.models.base import CHUNK_DOCUMENTS, Count, estimator
from advtopics.models.batching import Batch
from advtopics.models.engine import Losses, Step
from advtopics.models.neighbours import NeighbourClusters
from advtopics.models.neural import Run
from advtopics.models.word_vectors import vectors_for

TEACHING_WEIGHT = 10.0  # beside the reconstruction loss
Q_POWER = 0.25  # Q sees only word vectors, so it gets a small say


@estimator
class TIGANPlus(tigan.TIGAN, NeighbourClusters):
    """A document's topics are the neighbour classifier's probabilities times a root of Q's."""

    n_steps: Count = 400
    n_trials: Count = 1

    recipe: ClassVar[int] = 2

    def extra_inputs(self) -> tuple[str, ...]:
        return NeighbourClusters.extra_inputs(self)

    def _fit(self, counts: sparse.csr_array, seed: int, **inputs: Any) -> None:
        vectors, embeddings = vectors_for(counts, inputs.get("word_vectors")), inputs.get("embeddings")
        words = self._topic_words(*self._cluster_sample(counts, seed, vectors, embeddings))
        taught = np.empty(counts.shape[0], np.int64)
        for rows in gen_batches(len(taught), CHUNK_DOCUMENTS):
            part = None if embeddings is None else embeddings[rows]
            taught[rows] = NeighbourClusters._transform(self, counts[rows], embeddings=part).argmax(axis=1)
        tigan.TIGAN._fit(self, counts, seed, labels=taught, word_vectors=vectors)
        self.components_ = words  # Q's own scores favour rare words

    def _step(self, run: Run) -> Step:
        return Training(self, run).step

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return NeighbourClusters._transform(self, counts, **inputs) * tigan.TIGAN._transform(self, counts) ** Q_POWER


class Training(tigan.Training):
    def autoencoder_losses(self, rows: Tensor, real: Batch, scores: Tensor) -> Losses:
        teaching = TEACHING_WEIGHT * functional.cross_entropy(scores, self.run.labels_of(rows))
        return super().autoencoder_losses(rows, real, scores) | {"teaching": teaching}
