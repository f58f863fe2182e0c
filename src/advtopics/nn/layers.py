"""Layers shared by the neural models. They take sparse or dense batches, and a generator for their first weights."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from advtopics.nn import cpu_kernels
from advtopics.nn.batches import Batch, SparseRows, entries
from advtopics.nn.products import multiply


def softmax_(scores: Tensor) -> Tensor:
    """The softmax of each row, in place, so that it stays in the cache. Autograd does not follow it."""
    if cpu_kernels.serve(scores) and scores.dtype == torch.float32 and scores.is_contiguous():
        cpu_kernels.softmax_rows(scores.detach().numpy())
        return scores
    return torch.softmax(scores, 1, out=scores)


class _Softmax(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, scores: Tensor) -> Tensor:
        ctx.mark_dirty(scores)
        ctx.save_for_backward(scores)
        return softmax_(scores)

    @staticmethod
    def backward(ctx: Any, slopes: Tensor) -> Tensor:
        (shares,) = ctx.saved_tensors
        return torch._softmax_backward_data(slopes, shares, 1, slopes.dtype)


class Softmax(nn.Module):
    """A softmax that overwrites its input."""

    def forward(self, scores: Tensor) -> Tensor:
        return _Softmax.apply(scores) if scores.requires_grad else softmax_(scores)


class _LogSoftmaxAtEntries(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, scores: Tensor, batch: SparseRows) -> Tensor:
        ctx.probabilities, ctx.batch = softmax_(scores.detach()), batch
        return entries(batch, ctx.probabilities).log_()

    @staticmethod
    def backward(ctx: Any, slopes: Tensor) -> tuple[Tensor, None]:
        totals = slopes.new_zeros(ctx.batch.shape[0]).index_add_(0, torch.from_numpy(ctx.batch.rows), slopes)
        return ctx.probabilities.mul_(-totals.unsqueeze(1)).put_(ctx.batch.positions(), slopes, accumulate=True), None


def log_softmax_at(batch: Batch, scores: Tensor) -> Tensor:
    """``entries(batch, log_softmax(scores))``. It may overwrite ``scores``, and serves one backward pass."""
    if isinstance(batch, Tensor):
        return entries(batch, scores.log_softmax(dim=1))
    return _LogSoftmaxAtEntries.apply(scores, batch)


class Linear(nn.Module):
    """torch's linear layer and its initialisation, with the weight stored (inputs, outputs) so that a word is a row."""

    def __init__(self, n_in: int, n_out: int, init: torch.Generator, bias: bool = True, xavier: bool = False) -> None:
        super().__init__()
        bound = (6 / (n_in + n_out)) ** 0.5 if xavier else n_in**-0.5
        self.weight = nn.Parameter(torch.empty(n_in, n_out).uniform_(-bound, bound, generator=init))
        shifts = torch.zeros(n_out) if xavier else torch.empty(n_out).uniform_(-bound, bound, generator=init)
        self.bias: Any = nn.Parameter(shifts) if bias else None

    def forward(self, batch: Batch) -> Tensor:
        return multiply(batch, self.weight, self.bias)


class BatchNorm(nn.Module):
    """Batch normalisation that keeps no running averages: ``calibrating`` sets its statistics once, after training."""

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


def linear_layers(network: nn.Sequential) -> list[Linear]:
    return [layer for layer in network if isinstance(layer, Linear)]


def output_bias(network: nn.Sequential) -> Tensor:
    """The bias of the last linear layer, for setting where a generator starts."""
    return linear_layers(network)[-1].bias.detach()


def pass_through_norms(network: nn.Sequential, inputs: Tensor) -> None:
    """Run a network as far as its last BatchNorm, which spares calibration the wide output layer."""
    last = max(number for number, layer in enumerate(network) if isinstance(layer, BatchNorm))
    network[: last + 1](inputs)
