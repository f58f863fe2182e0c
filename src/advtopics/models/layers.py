"""Layers shared by the neural models. They take sparse or dense batches, and a generator for their first weights."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from advtopics.models.batching import Batch, SparseRows


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: Tensor, rows: SparseRows) -> Tensor:
        ctx.rows = rows
        return functional.embedding_bag(
            rows.positions[1], weight.detach(), rows.offsets, mode="sum", per_sample_weights=rows.values
        )

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:  # type: ignore[override]
        # The transposed product is a second embedding bag, over entries grouped by word; torch's own is far slower.
        row, column = ctx.rows.positions.numpy()
        order = torch.from_numpy(column.astype("u2" if ctx.rows.n_words <= 2**16 else "u4").argsort(kind="stable"))
        sizes = torch.bincount(ctx.rows.positions[1], minlength=ctx.rows.n_words)
        rows, values = (part.index_select(0, order) for part in (torch.from_numpy(row), ctx.rows.values))
        offsets = sizes.cumsum(0) - sizes
        return functional.embedding_bag(rows, gradient.contiguous(), offsets, mode="sum", per_sample_weights=values), None


def multiply(batch: Batch, weight: Tensor) -> Tensor:
    """batch @ weight."""
    return batch @ weight if isinstance(batch, Tensor) else _SparseProduct.apply(weight, batch)


class Linear(nn.Module):
    """torch's linear layer and its initialisation, with the weight stored (inputs, outputs) so that a word is a row."""

    def __init__(self, n_in: int, n_out: int, init: torch.Generator, bias: bool = True, xavier: bool = False) -> None:
        super().__init__()
        bound = (6 / (n_in + n_out)) ** 0.5 if xavier else n_in**-0.5
        self.weight = nn.Parameter(torch.empty(n_in, n_out).uniform_(-bound, bound, generator=init))
        shifts = torch.zeros(n_out) if xavier else torch.empty(n_out).uniform_(-bound, bound, generator=init)
        self.bias = nn.Parameter(shifts) if bias else None

    def forward(self, batch: Batch) -> Tensor:
        product = multiply(batch, self.weight)
        return product if self.bias is None else product.add_(self.bias)


class BatchNorm(nn.Module):
    """Batch normalisation that keeps no running averages: ``calibrating`` sets its statistics once, after training.

    An input of shape (batches, rows, features) is normalised batch by batch, so several can share one product.
    """

    mean: Tensor
    variance: Tensor

    def __init__(self, size: int, scale: bool = True, shift: bool = True, epsilon: float = 1e-5) -> None:
        super().__init__()
        self.epsilon = epsilon
        self.calibrate = False
        self.scale = nn.Parameter(torch.ones(size), requires_grad=scale)
        self.shift = nn.Parameter(torch.zeros(size), requires_grad=shift)
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("variance", torch.ones(size))

    def forward(self, values: Tensor) -> Tensor:
        if values.dim() == 3:
            return torch.stack([self.forward(batch) for batch in values])
        if self.calibrate:
            self.variance, self.mean = torch.var_mean(values, dim=0, correction=0)
        mean, variance = (None, None) if self.training else (self.mean, self.variance)
        return torch.batch_norm(values, self.scale, self.shift, mean, variance, self.training, 0.0, self.epsilon, False)


@contextmanager
def calibrating(network: nn.Module) -> Iterator[None]:
    """Within the block, each BatchNorm takes the statistics of what passes through it as its final ones."""
    norms = [module for module in network.modules() if isinstance(module, BatchNorm)]
    for norm in norms:
        norm.calibrate = True
    yield
    for norm in norms:
        norm.calibrate = False


def perceptron(n_in: int, hidden: int, n_out: int, init: torch.Generator) -> nn.Sequential:
    """Linear, LeakyReLU(0.1), BatchNorm, Linear: the shape of all of ToMCAT's networks."""
    return nn.Sequential(Linear(n_in, hidden, init), nn.LeakyReLU(0.1), BatchNorm(hidden), Linear(hidden, n_out, init))


def output_bias(network: nn.Sequential) -> Tensor:
    """The bias of the last linear layer, for setting where a generator starts."""
    bias = [layer for layer in network if isinstance(layer, Linear)][-1].bias
    assert bias is not None
    return bias.detach()
