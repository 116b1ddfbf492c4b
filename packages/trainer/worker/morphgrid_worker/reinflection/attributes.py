"""Distributions over a word's attributes, given a summary of the word. Attributes are rows of values from 0 to 1."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..parts.hardkuma import HardKuma
from ..parts.layers import Output
from ..parts.randomness import Noise
from ..parts.transducer import mask_of
from .made import Made

# Shapes that give P(0) = 0.70 and P(1) = 0.08: a word has few of all the attributes.
SPARSE_PRIOR = 0.02, 0.4


class Attributes(nn.Module):
    def loss(self, summary: Tensor, values: Tensor) -> Tensor:
        """The summed negative log-likelihood."""
        raise NotImplementedError

    def predict(self, summary: Tensor) -> Tensor:
        """A word has the attributes whose values are above a half."""
        raise NotImplementedError

    def sample(self, summary: Tensor, noise: Noise) -> tuple[Tensor, Tensor]:
        """Values that gradients pass through, and the summed divergence from the prior."""
        raise NotImplementedError


class Binary(Attributes):
    def __init__(self, width: int, count: int, outputs: int, ordered: bool) -> None:
        super().__init__()
        self.count = count
        self.network = Made(width, count, outputs, ordered)

    def in_turn(self, summary: Tensor, choose: Callable[[Tensor], Tensor]) -> Tensor:
        """Chooses each attribute from the network's outputs, given those before it."""
        values = summary.new_zeros(len(summary), self.count, dtype=torch.float32)
        if not self.network.ordered:
            return choose(self.network(summary, values))
        for attribute in torch.arange(self.count, device=summary.device)[:, None]:
            values = values.index_copy(1, attribute, choose(self.network(summary, values)[:, attribute]))
        return values


class Bernoulli(Binary):
    def __init__(self, width: int, count: int, ordered: bool) -> None:
        super().__init__(width, count, 1, ordered)

    def loss(self, summary: Tensor, values: Tensor) -> Tensor:
        logits = self.network(summary, values)[..., 0]
        return functional.binary_cross_entropy_with_logits(logits, values, reduction="sum")

    def predict(self, summary: Tensor) -> Tensor:
        chosen = self.in_turn(summary, lambda outputs: (outputs[..., 0] > 0).float())
        return self.network(summary, chosen)[..., 0].sigmoid()


class Rectified(Binary):
    """HardKuma. A label is one of its two point masses."""

    def __init__(self, width: int, count: int, ordered: bool) -> None:
        super().__init__(width, count, 2, ordered)

    def loss(self, summary: Tensor, values: Tensor) -> Tensor:
        own = HardKuma.of(self.network(summary, values))
        return -torch.where(values > 0.5, own.log_one, own.log_zero).sum()

    def predict(self, summary: Tensor) -> Tensor:
        return self.in_turn(summary, lambda outputs: HardKuma.of(outputs).likeliest())

    def sample(self, summary: Tensor, noise: Noise) -> tuple[Tensor, Tensor]:
        values = self.in_turn(summary, lambda outputs: HardKuma.of(outputs).sample(noise))
        prior = HardKuma(*values.new_tensor(SPARSE_PRIOR))
        return values, HardKuma.of(self.network(summary, values)).divergence_from(prior).sum()


class Concrete(Attributes):
    """One choice for each type of attribute, with a class for none. Samples are Gumbel-softmax, straight through."""

    mask: Tensor
    places: Tensor

    def __init__(self, width: int, types: list[int]) -> None:
        super().__init__()
        classes = torch.tensor([1 + types[:i].count(own) for i, own in enumerate(types)])
        sizes = torch.bincount(torch.tensor(types)) + 1
        allowed = torch.arange(int(sizes.max())) < sizes[:, None]
        self.hidden = nn.Linear(width, 2 * width)
        self.output = Output(2 * width, allowed.numel())
        self.register_buffer("mask", mask_of(allowed), persistent=False)
        self.register_buffer("places", torch.tensor(types) * allowed.shape[1] + classes, persistent=False)

    def log_probs(self, summary: Tensor) -> Tensor:
        """[words, types, classes]"""
        return (self.output(self.hidden(summary).relu()).view(-1, *self.mask.shape) + self.mask).log_softmax(2)

    def loss(self, summary: Tensor, values: Tensor) -> Tensor:
        log_probs = self.log_probs(summary)
        chosen = values.new_zeros(len(values), self.mask.numel()).index_copy(1, self.places, values)
        return -log_probs.gather(2, chosen.view_as(log_probs).argmax(2, keepdim=True)).sum()

    def predict(self, summary: Tensor) -> Tensor:
        log_probs = self.log_probs(summary)
        return functional.one_hot(log_probs.argmax(2), log_probs.shape[2]).flatten(1)[:, self.places].float()

    def sample(self, summary: Tensor, noise: Noise) -> tuple[Tensor, Tensor]:
        log_probs = self.log_probs(summary)
        soft = (log_probs + noise.gumbel(log_probs)).softmax(2)
        hard = functional.one_hot(soft.argmax(2), soft.shape[2]) + soft - soft.detach()
        divergence = (log_probs.exp() * (log_probs - self.mask.log_softmax(1))).sum()
        return hard.flatten(1)[:, self.places], divergence


def make_attributes(width: int, types: list[int], distribution: str, classifier: str | None) -> Attributes:
    if distribution == "concrete":
        return Concrete(width, types)
    return {"bernoulli": Bernoulli, "hardkuma": Rectified}[distribution](width, len(types), classifier == "made")
