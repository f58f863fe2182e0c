"""Wasserstein critics, kept Lipschitz by weight clipping or by a gradient penalty."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from advtopics.nn import cpu_kernels
from advtopics.nn.batches import Batch
from advtopics.nn.draws import Draws
from advtopics.nn.layers import Linear
from advtopics.nn.products import differentiate, multiply, multiply_transposed, weight_gradient

CLIP = 0.01
LEAK = 0.1
EPSILON = 1e-5  # BatchNorm's
TINY_SQUARE = 1e-24


def gap_slopes(hidden: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    """For D = BatchNorm(LeakyReLU(hidden)) @ weights, on a batch whose first half is real and whose second is fake.

    Returns each normalised unit's real mean less its fake mean, and d(-gap)/d(hidden).
    """
    size = len(hidden) // 2
    units, _, inverse_deviation = torch.native_batch_norm(
        functional.leaky_relu(hidden, LEAK), None, None, None, None, True, 0.0, EPSILON
    )
    differences = units[:size].sum(dim=0).mul_(2 / size)  # the units sum to 0
    slopes = units.mul_(differences)
    slopes[:size].sub_(2)
    slopes[size:].add_(2)
    slopes *= inverse_deviation.mul_(weights).div_(2 * size)
    return differences, torch.ops.aten.leaky_relu_backward.default(slopes, hidden, LEAK, False)


def _gap_slopes_on_cpu(hidden: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    values = hidden.numpy()
    differences = cpu_kernels.gap_slopes(values, weights.numpy(), np.array([1, LEAK, EPSILON], values.dtype))
    return torch.from_numpy(differences), hidden


class ClippedCritic(nn.Module):
    """ToMCAT's critic: Linear, LeakyReLU(0.1), BatchNorm, Linear.

    It takes ten of every eleven updates, so its gradients are written out, where autograd's bookkeeping would cost as
    much as the products. BatchNorm's shift and the last bias cancel in the gap, and are left out.
    """

    def __init__(self, n_in: int, hidden: int, init: torch.Generator) -> None:
        super().__init__()
        self.first = Linear(n_in, hidden, init)
        self.scale = nn.Parameter(torch.ones(hidden))
        self.last = nn.Parameter(Linear(hidden, 1, init).weight.detach().ravel())

    def _differentiate(self, real: Batch, fake: Tensor) -> tuple[Tensor, Tensor]:
        # One batch: BatchNorm feeds the last layer, so separate batches would have equal means.
        first = self.first
        hidden = torch.cat([multiply(real, first.weight), multiply(fake, first.weight)]).add_(first.bias)
        return (_gap_slopes_on_cpu if cpu_kernels.serve(hidden) else gap_slopes)(hidden, self.scale * self.last)

    @torch.no_grad()
    def gradients(self, real: Batch, fake: Tensor, draws: Draws) -> Sequence[Tensor]:
        """The gradient of the critic's loss, -gap, for each of its parameters."""
        differences, slopes = self._differentiate(real, fake)
        real_slopes, fake_slopes = slopes.chunk(2)
        weight = weight_gradient(self.first.weight, [(real, real_slopes), (fake, fake_slopes)])
        return differences.neg_() * self.last, differences * self.scale, weight, slopes.sum(dim=0)

    @torch.no_grad()
    def judge(self, real: Batch, fake: Tensor) -> tuple[Tensor, Tensor]:
        """The Wasserstein estimate E[D(real)] - E[D(fake)], and its gradient at ``fake``."""
        differences, slopes = self._differentiate(real, fake)
        return differences @ (self.scale * self.last), slopes[len(fake) :].neg_() @ self.first.weight.T


class PenalisedCritic(nn.Module):
    """A critic of ``n_layers`` hidden LeakyReLU layers, held to slope 1 by a gradient penalty of the given weight."""

    def __init__(
        self, n_in: int, hidden: int, n_layers: int, leak: float, weight: float, init: torch.Generator
    ) -> None:
        super().__init__()
        self.first, self.rest, self.penalty_weight = Linear(n_in, hidden, init), nn.Sequential(), weight
        for width in [hidden] * (n_layers - 1) + [1]:
            self.rest.extend([nn.LeakyReLU(leak), Linear(hidden, width, init)])

    def score(self, batch: Batch) -> Tensor:
        return self.rest(self.first(batch)).mean()

    def gradients(self, real: Batch, fake: Tensor, draws: Draws) -> Sequence[Tensor]:
        return differentiate([self.losses(real, fake, draws)[0]], list(self.parameters()))

    def judge(self, real: Batch, fake: Tensor) -> tuple[Tensor, Tensor]:
        gap = self.score(real) - self.score(fake)
        return gap, torch.autograd.grad(gap, fake)[0]

    def losses(self, real: Batch, fake: Tensor, draws: Draws) -> tuple[Tensor, dict[str, Tensor]]:
        """The critic's loss, and its parts: the gap, and E[(|dD/dx| - 1)²] between real and fake (Gulrajani et al.)."""
        real_hidden, fake_hidden = self.first(real), self.first(fake)
        # The first layer is linear, so interpolating its outputs is interpolating its inputs.
        mixed = torch.lerp(fake_hidden.detach(), real_hidden.detach(), draws.uniform(len(fake), 1))
        penalty = (self._steepness(self._slopes(mixed)) - 1).square().mean()
        real_score, fake_score = self.rest(torch.cat([real_hidden, fake_hidden])).view(2, -1).mean(dim=1).unbind()
        gap = real_score - fake_score
        return self.penalty_weight * penalty - gap, {"wasserstein": gap, "penalty": penalty}

    def _steepness(self, slopes: Tensor) -> Tensor:
        """|dD/dx| of each row, from dD/d(hidden). For a large batch, WᵀW costs less than its product with W."""
        weight = self.first.weight
        if len(slopes) <= weight.shape[1]:
            return multiply_transposed(slopes, weight).norm(dim=1)
        return (slopes @ (weight.T @ weight) * slopes).sum(dim=1).clamp(min=TINY_SQUARE).sqrt()

    def _slopes(self, hidden: Tensor) -> Tensor:
        """dD/d(hidden), as a product of Jacobians. D is piecewise linear, so no gradient goes back to ``hidden``."""
        inputs = [hidden]
        with torch.no_grad():
            for layer in list(self.rest)[:-1]:
                inputs.append(layer(inputs[-1]))
        slopes = hidden.new_ones(len(hidden), 1)
        for layer, values in zip(reversed(self.rest), reversed(inputs), strict=True):
            if isinstance(layer, Linear):
                slopes = multiply_transposed(slopes, layer.weight)
            else:
                assert isinstance(layer, nn.LeakyReLU)
                slopes = torch.ops.aten.leaky_relu_backward(slopes, values, layer.negative_slope, False)
        return slopes
