"""Measures weights on dev, in a copy of the model that computes in fp32, as a finished model does."""

import copy
import math
from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from ..data import even_sample
from ..task import Examples, Model, Task
from .batches import cut_batches
from .memory import BatchParts
from .weights import FlatWeights


class Validator:
    def __init__(self, task: Task, batch_words: int, device: torch.device) -> None:
        """The task's model must not have been given to a learner yet."""
        self.model = copy.deepcopy(task.model).eval()
        self.weights = FlatWeights(self.model, device, torch.float32)
        self._task, self._device = task, device
        self._sample = even_sample(len(task.dev.sizes), task.most_validated)
        self._batches = [task.dev.take(indices) for indices in cut_batches(task.dev, self._sample, batch_words)]

    def gap(self, words_per_update: int) -> int:
        """The fewest updates between two validations."""
        words = int(self._task.dev.sizes[self._sample].sum())
        return math.ceil(self._task.training_per_validation * words / words_per_update)

    def load(self, weights: Tensor) -> Model:
        self.weights.load(weights)
        return self.model

    @torch.no_grad()
    def measure(self, weights: Tensor, parts: BatchParts, on_step: Callable[[], None]) -> dict[str, float]:
        self.load(weights)
        sums = []
        for examples in self._batches:
            sums.append(parts.run(partial(self._sum, examples, parts), len(examples)))
            on_step()
        measures = self._task.describe_dev(torch.stack(sums).double().sum(0).tolist(), self._sample)
        return {"devScore": self._task.score(self.model, self._sample, measures, on_step), **measures}

    def _sum(self, examples: Examples, parts: BatchParts) -> Tensor:
        on_gpu = self._device.type == "cuda"
        packed = [self.model.pack(part, on_gpu, on_gpu) for part in examples.split(parts.count)]
        return torch.stack([self.model.measure(part.to(self._device).unpack()) for part in packed]).sum(0)
