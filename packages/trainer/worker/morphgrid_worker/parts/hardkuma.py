"""The HardKuma distribution: a Kumaraswamy variable, stretched to (-0.1, 1.1) and cut off at 0 and 1."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from .randomness import Noise

# Before stretching: the values that become 0 and 1.
LOW, HIGH = 1 / 12, 11 / 12
SMALLEST, LARGEST = 1e-6, 100.0
TINY = 1e-30
# Gauss-Legendre quadrature on (0, 1).
NODES, WEIGHTS = (
    torch.from_numpy((part + shift) / 2)
    for part, shift in zip(np.polynomial.legendre.leggauss(24), (1, 0), strict=True)
)


def log_complement(log_p: Tensor) -> Tensor:
    """log(1 - p), exact both for p near 1 and for p near 0."""
    log_p = log_p.clamp(max=-TINY)
    near_one = torch.log(-torch.expm1(log_p.clamp(min=-1)))
    return torch.where(log_p > -0.7, near_one, torch.log1p(-log_p.clamp(max=-0.5).exp()))


@dataclass(frozen=True)
class HardKuma:
    a: Tensor
    b: Tensor

    @staticmethod
    def of(raw: Tensor) -> "HardKuma":
        """From [..., 2] outputs of a layer."""
        return HardKuma(*functional.softplus(raw.float()).clamp(SMALLEST, LARGEST).unbind(-1))

    def _log_above(self, value: float) -> Tensor:
        return self.b * log_complement(self.a * np.log(value))

    def _quantile(self, log_above: Tensor) -> Tensor:
        """The value that is exceeded with this log-probability."""
        return torch.exp(log_complement(log_above / self.b) / self.a)

    def _log_density(self, values: Tensor) -> Tensor:
        logs = values.log()
        return (self.a * self.b).log() + (self.a - 1) * logs + (self.b - 1) * log_complement(self.a * logs)

    @property
    def log_zero(self) -> Tensor:
        return log_complement(self._log_above(LOW))

    @property
    def log_one(self) -> Tensor:
        return self._log_above(HIGH)

    @property
    def between(self) -> Tensor:
        """The probability of a value that is neither 0 nor 1."""
        return self._log_above(LOW).exp() - self._log_above(HIGH).exp()

    def at(self, uniform: Tensor) -> Tensor:
        """The sample that a uniform draw gives."""
        return (1.2 * self._quantile(torch.log1p(-uniform)) - 0.1).clamp(0, 1)

    def sample(self, noise: Noise) -> Tensor:
        return self.at(noise.uniform(self.a, 1e-3))

    def likeliest(self) -> Tensor:
        """0 or 1, unless something between is likelier than either: then the mean before stretching."""
        shape = 1 + 1 / self.a.double()
        mean = self.b * torch.exp(shape.lgamma() + self.b.lgamma() - (shape + self.b).lgamma()).to(self.b.dtype)
        discrete = (self.log_one > self.log_zero).to(mean.dtype)
        return torch.where(self.between > torch.maximum(self.log_zero, self.log_one).exp(), mean, discrete)

    def divergence_from(self, other: "HardKuma") -> Tensor:
        """KL(self || other). The integral runs over quantiles, so that it cannot miss a narrow peak."""
        ends = [(self.log_zero, other.log_zero), (self.log_one, other.log_one)]
        zero, one = (own.exp() * (own - theirs) for own, theirs in ends)
        nodes, weights = (part.to(self.a).view(-1, *[1] * self.a.dim()) for part in (NODES, WEIGHTS))
        above = self.log_one.exp() + nodes * self.between
        values = self._quantile(above.clamp(min=TINY).log()).clamp(LOW, HIGH)
        return zero + one + self.between * (weights * (self._log_density(values) - other._log_density(values))).sum(0)
