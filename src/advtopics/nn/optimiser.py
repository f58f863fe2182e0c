"""Adam in one pass over each parameter, and losses balanced by the size of their gradients."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from advtopics.nn import cpu_kernels
from advtopics.nn.layers import Linear
from advtopics.nn.products import differentiate, keep_gradient

EPSILON = 1e-8
TINY_NORM = 1e-20


class Adam:
    """Adam over some networks. It asks for their gradients alone, so no unused one is computed.

    With ``clip``, every parameter is held within ±clip. ``torch.optim.Adam`` would take seconds to import the compiler,
    and more time a step than these networks' products.
    """

    def __init__(
        self, networks: Sequence[nn.Module], rate: float, betas: tuple[float, float], clip: float | None = None
    ) -> None:
        self.parameters: list[Tensor] = [p for network in networks for p in network.parameters() if p.requires_grad]
        self.values = [p.detach() for p in self.parameters]
        self.rate, self.betas, self.clip = rate, betas, clip
        self.means = [torch.zeros_like(p) for p in self.parameters]
        self.squares = [torch.zeros_like(p) for p in self.parameters]
        self.count = self.parameters[0].new_zeros((), dtype=torch.float32)
        for layer in (module for network in networks for module in network.modules()):
            if isinstance(layer, Linear):
                keep_gradient(layer.weight)
        self._clip()
        self.arrays: list[tuple[np.ndarray, ...]] = []  # the same memory, for the CPU's loop
        if cpu_kernels.serve(self.count):
            self.arrays = [tuple(map(_flat, row)) for row in zip(self.values, self.means, self.squares, strict=True)]

    def minimise(self, loss: Tensor) -> None:
        self.apply(differentiate([loss], self.parameters))

    def apply(self, gradients: Sequence[Tensor]) -> None:
        self.count.add_(1)
        gradients = [gradient.contiguous() for gradient in gradients]
        if self.arrays:
            self._apply_on_cpu(gradients)
        else:
            self._apply_on_gpu(gradients)

    def _apply_on_cpu(self, gradients: list[Tensor]) -> None:
        (first, second), count = self.betas, self.count.item()
        constants = self.rate / (1 - first**count), 1 - first, 1 - second, (1 - second**count) ** -0.5, EPSILON
        c = np.array([*constants, self.clip or np.inf], self.arrays[0][0].dtype)
        for (values, means, squares), gradient in zip(self.arrays, gradients, strict=True):
            cpu_kernels.adam_step(values, _flat(gradient), means, squares, c)

    def _apply_on_gpu(self, gradients: list[Tensor]) -> None:
        torch._fused_adam_(
            self.values,
            gradients,
            self.means,
            self.squares,
            [],
            [self.count] * len(self.values),
            lr=self.rate,
            beta1=self.betas[0],
            beta2=self.betas[1],
            weight_decay=0.0,
            eps=EPSILON,
            amsgrad=False,
            maximize=False,
        )
        self._clip()

    def _clip(self) -> None:
        if self.clip is not None:
            torch._foreach_clamp_min_(self.values, -self.clip)
            torch._foreach_clamp_max_(self.values, self.clip)


def _flat(tensor: Tensor) -> np.ndarray:
    return tensor.numpy().reshape(-1)


def balanced(gradient: Tensor, reference: Tensor, factor: float) -> Tensor:
    """The weight that makes ``gradient`` ``factor`` times as long as ``reference`` (ToMCAT's Eq. 9)."""
    own, other = gradient.ravel(), reference.ravel()
    return factor * (other @ other).sqrt() / (own @ own).sqrt().clamp(min=TINY_NORM)


def descend(optimisers: Sequence[Adam], outputs: Sequence[Tensor], gradients: Sequence[Tensor]) -> None:
    """Carry gradients from some outputs back to the parameters in one pass, and step each optimiser."""
    parameters = [parameter for optimiser in optimisers for parameter in optimiser.parameters]
    found = iter(differentiate(outputs, parameters, gradients))
    for optimiser in optimisers:
        optimiser.apply([next(found) for _ in optimiser.parameters])
