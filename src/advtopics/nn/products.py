"""Products of a batch, sparse or dense, with a weight, and the weight's gradient.

For each use of a weight, autograd would make a new gradient of the weight's size, and another to add it to the last.
At these batch sizes that costs a third as much as the products. So a weight that ``Adam`` trains keeps its gradient:
a backward pass only notes each use, and ``differentiate`` then adds them up in one buffer.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from advtopics.nn import cpu_kernels
from advtopics.nn.batches import Batch

NARROWING = 10  # inputs to an output, from which a product is made transposed
Use = tuple[Batch, Tensor]  # what was multiplied by the weight, and the loss's slopes at the product


class KeptGradient:
    def __init__(self, weight: Tensor) -> None:
        self.buffer = torch.empty_like(weight)
        self.uses: list[Use] | None = None  # None, unless a backward pass that wants this gradient is under way

    def note(self, batch: Batch, slopes: Tensor) -> None:
        if self.uses is not None:
            self.uses.append((batch, slopes))


def keep_gradient(weight: Any) -> None:
    """From now on, the weight's gradient comes from ``differentiate``, and not from autograd alone."""
    weight.kept_gradient = KeptGradient(weight)


def _kept(weight: Tensor) -> KeptGradient | None:
    return vars(weight).get("kept_gradient")


def weight_gradient(weight: Tensor, uses: Sequence[Use], total: Tensor | None = None) -> Tensor:
    """``total`` + Σ batchᵀ @ slopes. If the weight keeps a buffer, the next call overwrites the result."""
    kept = _kept(weight)
    buffer = kept.buffer if kept else torch.empty_like(weight)
    for batch, slopes in uses:
        if isinstance(batch, Tensor):
            total = torch.mm(batch.T, slopes, out=buffer) if total is None else total.addmm_(batch.T, slopes)
    if total is None:
        total = buffer.zero_()
    for batch, slopes in uses:
        if not isinstance(batch, Tensor):
            cpu_kernels.add_product(total.numpy(), batch.columns, batch.rows, batch.values, slopes.contiguous().numpy())
    return total


def differentiate(
    outputs: Sequence[Tensor], parameters: Sequence[Tensor], slopes: Sequence[Tensor] | None = None
) -> list[Tensor]:
    """``torch.autograd.grad``, for parameters that may keep their gradients."""
    kept = {number: gradient for number, gradient in enumerate(map(_kept, parameters)) if gradient}
    for gradient in kept.values():
        gradient.uses = []
    found = list(torch.autograd.grad(outputs, parameters, slopes, allow_unused=True))
    with torch.no_grad():
        for number, gradient in kept.items():
            uses, gradient.uses = gradient.uses, None
            if uses:
                found[number] = weight_gradient(parameters[number], uses, found[number])
    for parameter, total in zip(parameters, found, strict=True):
        if total is None:
            raise RuntimeError(f"No loss depends on a parameter of shape {tuple(parameter.shape)}.")
    return found


def _dense_product(batch: Tensor, weight: Tensor) -> Tensor:
    # A CPU's kernels run along the result's rows, and waste less on a batch of 64 than on a width of 100.
    if cpu_kernels.serve(batch) and batch.dim() == 2 and len(weight) >= NARROWING * weight.shape[1]:
        return (weight.T @ batch.T).T.contiguous()
    return batch @ weight


def _affine(batch: Batch, weight: Tensor, bias: Tensor | None) -> Tensor:
    if isinstance(batch, Tensor):
        product = _dense_product(batch, weight)
    else:
        product = weight.new_zeros(batch.shape[0], weight.shape[1])
        cpu_kernels.add_product(product.numpy(), batch.rows, batch.columns, batch.values, weight.detach().numpy())
    return product if bias is None else product.add_(bias)


class _Affine(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, batch: Batch, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.batch, ctx.weight = batch, weight
        return _affine(batch, weight, bias)

    @staticmethod
    def backward(ctx: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        for_batch, for_weight, for_bias = ctx.needs_input_grad
        if kept := _kept(ctx.weight):
            kept.note(ctx.batch, slopes)
        return (
            _dense_product(slopes, ctx.weight.T) if for_batch else None,
            weight_gradient(ctx.weight, [(ctx.batch, slopes)]) if for_weight and not kept else None,
            slopes.sum(dim=0) if for_bias else None,
        )


class _Transposed(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, batch: Tensor, weight: Tensor) -> Tensor:
        ctx.batch, ctx.weight = batch, weight
        return batch @ weight.T

    @staticmethod
    def backward(ctx: Any, slopes: Tensor) -> tuple[Tensor | None, None]:
        ctx.weight.kept_gradient.note(slopes, ctx.batch)
        return _dense_product(slopes, ctx.weight) if ctx.needs_input_grad[0] else None, None


def multiply(batch: Batch, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """batch @ weight + bias."""
    if not torch.is_grad_enabled():
        return _affine(batch, weight, bias)
    if isinstance(batch, Tensor) and (batch.dim() != 2 or not _kept(weight)):
        return _affine(batch, weight, bias)
    return _Affine.apply(batch, weight, bias)


def multiply_transposed(batch: Tensor, weight: Tensor) -> Tensor:
    """batch @ weightᵀ."""
    return _Transposed.apply(batch, weight) if _kept(weight) else batch @ weight.T
