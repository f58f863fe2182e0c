"""Adam as one fused kernel call, and losses balanced by the size of their gradients."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

TINY_NORM = 1e-20


class Adam:
    """Adam over some networks. It asks autograd for their gradients alone, so no unused one is computed.

    ``torch.optim.Adam`` would take seconds to import the compiler, and more time a step than these networks' products.
    """

    def __init__(
        self, networks: Sequence[nn.Module], rate: float, betas: tuple[float, float], clip: float | None = None
    ) -> None:
        self.parameters: list[Tensor] = [p for network in networks for p in network.parameters() if p.requires_grad]
        self.rate, self.betas, self.clip = rate, betas, clip
        self.means = [torch.zeros_like(p) for p in self.parameters]
        self.squares = [torch.zeros_like(p) for p in self.parameters]
        self.steps = [p.new_zeros((), dtype=torch.float32) for p in self.parameters]
        self._clip()

    def minimise(self, loss: Tensor) -> None:
        self.apply(torch.autograd.grad(loss, self.parameters))

    @torch.no_grad()
    def apply(self, gradients: Sequence[Tensor]) -> None:
        adam(
            self.parameters,
            [gradient.contiguous() for gradient in gradients],
            self.means,
            self.squares,
            [],
            self.steps,
            fused=True,
            capturable=self.steps[0].is_cuda,
            amsgrad=False,
            beta1=self.betas[0],
            beta2=self.betas[1],
            lr=self.rate,
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )
        self._clip()

    def _clip(self) -> None:
        if self.clip is not None:
            for parameter in self.parameters:
                parameter.detach().clamp_(-self.clip, self.clip)


def balanced(gradient: Tensor, reference: Tensor, factor: float) -> Tensor:
    """The weight that makes ``gradient`` ``factor`` times as long as ``reference`` (ToMCAT's Eq. 9)."""
    return factor * reference.norm() / gradient.norm().clamp(min=TINY_NORM)


def descend(optimisers: Sequence[Adam], outputs: Sequence[Tensor], gradients: Sequence[Tensor]) -> None:
    """Carry gradients from some outputs back to the parameters in one pass, and step each optimiser."""
    parameters = [parameter for optimiser in optimisers for parameter in optimiser.parameters]
    found = iter(torch.autograd.grad(outputs, parameters, gradients))
    for optimiser in optimisers:
        optimiser.apply([next(found) for _ in optimiser.parameters])
