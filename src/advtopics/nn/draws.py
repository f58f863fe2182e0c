"""Random draws, made on the training device."""

import numpy as np
import torch
from torch import Tensor

from advtopics.nn import cpu_kernels

# Products of tinier shares would be denormal, and slow.
NEGLIGIBLE = 1e-12
LEAST_LOG = -40.0


class Draws:
    """All of one fit's randomness. No global generator is touched, so fits can share a process or a card."""

    def __init__(self, seed: int, device: torch.device) -> None:
        self.device = device
        self.generator = torch.Generator(device).manual_seed(seed)
        self.on_host = np.random.default_rng(seed)

    def integers(self, limit: int, *shape: int) -> Tensor:
        return torch.randint(limit, shape, generator=self.generator, device=self.device)

    def uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, generator=self.generator, device=self.device)

    def normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self.generator, device=self.device)

    def dirichlet(self, alpha: float, *shape: int) -> Tensor:
        """Rows of a symmetric Dirichlet distribution, as normalised draws of Gamma(alpha).

        With a small alpha, all of a row's gammas could underflow. So this takes their logarithms, from
        Gamma(alpha) = Gamma(alpha + 1) U^(1 / alpha), where U is uniform.
        """
        logs = self._gamma(alpha + 1, shape).log_().add_(self.uniform(*shape).neg_().log1p_(), alpha=1 / alpha)
        shares = logs.sub_(logs.amax(dim=-1, keepdim=True)).clamp_(min=LEAST_LOG).softmax(dim=-1)
        return torch.threshold(shares, NEGLIGIBLE, 0.0)

    def _gamma(self, alpha: float, shape: tuple[int, ...]) -> Tensor:
        alphas = torch.full(shape, alpha, device=self.device)
        if cpu_kernels.serve(alphas):  # numpy's takes a fifth of the time
            return torch.from_numpy(self.on_host.standard_gamma(alpha, shape)).to(alphas.dtype)
        return torch._standard_gamma(alphas, generator=self.generator)  # torch.distributions cannot take a generator

    def one_hot(self, probabilities: Tensor, *shape: int) -> Tensor:
        """One-hot rows of shape (*shape, len(probabilities))."""
        chosen = (self.uniform(*shape, 1) >= probabilities.cumsum(0)[:-1]).sum(dim=-1, keepdim=True)
        return torch.zeros((*shape, len(probabilities)), device=self.device).scatter_(-1, chosen, 1.0)

    def dropout(self, values: Tensor, rate: float) -> Tensor:
        return values * ((self.uniform(*values.shape) >= rate) / (1 - rate))
