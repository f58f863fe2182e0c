"""ProdLDA: Srivastava and Sutton (2017), "Autoencoding Variational Inference for Topic Models".

θ = softmax(h), h ~ N(mean(x), variance(x)),  p(word | θ) = softmax(BatchNorm(θ B))
loss = -Σ count(word) log p(word | θ) + KL(posterior || the Laplace approximation of Dirichlet(alpha))
"""

from typing import ClassVar

import torch
from torch import nn

from advtopics.models.base import Positive, Share, estimator
from advtopics.models.neural import Run
from advtopics.models.variational.vae import BETAS, GaussianEncoder, ProductNorm, TopicVAE, negative_log_likelihood
from advtopics.nn.engine import Losses, Step
from advtopics.nn.layers import Linear, log_softmax_at
from advtopics.nn.optimiser import Adam


@estimator
class ProdLDA(TopicVAE):
    """A VAE with a logistic-normal prior, whose topics multiply rather than mix.

    ``norm_epsilon`` is that of the posterior's BatchNorm. With the authors' 0.001, an encoder of many topics for short
    texts can shrink its outputs below it, and so say nothing of the document.
    """

    alpha: Positive = 1.0
    dropout: Share = 0.2
    norm_epsilon: Positive = 1e-8

    recipe: ClassVar[int] = 2

    def _networks(self, init: torch.Generator) -> dict[str, nn.Module]:
        first, second = self._input_layer(init), Linear(self.hidden, self.hidden, init, xavier=True)
        body = nn.Sequential(first, nn.Softplus(), second, nn.Softplus())
        return {
            "encoder": GaussianEncoder.normalised(body, self.hidden, self.n_topics, init, self.norm_epsilon),
            "decoder": Linear(self.n_topics, self.n_features_in_, init, bias=False, xavier=True),
            "word_norm": ProductNorm(self.n_features_in_),
        }

    def _step(self, run: Run) -> Step:
        encoder, decoder, word_norm = (run.networks[name] for name in ("encoder", "decoder", "word_norm"))
        optimiser = Adam([run.networks], self.learning_rate, BETAS)

        def step() -> Losses:
            counts = run.batch()
            hidden = run.draws.dropout(encoder.body(counts), self.dropout)
            latent, divergence = encoder.sample(hidden, self._laplace_variance(self.alpha), run.draws)
            proportions = run.draws.dropout(latent.softmax(dim=1), self.dropout)
            scores = word_norm(proportions, decoder.weight)
            reconstruction = negative_log_likelihood(log_softmax_at(counts, scores), counts)
            optimiser.minimise(reconstruction + divergence)
            return {"reconstruction": reconstruction, "divergence": divergence}

        return step
