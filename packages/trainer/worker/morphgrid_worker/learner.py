"""One update of a model, and its loss on held-out pairs."""

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from .data import Pairs
from .errors import JobError
from .graphs import Graphs
from .job import TrainingSettings
from .optimizer import Optimizer
from .packing import CPU_ROW, GPU_ROW, Packed, Shape, pack
from .transformer import Transformer
from .weights import FlatWeights

T = TypeVar("T")


class Learner:
    def __init__(
        self,
        model: Transformer,
        settings: TrainingSettings,
        device: torch.device,
        dtype: torch.dtype,
        warn: Callable[[str], None],
    ) -> None:
        self.model = model
        self.weights = FlatWeights(model, device, dtype)
        self.optimizer = Optimizer(self.weights, settings, dtype)
        self.splits = 1
        """Into how many parts a batch is cut so as to fit in memory."""
        self.packing_seconds = 0.0
        """The time that the last update spent laying out its batches."""
        self.graphs = Graphs(device) if device.type == "cuda" else None
        self._smoothing = settings.label_smoothing
        self._device = device
        on_gpu = device.type == "cuda"
        self._pack = partial(pack, few_shapes=on_gpu or dtype == torch.bfloat16, row=GPU_ROW if on_gpu else CPU_ROW)
        self._warn = warn
        self._warm = False
        self._inputs: dict[Shape, Packed] = {}
        self._loss, self._rate, self._tokens = torch.zeros(3, device=device)

    def update(self, batches: list[Pairs], rate: float, seed: tuple[int, ...]) -> Tensor:
        """Gives the summed loss, still on the device: reading it would wait for the GPU."""
        self._within_memory(batches, partial(self._accumulate, batches, seed))
        self._rate.fill_(rate)
        self._tokens.fill_(sum(pairs.target_tokens for pairs in batches))
        step = partial(self.optimizer.step, self._rate, self._tokens)
        try:
            self._run("optimizer", step)
        except torch.OutOfMemoryError:
            # Only a capture, which changes no weight, can be tried again.
            if self.graphs is None or not self._warm:
                raise
            self.release()
            self._run("optimizer", step)
        self._warm = True
        return self._loss.clone()

    def evaluate(self, pairs: Pairs) -> Tensor:
        def total() -> Tensor:
            parts = [self._pack(part) for part in pairs.split(self.splits)]
            return torch.stack([self.model(part.to(self._device).unpack()) for part in parts]).sum()

        self.model.eval()
        try:
            with torch.no_grad():
                return self._within_memory([pairs], total)
        finally:
            self.model.train()

    def _accumulate(self, batches: list[Pairs], seed: tuple[int, ...]) -> None:
        number = int(np.random.SeedSequence(seed).generate_state(1)[0])
        self.model.dropout.seed(number)
        if self.graphs is not None:
            self.graphs.generator.manual_seed(number)
        self._loss.zero_()
        self.packing_seconds = 0.0
        for pairs in batches:
            for part in pairs.split(self.splits):
                started = time.monotonic()
                packed = self._pack(part)
                self.packing_seconds += time.monotonic() - started
                packed = self._upload(packed)
                self._run(packed.shape, partial(self._backpropagate, packed))

    def _backpropagate(self, packed: Packed) -> None:
        loss = self.model(packed.unpack(), self._smoothing)
        self.weights.add_gradient_of(loss)
        self._loss += loss.detach()

    def _upload(self, packed: Packed) -> Packed:
        if self.graphs is None:
            return packed.to(self._device)
        # A graph reads its input from the address that it was captured with.
        if packed.shape not in self._inputs:
            self._inputs[packed.shape] = packed.to(self._device)
        else:
            self._inputs[packed.shape].data.copy_(packed.data.pin_memory(), non_blocking=True)
        return self._inputs[packed.shape]

    def _run(self, key: Hashable, work: Callable[[], None]) -> None:
        if self.graphs is None:
            work()
        else:
            self.graphs.run(key, work, self._warm)

    def _within_memory(self, batches: list[Pairs], work: Callable[[], T]) -> T:
        """Retries with smaller parts. Their gradients add up to the same update."""
        while True:
            try:
                return work()
            except torch.OutOfMemoryError:
                if self.splits >= max(map(len, batches)):
                    raise JobError("out of memory even for one sentence at a time; use a smaller model") from None
            # Outside the handler, since its traceback holds on to the tensors.
            self.splits *= 2
            self._warn(f"out of memory; from now on each batch is cut into {self.splits} parts")
            self.weights.gradient.zero_()
            self.release()

    def release(self) -> None:
        """Gives back the GPU memory that graphs hold."""
        if self.graphs is not None:
            self._inputs.clear()
            self.graphs.clear()
