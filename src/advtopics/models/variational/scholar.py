"""Scholar: Card, Tan and Smith (2018), "Neural Models for Documents with Metadata".

θ as in ProdLDA,  η = θ B + the log frequency of each word
p(word | θ) = s softmax(BatchNorm(η)) + (1 - s) softmax(η), where s falls from 1 to 0
loss = -Σ count(word) log p(word | θ) + KL(posterior || prior), plus the cross-entropy of a label given θ
"""

from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from advtopics.models.base import Count, Positive, Share, Supervised, estimator
from advtopics.models.neural import Classifying, Networks, Run
from advtopics.models.variational.vae import BETAS, GaussianEncoder, ProductNorm, TopicVAE, negative_log_likelihood
from advtopics.nn.engine import Losses, Step
from advtopics.nn.layers import Linear, log_softmax_at
from advtopics.nn.optimiser import Adam
from advtopics.text.weighting import word_shares

ANNEALED_SHARE = 0.75  # of training, over which the decoder's BatchNorm is faded out


@estimator
class Scholar(TopicVAE):
    """ProdLDA with a frozen background of word frequencies, so that topics are deviations from it."""

    hidden: Count = 300
    alpha: Positive = 1.0
    dropout: Share = 0.2

    def _networks(self, init: torch.Generator) -> dict[str, nn.Module]:
        body = nn.Sequential(self._input_layer(init, bias=False), nn.Softplus())
        return {
            "encoder": GaussianEncoder.normalised(body, self.hidden, self.n_topics, init),
            "decoder": Linear(self.n_topics, self.n_features_in_, init),
            "word_norm": ProductNorm(self.n_features_in_),
        }

    def _initialise(self, networks: Networks, documents: sparse.csr_array, seed: int, **inputs: Any) -> None:
        networks["decoder"].bias.requires_grad_(False).copy_(torch.from_numpy(np.log(word_shares(documents))))

    def _with_labels(self, run: Run, rows: Tensor, embedded: Tensor) -> Tensor:
        return embedded

    def _label_losses(self, run: Run, rows: Tensor, proportions: Tensor) -> Losses:
        return {}

    def _step(self, run: Run) -> Step:
        encoder, decoder, word_norm = (run.networks[name] for name in ("encoder", "decoder", "word_norm"))
        embedding, softplus = encoder.body
        optimiser = Adam([run.networks], self.learning_rate, BETAS)
        norm_share = torch.ones((), device=run.draws.device)  # a tensor, so that a captured step still lowers it

        def step() -> Losses:
            rows = run.rows()
            counts = run.documents.take(rows)
            hidden = run.draws.dropout(softplus(self._with_labels(run, rows, embedding(counts))), self.dropout)
            latent, divergence = encoder.sample(hidden, self._laplace_variance(self.alpha), run.draws)
            proportions = run.draws.dropout(latent, self.dropout).softmax(dim=1)
            plain = log_softmax_at(counts, decoder(proportions)).exp()
            normalised = log_softmax_at(counts, word_norm(proportions, decoder.weight)).exp()
            reconstruction = negative_log_likelihood((torch.lerp(plain, normalised, norm_share) + 1e-10).log(), counts)
            losses = {"reconstruction": reconstruction, "divergence": divergence}
            losses |= self._label_losses(run, rows, proportions)
            optimiser.minimise(torch.stack(list(losses.values())).sum())
            norm_share.sub_(1 / (ANNEALED_SHARE * self.n_steps)).clamp_(min=0)
            return losses

        return step


@estimator
class SupervisedScholar(Scholar, Classifying, Supervised):
    """Scholar with labels as an encoder input and as a target. In prediction that input is all zeros."""

    def _networks(self, init: torch.Generator) -> dict[str, nn.Module]:
        k, n_classes = self.n_topics, len(self.classes_)
        label_input = Linear(n_classes, self.hidden, init, bias=False, xavier=True)
        # The authors append the label to the words, so its weights start on the words' scale.
        label_input.weight.detach().mul_(((n_classes + self.hidden) / (self.n_features_in_ + self.hidden)) ** 0.5)
        classifier = nn.Sequential(Linear(k, k, init), nn.Softplus(), Linear(k, n_classes, init))
        return super()._networks(init) | {"label_input": label_input, "classifier": classifier}

    def _with_labels(self, run: Run, rows: Tensor, embedded: Tensor) -> Tensor:
        weight = run.networks["label_input"].weight
        return embedded + torch.eye(len(weight), device=weight.device)[run.targets_of(rows)] @ weight

    def _label_losses(self, run: Run, rows: Tensor, proportions: Tensor) -> Losses:
        return {"label": functional.cross_entropy(run.networks["classifier"](proportions), run.targets_of(rows))}
