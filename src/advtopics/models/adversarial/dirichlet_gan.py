"""What ATM, BAT and ToMCAT share: TF-IDF documents, a Dirichlet prior and topics read from a generator."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from advtopics.models.base import Count, Positive, Share, estimator
from advtopics.models.neural import CALIBRATION_ROWS, Networks, NeuralModel, Run
from advtopics.nn.batches import Batch
from advtopics.nn.draws import Draws
from advtopics.nn.layers import linear_layers, output_bias, pass_through_norms
from advtopics.text.weighting import inverse_document_frequency, normalised_tfidf, word_shares

# Of each network's two layers. At the papers' rate, weights of torch's size would stay in the top words as noise.
FIRST_GAINS = {"generator": (0.1, 0.01), "encoder": (0.01, 0.1)}


@estimator
class DirichletGAN(NeuralModel):
    """The ``generator`` network ends in a linear layer and a softmax."""

    n_steps: Count = 600
    learning_rate: Positive = 1e-3
    averaged_share: Share = 0.25
    concentration: Positive = 1.0  # the symmetric Dirichlet prior's alpha, times n_topics
    critic_steps: Count = 5
    start_at_mean: bool = True  # start the generator's output bias at the log of the mean document
    small_start: bool = True  # shrink the first weights of G and E by FIRST_GAINS

    recipe: ClassVar[int] = 3

    def _begin(self, counts: sparse.csr_array, seed: int, targets: np.ndarray | None = None, **inputs: Any) -> Run:
        self.idf_ = inverse_document_frequency(counts)
        return super()._begin(counts, seed, targets, **inputs)

    def _weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        return normalised_tfidf(counts, self.idf_)  # x, ToMCAT's Eq. 1 and 2

    def _initialise(self, networks: Networks, documents: sparse.csr_array, seed: int, **inputs: Any) -> None:
        if self.start_at_mean:
            output_bias(networks["generator"]).copy_(torch.from_numpy(np.log(word_shares(documents))))
        for name, gains in FIRST_GAINS.items():
            if self.small_start and name in networks:
                for layer, gain in zip(linear_layers(networks[name]), gains, strict=True):
                    layer.weight.detach().mul_(gain)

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
