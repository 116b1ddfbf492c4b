"""AdamW and Muon over flat weights."""

import itertools
import math

import torch
from torch import Tensor
from torch.optim.adamw import adamw

from ..job import TrainingSettings
from .weights import FlatWeights, Group, Stack

MUON_MOMENTUM = 0.95
NEWTON_SCHULZ_STEPS = 5
# With FixNorm, the length of every embedding.
EMBEDDING_NORM = 0.6


def orthogonalise(matrices: Tensor, dtype: torch.dtype) -> Tensor:
    """Moves the singular values of [count, rows, columns] matrices close to 1 (Newton-Schulz)."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT, dtype).mT
    matrices = (matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)).to(dtype)
    for _ in range(NEWTON_SCHULZ_STEPS):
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
        muon = settings.optimizer == "muon"
        self._orthogonalised = [stack for stack in weights.stacks if muon and stack.group == Group.HIDDEN]
        others = weights.stacks[len(self._orthogonalised) :]
        groups = {group: list(same) for group, same in itertools.groupby(others, lambda stack: stack.group)}
        self._parts = {group: slice(same[0].part.start, same[-1].part.stop) for group, same in groups.items()}
        self.state = {"momentum": torch.zeros_like(weights.master)}
        for group, part in self._parts.items():
            self.state[f"variance{group.value}"] = torch.zeros_like(weights.master[part])
            self.state[f"steps{group.value}"] = weights.master.new_zeros(())
        self._fix_norms()
        weights.publish()

    def step(self, rate: Tensor, tokens: Tensor) -> None:
        """Updates with the gradient summed over so many tokens, and clears it."""
        gradient = self._weights.gradient
        norm = torch.linalg.vector_norm(gradient)
        gradient /= torch.maximum(tokens, norm / self._settings.clip)
        for group in self._parts:
            self._step_adamw(group, rate)
        for stack in self._orthogonalised:
            self._step_muon(stack, rate)
        self._fix_norms()
        gradient.zero_()
        self._weights.publish()

    def _fix_norms(self) -> None:
        """Frequent pieces would otherwise grow long embeddings, and win over rare ones by that alone."""
        for group, shape, part in self._weights.stacks:
            if group == Group.FIXED_NORM:
                rows = self._weights.master[part].view(shape)
                rows.mul_(EMBEDDING_NORM / torch.linalg.vector_norm(rows, dim=-1, keepdim=True))

    def _step_adamw(self, group: Group, rate: Tensor) -> None:
        part = self._parts[group]
        adamw(
            [self._weights.master[part]],
            [self._weights.gradient[part]],
            [self.state["momentum"][part]],
            [self.state[f"variance{group.value}"]],
            [],
            [self.state[f"steps{group.value}"]],
            fused=True,
            capturable=rate.is_cuda,
            amsgrad=False,
            maximize=False,
            beta1=0.9,
            beta2=0.98,
            eps=1e-8,
            lr=rate if rate.is_cuda else rate.item(),
            weight_decay=self._settings.weight_decay if group < Group.FIXED_NORM else 0,
        )

    def _step_muon(self, stack: Stack, rate: Tensor) -> None:
        _, shape, part = stack
        gradient = self._weights.gradient[part]
        momentum = self.state["momentum"][part].lerp_(gradient, 1 - MUON_MOMENTUM)
        direction = orthogonalise(gradient.lerp(momentum, MUON_MOMENTUM).view(shape), self._dtype)
        # This scale gives the size of an AdamW step, so that one learning rate serves both.
        scale = 0.2 * math.sqrt(max(shape[1:]))
        weights = self._weights.master[part].view(shape)
        weights.mul_(1 - rate * self._settings.weight_decay).addcmul_(direction.float(), rate, value=-scale)
