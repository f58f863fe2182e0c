"""What ATM, BAT and ToMCAT share: TF-IDF documents, a Dirichlet prior and topics read from a generator."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from advtopics.models.base import Count, Positive, estimator
from advtopics.models.neural import CALIBRATION_ROWS, BatchSize, Networks, NeuralModel, Run
from advtopics.nn.batches import Batch
from advtopics.nn.draws import Draws
from advtopics.nn.layers import output_bias, pass_through_norms
from advtopics.text.weighting import inverse_document_frequency, normalised_tfidf, word_shares


@estimator
class DirichletGAN(NeuralModel):
    """The ``generator`` network ends in a linear layer and a softmax."""

    batch_size: BatchSize = 256
    concentration: Positive = 0.5  # the symmetric Dirichlet prior's alpha, times n_topics
    critic_steps: Count = 5
    start_at_mean: bool = True  # start the generator's output bias at the log of the mean document

    recipe: ClassVar[int] = 2

    def _begin(self, counts: sparse.csr_array, seed: int, targets: np.ndarray | None = None, **inputs: Any) -> Run:
        self.idf_ = inverse_document_frequency(counts)
        return super()._begin(counts, seed, targets, **inputs)

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        return normalised_tfidf(counts, self.idf_)  # x, ToMCAT's Eq. 1 and 2

    def _initialise(self, networks: Networks, documents: sparse.csr_array, seed: int, **inputs: Any) -> None:
        if self.start_at_mean:
            output_bias(networks["generator"]).copy_(torch.from_numpy(np.log(word_shares(documents))))

    def _prior(self, draws: Draws, *shape: int) -> Tensor:
        """Topic proportions z of shape (*shape, n_topics)."""
        return draws.dirichlet(self.concentration / self.n_topics, *shape, self.n_topics)

    @torch.no_grad()
    def _critic_batches(self, run: Run) -> Iterator[tuple[Batch, Tensor, Tensor]]:
        """x, z and G(z) for each of a step's critic updates. G(z) is made only when due, so that it stays in cache."""
        for topics in self._prior(run.draws, self.critic_steps, self.batch_size):
            yield run.batch(), topics, run.networks["generator"](topics)

    def _calibrate(self, networks: Networks, sample: Batch, draws: Draws) -> None:
        pass_through_norms(networks["generator"], self._prior(draws, CALIBRATION_ROWS))
        if self.infers_topics:
            super()._calibrate(networks, sample, draws)

    def _topics(self, networks: Networks) -> Tensor:
        """Topic k is G applied to the k-th one-hot vector."""
        return networks["generator"](torch.eye(self.n_topics))
