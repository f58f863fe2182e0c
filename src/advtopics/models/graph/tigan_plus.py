"""Our extension of TIGAN: Q is taught by clusters of neighbouring documents, and the two predict together."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from advtopics.models.adversarial import tigan
from advtopics.models.base import Count, TopicModel, Weight, estimator
from advtopics.models.graph.assigner import Assigner
from advtopics.models.graph.graph_topics import ThemeColumns
from advtopics.models.graph.neighbours import NeighbourClusters
from advtopics.models.neural import Run
from advtopics.nn.batches import Batch
from advtopics.nn.engine import Losses, Step
from advtopics.text.word_vectors import vectors_for

TEACHING_WEIGHT = 10.0  # beside the reconstruction loss
Q_POWER = 0.25  # Q sees only word vectors, so it gets a small say


@estimator
class TIGANPlus(tigan.TIGAN):
    """The teacher is ``NeighbourClusters``. A document's topics are its shares times a root of Q's."""

    n_steps: Count = 400
    n_trials: Count = 1
    # The teacher's settings.
    pretrained: bool = False
    n_restarts: Count = 24
    balance: Weight = 9.0
    coherent_words: bool = True
    themes: ThemeColumns = None

    recipe: ClassVar[int] = 4
    takes_snapshots: ClassVar[bool] = False  # its topics are not its networks'
    builds_on: ClassVar[tuple[type[TopicModel], ...]] = (NeighbourClusters,)

    def _teacher(self) -> NeighbourClusters:
        names = "pretrained", "n_restarts", "balance", "coherent_words", "themes", "random_state"
        return NeighbourClusters(self.n_topics, **{name: getattr(self, name) for name in names})

    def extra_inputs(self) -> tuple[str, ...]:
        return self._teacher().extra_inputs()

    def _fit(self, counts: sparse.csr_array, seed: int, labels: np.ndarray | None = None, **inputs: Any) -> None:
        vectors, embeddings = vectors_for(counts, inputs.get("word_vectors")), inputs.get("embeddings")
        teacher = self._teacher().fit(counts, word_vectors=vectors, embeddings=embeddings)
        Assigner.of(teacher).store_in(self)
        self._fit_networks(counts, seed, targets=teacher.main_topic(counts, embeddings), word_vectors=vectors)
        self.components_ = teacher.components_  # Q's own scores favour rare words

    def _step(self, run: Run) -> Step:
        return Training(self, run).step

    def _transform(self, counts: sparse.csr_array, **inputs: Any) -> np.ndarray:
        return Assigner.of(self).shares(counts, **inputs) * super()._transform(counts) ** Q_POWER


class Training(tigan.Training):
    def autoencoder_losses(self, rows: Tensor, real: Batch, scores: Tensor) -> Losses:
        teaching = TEACHING_WEIGHT * functional.cross_entropy(scores, self.run.targets_of(rows))
        return super().autoencoder_losses(rows, real, scores) | {"teaching": teaching}
