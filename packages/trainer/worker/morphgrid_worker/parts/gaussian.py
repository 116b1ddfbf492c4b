"""A Gaussian with independent dimensions."""

from dataclasses import dataclass

from torch import Tensor
from torch.nn import functional

from .randomness import Noise


@dataclass(frozen=True)
class Gaussian:
    mean: Tensor
    scale: Tensor

    @staticmethod
    def of(raw: Tensor) -> "Gaussian":
        """From [..., 2 * dimensions] outputs of a layer. Its scale starts small, or noise would drown the mean."""
        mean, scale = raw.float().chunk(2, dim=-1)
        return Gaussian(mean, functional.softplus(scale - 2) + 1e-4)

    def draw(self, noise: Noise) -> Tensor:
        """A sample in training, and the mean otherwise."""
        return self.mean + self.scale * noise.normal(self.mean) if noise.training else self.mean

    def divergence(self) -> Tensor:
        """From the standard Gaussian, summed over the last dimension."""
        return ((self.mean.square() + self.scale.square() - 1) / 2 - self.scale.log()).sum(-1)
