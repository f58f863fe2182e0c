"""Random draws, made on the training device."""

import torch
from torch import Tensor

NEGLIGIBLE = 1e-12


class Draws:
    """All of one fit's randomness. No global generator is touched, so fits can share a process or a card."""

    def __init__(self, seed: int, device: torch.device) -> None:
        self.device = device
        self.generator = torch.Generator(device).manual_seed(seed)

    def integers(self, limit: int, *shape: int) -> Tensor:
        return torch.randint(limit, shape, generator=self.generator, device=self.device)

    def uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, generator=self.generator, device=self.device)

    def normal(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self.generator, device=self.device)

    def dirichlet(self, alpha: float, *shape: int) -> Tensor:
        # torch.distributions cannot take a generator.
        draws = torch._sample_dirichlet(torch.full(shape, alpha, device=self.device), generator=self.generator)
        return torch.threshold(draws, NEGLIGIBLE, 0.0)  # products of the tiny shares would be denormal, and slow

    def one_hot(self, probabilities: Tensor, *shape: int) -> Tensor:
        """One-hot rows of shape (*shape, len(probabilities))."""
        chosen = (self.uniform(*shape, 1) >= probabilities.cumsum(0)[:-1]).sum(dim=-1, keepdim=True)
        return torch.zeros((*shape, len(probabilities)), device=self.device).scatter_(-1, chosen, 1.0)

    def dropout(self, values: Tensor, rate: float) -> Tensor:
        return values * ((self.uniform(*values.shape) >= rate) / (1 - rate))
