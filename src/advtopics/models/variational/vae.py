"""What NVDM, ProdLDA and Scholar share: a Gaussian posterior, and the two terms of the evidence lower bound."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from advtopics.models.base import Count, Positive, estimator
from advtopics.models.neural import BatchSize, Networks, NeuralModel
from advtopics.nn.batches import Batch, stored_values
from advtopics.nn.draws import Draws
from advtopics.nn.layers import BatchNorm, Linear

EPSILON = 1e-3
BETAS = (0.99, 0.999)  # ProdLDA's high momentum, which keeps its topics from collapsing


class ProductNorm(nn.Module):
    """BatchNorm of ``proportions @ topics``, with a shift but no scale, as in ProdLDA and Scholar.

    The batch's statistics follow from those of the proportions, so no pass over the (batch, words) product is needed.
    """

    def __init__(self, n_words: int) -> None:
        super().__init__()
        self.shift = nn.Parameter(torch.zeros(n_words))

    def forward(self, proportions: Tensor, topics: Tensor) -> Tensor:
        centred = proportions - proportions.mean(dim=0)
        variance = ((centred.T @ centred / len(centred)) @ topics * topics).sum(dim=0)
        return torch.addmm(self.shift, centred, topics * (variance + EPSILON).rsqrt())


class LogCounts(Linear):
    """A linear layer on log(1 + count). On raw counts a few long documents swamp a batch, and slow training."""

    def forward(self, batch: Batch) -> Tensor:
        logs = batch.log1p() if isinstance(batch, Tensor) else batch._replace(values=np.log1p(batch.values))
        return super().forward(logs)


class GaussianEncoder(nn.Module):
    """A document's hidden layer, and heads from it to the posterior's mean and log-variance."""

    def __init__(self, body: nn.Module, mean: nn.Module, log_variance: nn.Module) -> None:
        super().__init__()
        self.body, self.mean, self.log_variance = body, mean, log_variance

    @classmethod
    def normalised(
        cls, body: nn.Module, hidden: int, n_topics: int, init: torch.Generator, epsilon: float = EPSILON
    ) -> "GaussianEncoder":
        def head() -> nn.Module:
            linear = Linear(hidden, n_topics, init, xavier=True)
            return nn.Sequential(linear, BatchNorm(n_topics, scale=False, epsilon=epsilon))

        return cls(body, head(), head())

    def forward(self, batch: Batch) -> Tensor:
        """Topic proportions: the softmax of the posterior mean."""
        return self.mean(self.body(batch)).softmax(dim=1)

    def sample(self, hidden: Tensor, prior_variance: float, draws: Draws) -> tuple[Tensor, Tensor]:
        """One draw from the posterior, and the posterior's divergence from the prior."""
        mean, log_variance = self.mean(hidden), self.log_variance(hidden)
        latent = mean + (log_variance / 2).exp() * draws.normal(*mean.shape)
        return latent, divergence(mean, log_variance, prior_variance)


def divergence(mean: Tensor, log_variance: Tensor, prior_variance: float) -> Tensor:
    """KL(N(mean, variance) || N(0, prior_variance)), averaged over the batch."""
    terms = (log_variance.exp() + mean.square()) / prior_variance - log_variance + (math.log(prior_variance) - 1)
    return terms.sum() / (2 * len(mean))


def negative_log_likelihood(log_probabilities: Tensor, counts: Batch) -> Tensor:
    """The mean over documents, given log-probabilities at the ``entries`` of ``counts``."""
    return -(stored_values(counts) @ log_probabilities) / counts.shape[0]


@estimator
class TopicVAE(NeuralModel):
    """The ``decoder`` network is a linear layer, whose rows are the topics."""

    n_steps: Count = 8000
    batch_size: BatchSize = 200
    learning_rate: Positive = 2e-3
    log_counts: bool = True  # False gives the encoder raw counts, as the authors do

    def _input_layer(self, init: torch.Generator, bias: bool = True) -> nn.Module:
        layer = LogCounts if self.log_counts else Linear
        return layer(self.n_features_in_, self.hidden, init, bias=bias, xavier=True)

    def _laplace_variance(self, alpha: float) -> float:
        """The variance of the logistic normal that approximates Dirichlet(alpha)."""
        return (1 - 1 / self.n_topics) / alpha

    def _topics(self, networks: Networks) -> Tensor:
        return networks["decoder"].weight.detach()
