"""AdamW and Muon over flat weights, and the learning-rate schedules."""

import itertools
import math

import torch
from torch import Tensor
from torch.optim.adamw import adamw

from .job import TrainingSettings
from .weights import FlatWeights

MUON_MOMENTUM = 0.95


def learning_rate(settings: TrainingSettings, update: int, total: int) -> float:
    """The rate of an update, counted from 1."""
    # A short run would otherwise end before it has warmed up.
    warmup = max(1, min(settings.warmup, total // 3))
    if update <= warmup:
        return settings.learning_rate * update / warmup
    if settings.schedule == "inverseSqrt":
        return settings.learning_rate * math.sqrt(warmup / update)
    return settings.learning_rate * (total - update + 1) / (total - warmup + 1)


def orthogonalise(matrices: Tensor, dtype: torch.dtype) -> Tensor:
    """Moves the singular values of [count, rows, columns] matrices close to 1 (Newton-Schulz)."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT, dtype).mT
    matrices = (matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)).to(dtype)
    for _ in range(5):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.7750, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices


class Optimizer:
    """With Muon, AdamW still updates embeddings and norms. No step waits for the device."""

    def __init__(self, weights: FlatWeights, settings: TrainingSettings, dtype: torch.dtype) -> None:
        self._weights = weights
        self._dtype = dtype
        self._settings = settings
        shapes = weights.hidden_shapes if settings.optimizer == "muon" else []
        self._stacks = [torch.Size([len(list(same)), *shape]) for shape, same in itertools.groupby(shapes)]
        self._muon_size = sum(stack.numel() for stack in self._stacks)
        self.state = {
            "momentum": torch.zeros_like(weights.master),
            "variance": torch.zeros_like(weights.master[self._muon_size :]),
            "steps": weights.master.new_zeros(()),
        }

    def step(self, rate: Tensor, tokens: Tensor) -> None:
        """Updates with the gradient summed over so many tokens, and clears it."""
        gradient = self._weights.gradient
        norm = torch.linalg.vector_norm(gradient)
        gradient /= torch.maximum(tokens, norm / self._settings.clip)
        self._step_adamw(rate)
        start = 0
        for stack in self._stacks:
            self._step_muon(slice(start, start + stack.numel()), stack, rate)
            start += stack.numel()
        gradient.zero_()
        self._weights.publish()

    def _step_adamw(self, rate: Tensor) -> None:
        part = slice(self._muon_size, None)
        adamw(
            [self._weights.master[part]],
            [self._weights.gradient[part]],
            [self.state["momentum"][part]],
            [self.state["variance"]],
            [],
            [self.state["steps"]],
            fused=True,
            capturable=rate.is_cuda,
            amsgrad=False,
            maximize=False,
            beta1=0.9,
            beta2=0.98,
            eps=1e-8,
            lr=rate if rate.is_cuda else rate.item(),
            weight_decay=self._settings.weight_decay,
        )

    def _step_muon(self, part: slice, stack: torch.Size, rate: Tensor) -> None:
        gradient = self._weights.gradient[part]
        momentum = self.state["momentum"][part].lerp_(gradient, 1 - MUON_MOMENTUM)
        direction = orthogonalise(gradient.lerp(momentum, MUON_MOMENTUM).view(stack), self._dtype)
        # This scale gives the size of an AdamW step, so that one learning rate serves both.
        scale = 0.2 * math.sqrt(max(stack[1:]))
        weights = self._weights.master[part].view(stack)
        weights.mul_(1 - rate * self._settings.weight_decay).addcmul_(direction.float(), rate, value=-scale)
