"""Adam as one fused kernel call, and losses balanced by the size of their gradients."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

TINY_NORM = 1e-20


class Adam:
    """Adam over some networks. It asks autograd for their gradients alone, so no unused one is computed.

    ``torch.optim.Adam`` would take seconds to import the compiler, and more time a step than these networks' products.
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
        self._clip()

    def minimise(self, loss: Tensor) -> None:
        self.apply(torch.autograd.grad(loss, self.parameters))

    def apply(self, gradients: Sequence[Tensor]) -> None:
        torch._fused_adam_(
            self.values,
            [gradient.contiguous() for gradient in gradients],
            self.means,
            self.squares,
            [],
            [self.count.add_(1)] * len(self.values),
            lr=self.rate,
            beta1=self.betas[0],
            beta2=self.betas[1],
            weight_decay=0.0,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
        )
        self._clip()

    def _clip(self) -> None:
        if self.clip is not None:
            for value in self.values:
                value.clamp_(-self.clip, self.clip)


def balanced(gradient: Tensor, reference: Tensor, factor: float) -> Tensor:
    """The weight that makes ``gradient`` ``factor`` times as long as ``reference`` (ToMCAT's Eq. 9)."""
    own, other = gradient.ravel(), reference.ravel()
    return factor * (other @ other).sqrt() / (own @ own).sqrt().clamp(min=TINY_NORM)


def descend(optimisers: Sequence[Adam], outputs: Sequence[Tensor], gradients: Sequence[Tensor]) -> None:
    """Carry gradients from some outputs back to the parameters in one pass, and step each optimiser."""
    parameters = [parameter for optimiser in optimisers for parameter in optimiser.parameters]
    found = iter(torch.autograd.grad(outputs, parameters, gradients))
    for optimiser in optimisers:
        optimiser.apply([next(found) for _ in optimiser.parameters])
