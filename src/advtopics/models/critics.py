"""Wasserstein critics, kept Lipschitz by weight clipping or by a gradient penalty."""

import torch
from torch import Tensor, nn

from advtopics.models.batching import Batch, Draws
from advtopics.models.layers import Linear

CLIP = 0.01


class Critic(nn.Module):
    """A first linear layer, which may see sparse documents, and the rest of the network."""

    def __init__(self, first: Linear, *rest: nn.Module) -> None:
        super().__init__()
        self.first, self.rest = first, nn.Sequential(*rest)

    def score(self, batch: Batch) -> Tensor:
        """The mean score of a batch, for a critic without BatchNorm."""
        return self.rest(self.first(batch)).mean()

    def gap(self, real: Batch, fake: Batch) -> Tensor:
        """The Wasserstein estimate E[D(real)] - E[D(fake)]."""
        return self.hidden_gap(self.first(real), self.first(fake))

    def hidden_gap(self, real: Tensor, fake: Tensor) -> Tensor:
        # One batch: BatchNorm feeds the last layer, so separate batches would have equal means.
        real_mean, fake_mean = self.rest(torch.cat([real, fake])).view(2, -1).mean(dim=1).unbind()
        return real_mean - fake_mean

    def gap_and_penalty(self, real: Batch, fake: Batch, draws: Draws) -> tuple[Tensor, Tensor]:
        """The gap, and E[(|dD/dx| - 1)²] at random points between real and fake (Gulrajani et al. 2017).

        The critic must be piecewise linear, without BatchNorm: its slope then passes no gradient to the point itself.
        """
        real_hidden, fake_hidden = self.first(real), self.first(fake)
        # The first layer is linear, so interpolating its outputs is interpolating its inputs.
        mixed = torch.lerp(fake_hidden.detach(), real_hidden.detach(), draws.uniform(len(real_hidden), 1))
        slopes = self._slopes(mixed) @ self.first.weight.T
        penalty = (slopes.norm(dim=1) - 1).square().mean()
        return self.hidden_gap(real_hidden, fake_hidden), penalty

    def _slopes(self, hidden: Tensor) -> Tensor:
        """dD/d(hidden), as a product of the layers' Jacobians: half the work of differentiating twice."""
        inputs = [hidden]
        with torch.no_grad():
            for layer in list(self.rest)[:-1]:
                inputs.append(layer(inputs[-1]))
        slopes = hidden.new_ones(len(hidden), 1)
        for layer, values in zip(reversed(self.rest), reversed(inputs), strict=True):
            if isinstance(layer, Linear):
                slopes = slopes @ layer.weight.T
            else:
                assert isinstance(layer, nn.LeakyReLU)
                slopes = torch.ops.aten.leaky_relu_backward(slopes, values, layer.negative_slope, False)
        return slopes


def penalised_critic(n_in: int, hidden: int, n_layers: int, leak: float, init: torch.Generator) -> Critic:
    """A critic for the gradient penalty: ``n_layers`` hidden layers of LeakyReLU."""
    first = Linear(n_in, hidden, init)
    widths = [hidden] * (n_layers - 1) + [1]
    return Critic(first, *(layer for width in widths for layer in (nn.LeakyReLU(leak), Linear(hidden, width, init))))
