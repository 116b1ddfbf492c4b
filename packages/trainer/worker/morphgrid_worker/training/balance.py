"""The weights of a model's losses: fixed, on a schedule, or adapted to the losses."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

# How strongly GradNorm favours a loss that has fallen less than the others.
ASYMMETRY = 1.5
# By how much a weight's logarithm moves at each update.
STEP = 0.01
# Keeps a task that is nearly solved from being switched off for good.
LIGHTEST = 0.01
# RMSprop's rate and memory, for the multiplier of a minimum rate.
MULTIPLIER_STEP = 0.001
MULTIPLIER_MEMORY = 0.99
# What a shortfall of the whole rate adds to the multiplier at once. Without this the divergence swings widely.
DAMPING = 0.5


class Balance:
    updates_per_epoch = 1
    rising_epochs = 0
    """For so long the weights are still on their way to the loss that is meant."""

    def __init__(self, weights: Sequence[float]) -> None:
        self.weights = torch.tensor(weights, dtype=torch.float32)
        self.state: dict[str, Tensor] = {}

    def to(self, device: torch.device) -> "Balance":
        self.weights = self.weights.to(device)
        self.state = {name: tensor.to(device) for name, tensor in self.state.items()}
        if self.state:
            self.state["loss_weights"] = self.weights
        return self

    def clear(self) -> None:
        """Starts an update."""

    def observe(self, losses: list[Tensor]) -> None:
        """Sees the summed losses of one part of an update, before their graph is freed."""

    def step(self, losses: Tensor) -> None:
        """Ends an update with these mean losses."""

    def describe(self, names: Sequence[str]) -> dict[str, float]:
        return {}


class GradNorm(Balance):
    """Moves each weight until its loss's gradient at the last shared matrix has the size that it should.

    That is the mean size, times (the share of the loss that is left, relative to the other losses) ** ASYMMETRY.
    The distance to it is an absolute value, so its gradient is a sign, and steps are of one size.
    """

    def __init__(self, count: int, shared: Callable[[], Tensor]) -> None:
        super().__init__([1.0] * count)
        self._shared = shared

    def to(self, device: torch.device) -> Balance:
        super().to(device)
        self._first = torch.zeros_like(self.weights)
        self._gradients = torch.zeros(len(self.weights), self._shared().numel(), device=device)
        self.state = {"loss_weights": self.weights, "first_losses": self._first}
        return self

    def clear(self) -> None:
        self._gradients.zero_()

    def observe(self, losses: list[Tensor]) -> None:
        for total, loss in zip(self._gradients, losses, strict=True):
            total += torch.autograd.grad(loss, self._shared(), retain_graph=True)[0].flatten()

    def step(self, losses: Tensor) -> None:
        self._first.copy_(torch.where(self._first > 0, self._first, losses))
        left = losses / self._first
        sizes = self.weights * torch.linalg.vector_norm(self._gradients, dim=1)
        wanted = sizes.mean() * (left / left.mean()) ** ASYMMETRY
        self.weights.mul_(torch.exp(STEP * torch.sign(wanted - sizes))).clamp_(min=LIGHTEST)
        self.weights.div_(self.weights.mean())

    def describe(self, names: Sequence[str]) -> dict[str, float]:
        """Each auxiliary loss's weight, on the scale of `tagging.weight`."""
        first, *others = self.weights.tolist()
        return {f"{name.lower()}Weight": own / (own + first) for name, own in zip(names[1:], others, strict=True)}


class Ramp(Balance):
    """Raises the weights of some losses from 0, evenly between two epochs."""

    def __init__(self, weights: Sequence[float], rising: Sequence[bool], start: int, end: int) -> None:
        super().__init__([0 if rises else weight for weight, rises in zip(weights, rising, strict=True)])
        self.state = {"first_weights": self.weights.clone(), "last_weights": torch.tensor(weights, dtype=torch.float32)}
        self.state["ramp_updates"] = torch.zeros(())
        self._start, self.rising_epochs = start, end

    def step(self, losses: Tensor) -> None:
        epochs = self.state["ramp_updates"].add_(1) / self.updates_per_epoch
        risen = ((epochs - self._start) / (self.rising_epochs - self._start)).clamp(0, 1)
        self.weights.copy_(self.state["first_weights"].lerp(self.state["last_weights"], risen))


class MinimumRate(Balance):
    """Holds one loss, a KL divergence, at or above a rate: adds |u| * (rate - KL), and lets u climb its gradient."""

    def __init__(self, weights: Sequence[float], loss: int, rate: float) -> None:
        super().__init__(weights)
        self._loss, self._rate = loss, rate
        self.state = {"multiplier": torch.tensor(1.01), "multiplier_variance": torch.zeros(())}
        self.weights[loss] = 1 - self.state["multiplier"]

    def step(self, losses: Tensor) -> None:
        multiplier, variance = self.state["multiplier"], self.state["multiplier_variance"]
        shortfall = 1 - losses[self._loss] / self._rate
        gradient = multiplier.sign() * shortfall
        variance.lerp_(gradient.square(), 1 - MULTIPLIER_MEMORY)
        multiplier.add_(MULTIPLIER_STEP * gradient / (variance.sqrt() + 1e-8))
        self.weights[self._loss] = 1 - (multiplier.abs() + DAMPING * shortfall).clamp(min=0)

    def describe(self, names: Sequence[str]) -> dict[str, float]:
        return {f"{names[self._loss].lower()}Weight": self.weights[self._loss].item()}
