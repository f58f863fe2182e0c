"""Layers shared by the neural models. They take sparse or dense batches, and a generator for their first weights."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from advtopics.nn.batches import Batch, SparseRows
from advtopics.nn.sparse_kernels import add_product


def _sparse_product(batch: SparseRows, weight: Tensor) -> Tensor:
    product = weight.new_zeros(batch.shape[0], weight.shape[1])
    add_product(product.numpy(), batch.rows, batch.columns, batch.values, weight.detach().numpy())
    return product


def add_weight_gradient(total: Tensor, batch: Batch, gradient: Tensor) -> Tensor:
    """total += batchᵀ @ gradient."""
    if isinstance(batch, Tensor):
        return total.addmm_(batch.T, gradient)
    add_product(total.numpy(), batch.columns, batch.rows, batch.values, gradient.contiguous().numpy())
    return total


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, weight: Tensor, batch: SparseRows) -> Tensor:
        ctx.batch = batch
        return _sparse_product(batch, weight)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return add_weight_gradient(gradient.new_zeros(ctx.batch.shape[1], gradient.shape[1]), ctx.batch, gradient), None


def multiply(batch: Batch, weight: Tensor) -> Tensor:
    """batch @ weight."""
    if isinstance(batch, Tensor):
        return batch @ weight
    return _SparseProduct.apply(weight, batch) if torch.is_grad_enabled() else _sparse_product(batch, weight)


class Softmax(nn.Module):
    """A softmax that overwrites its input when no gradient is wanted, and so stays in the cache."""

    def forward(self, scores: Tensor) -> Tensor:
        return scores.softmax(-1) if scores.requires_grad else torch.softmax(scores, -1, out=scores)


class Linear(nn.Module):
    """torch's linear layer and its initialisation, with the weight stored (inputs, outputs) so that a word is a row."""

    def __init__(self, n_in: int, n_out: int, init: torch.Generator, bias: bool = True, xavier: bool = False) -> None:
        super().__init__()
        bound = (6 / (n_in + n_out)) ** 0.5 if xavier else n_in**-0.5
        self.weight = nn.Parameter(torch.empty(n_in, n_out).uniform_(-bound, bound, generator=init))
        shifts = torch.zeros(n_out) if xavier else torch.empty(n_out).uniform_(-bound, bound, generator=init)
        self.bias: Any = nn.Parameter(shifts) if bias else None

    def forward(self, batch: Batch) -> Tensor:
        if isinstance(batch, Tensor):
            return functional.linear(batch, self.weight.T, self.bias)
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
    return [layer for layer in network if isinstance(layer, Linear)][-1].bias.detach()


def pass_through_norms(network: nn.Sequential, inputs: Tensor) -> None:
    """Run a network as far as its last BatchNorm, which spares calibration the wide output layer."""
    last = max(number for number, layer in enumerate(network) if isinstance(layer, BatchNorm))
    network[: last + 1](inputs)
