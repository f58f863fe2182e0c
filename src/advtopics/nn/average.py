"""A running average of a fit's weights."""

import torch
from torch import Tensor, nn


class Average:
    """Adam's steps keep each weight trembling about where it belongs, which shuffles a topic's top words.

    The average remembers about the last ``share`` of the steps so far, so it does not depend on how many will follow.
    Training never sees it.
    """

    def __init__(self, networks: nn.Module, share: float) -> None:
        trained = {name: weight.detach() for name, weight in networks.named_parameters() if weight.requires_grad}
        self.names, self.values = list(trained), list(trained.values())
        self.means = [value.clone() for value in self.values]
        self.share, self.n_steps = share, 0

    def update(self, n_new_steps: int) -> None:
        self.n_steps += n_new_steps
        torch._foreach_lerp_(self.means, self.values, min(1.0, n_new_steps / (self.share * self.n_steps)))

    def weights(self) -> dict[str, Tensor]:
        return dict(zip(self.names, self.means, strict=True))
