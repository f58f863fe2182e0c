"""ATM: Wang, Zhou and He (2019), "ATM: Adversarial-neural Topic Model".

G maps Dirichlet draws z to word shares, and a critic D tells those from documents x.

D minimises   E[D(G(z))] - E[D(x)] + penalty_weight E[(|∇D| - 1)²]
G minimises   -E[D(G(z))]
"""

from typing import ClassVar

import torch
from torch import nn

from advtopics.models.adversarial.dirichlet_gan import DirichletGAN
from advtopics.models.base import Count, Positive, estimator
from advtopics.models.neural import Run
from advtopics.nn.critics import PenalisedCritic
from advtopics.nn.engine import Losses, Step
from advtopics.nn.layers import Softmax, perceptron
from advtopics.nn.optimiser import Adam

BETAS = (0.0, 0.9)


@estimator
class ATM(DirichletGAN):
    """A WGAN-GP from Dirichlet draws to TF-IDF documents. It has no encoder, so ``transform`` is an error."""

    n_steps: Count = 2500
    learning_rate: Positive = 3e-4
    penalty_weight: Positive = 0.1

    infers_topics: ClassVar[bool] = False
    kept_networks: ClassVar[tuple[str, ...]] = ()

    def _networks(self, init: torch.Generator) -> dict[str, nn.Module]:
        return {
            "generator": perceptron(self.n_topics, self.hidden, self.n_features_in_, init).append(Softmax()),
            "critic": PenalisedCritic(self.n_features_in_, self.hidden, 1, 0.1, self.penalty_weight, init),
        }

    def _step(self, run: Run) -> Step:
        generator, critic = run.networks["generator"], run.networks["critic"]
        generator_optimiser = Adam([generator], self.learning_rate, BETAS)
        critic_optimiser = Adam([critic], self.learning_rate, BETAS)

        def step() -> Losses:
            for real, _, fake in self._critic_batches(run):
                loss, parts = critic.losses(real, fake, run.draws)
                critic_optimiser.minimise(loss)
            adversarial = -critic.score(generator(self._prior(run.draws, self.batch_size)))
            generator_optimiser.minimise(adversarial)
            return parts | {"adversarial": adversarial}

        return step
