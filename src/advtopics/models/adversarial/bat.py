"""BAT: Wang et al. (2020), "Neural Topic Modeling with Bidirectional Adversarial Training".

One critic D judges pairs of topics and words: a document with its encoding, or a Dirichlet draw with its generation.

gap = E[D(E(x), x)] - E[D(z, G(z))]     D maximises it, with clipped weights; G and E minimise it
"""

from typing import ClassVar

import torch
from torch import Tensor, nn

from advtopics.models.adversarial.dirichlet_gan import DirichletGAN
from advtopics.models.base import Count, estimator
from advtopics.models.neural import Run
from advtopics.nn.batches import Batch
from advtopics.nn.critics import CLIP
from advtopics.nn.engine import Losses, Step
from advtopics.nn.layers import BatchNorm, Linear, Softmax
from advtopics.nn.optimiser import Adam

BETAS = (0.5, 0.999)


class PairCritic(nn.Module):
    """A critic of (topics, words) pairs. The two halves of its first layer are apart, so that words stay sparse."""

    def __init__(self, n_topics: int, n_words: int, hidden: int, init: torch.Generator) -> None:
        super().__init__()
        self.words = Linear(n_words, hidden, init, bias=False)
        self.rest = nn.Sequential(BatchNorm(hidden), nn.LeakyReLU(0.1), Linear(hidden, 1, init))
        self.topics = Linear(n_topics, hidden, init, bias=False)
        self.topics.weight.detach().mul_((n_topics / n_words) ** 0.5)  # as one layer over both halves would start

    def pair_gap(self, encoded: Tensor, real: Batch, topics: Tensor, fake: Tensor) -> Tensor:
        """E[D(E(x), x)] - E[D(z, G(z))]."""
        # Two batches, each normalised alone. As one batch, a hundred topics end with the same few words.
        return self._score(encoded, real) - self._score(topics, fake)

    def _score(self, topics: Tensor, words: Batch) -> Tensor:
        return self.rest(self.topics(topics) + self.words(words)).mean()


@estimator
class BAT(DirichletGAN):
    """A generator and an encoder that together fool one clipped critic. There is no cycle loss."""

    n_steps: Count = 3000

    recipe: ClassVar[int] = 2

    def _networks(self, init: torch.Generator) -> dict[str, nn.Module]:
        def mapping(n_in: int, n_out: int) -> nn.Module:
            first, last = Linear(n_in, self.hidden, init, bias=False), Linear(self.hidden, n_out, init)
            return nn.Sequential(first, BatchNorm(self.hidden), nn.LeakyReLU(0.1), last, Softmax())

        return {
            "encoder": mapping(self.n_features_in_, self.n_topics),
            "generator": mapping(self.n_topics, self.n_features_in_),
            "critic": PairCritic(self.n_topics, self.n_features_in_, self.hidden, init),
        }

    def _step(self, run: Run) -> Step:
        encoder, generator, critic = (run.networks[name] for name in ("encoder", "generator", "critic"))
        mappings_optimiser = Adam([generator, encoder], self.learning_rate, BETAS)
        critic_optimiser = Adam([critic], self.learning_rate, BETAS, CLIP)

        def step() -> Losses:
            for real, topics, fake in self._critic_batches(run):
                with torch.no_grad():
                    encoded = encoder(real)
                critic_optimiser.minimise(-critic.pair_gap(encoded, real, topics, fake))
            real, topics = run.batch(), self._prior(run.draws, self.batch_size)
            gap = critic.pair_gap(encoder(real), real, topics, generator(topics))
            mappings_optimiser.minimise(gap)
            return {"wasserstein": gap}

        return step
