"""NVDM: Miao, Yu and Blunsom (2016), "Neural Variational Inference for Text Processing".

h ~ N(mean(x), variance(x)),  p(word | h) = softmax(h R + b)
loss = -Σ count(word) log p(word | h) + KL(posterior || N(0, 1))
"""

from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import nn

from advtopics.models.base import Count, Positive, estimator
from advtopics.models.neural import Networks, Run
from advtopics.models.variational.vae import GaussianEncoder, TopicVAE, negative_log_likelihood
from advtopics.nn.engine import Losses, Step
from advtopics.nn.layers import Linear, log_softmax_at
from advtopics.nn.optimiser import Adam
from advtopics.text.weighting import word_shares


@estimator
class NVDM(TopicVAE):
    """A Gaussian VAE whose latent vector is decoded without a softmax. Encoder and decoder are updated together."""

    n_steps: Count = 3000
    hidden: Count = 500
    learning_rate: Positive = 3e-4

    def _networks(self, init: torch.Generator) -> dict[str, nn.Module]:
        body = nn.Sequential(self._input_layer(init), nn.Tanh())
        mean, log_variance = (Linear(self.hidden, self.n_topics, init, xavier=True) for _ in range(2))
        log_variance.weight.detach().zero_()
        return {
            "encoder": GaussianEncoder(body, mean, log_variance),
            "decoder": Linear(self.n_topics, self.n_features_in_, init, xavier=True),
        }

    def _initialise(self, networks: Networks, documents: sparse.csr_array, seed: int, **inputs: Any) -> None:
        networks["decoder"].bias.detach().copy_(torch.from_numpy(np.log(word_shares(documents))))

    def _step(self, run: Run) -> Step:
        encoder, decoder = run.networks["encoder"], run.networks["decoder"]
        optimiser = Adam([encoder, decoder], self.learning_rate, (0.9, 0.999))

        def step() -> Losses:
            counts = run.batch()
            latent, divergence = encoder.sample(encoder.body(counts), 1.0, run.draws)
            reconstruction = negative_log_likelihood(log_softmax_at(counts, decoder(latent)), counts)
            optimiser.minimise(reconstruction + divergence)
            return {"reconstruction": reconstruction, "divergence": divergence}

        return step
