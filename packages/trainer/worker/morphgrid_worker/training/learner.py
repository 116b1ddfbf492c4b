"""One update of a model."""

import time
from collections.abc import Callable, Hashable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor

from ..gpu.graphs import Graphs, free_cached_memory
from ..job import Job, TrainingSettings
from ..packed import Packed, Shape
from ..parts.randomness import Seeded
from ..task import Examples, Model
from .balance import Balance
from .memory import BatchParts
from .optimizer import Optimizer
from .weights import FlatWeights


class Learner:
    def __init__(
        self,
        model: Model,
        balance: Balance,
        settings: TrainingSettings,
        device: torch.device,
        dtype: torch.dtype,
        job: Job,
    ) -> None:
        self.model = model
        self.weights = FlatWeights(model, device, dtype)
        self.balance = balance.to(device)
        self.optimizer = Optimizer(self.weights, settings, dtype)
        self.average = self.weights.master.clone()
        """The running average of the weights, which is what is validated and saved."""
        self.parts = BatchParts(self._start_over, job.warn)
        self.packing_seconds = 0.0
        """The time that the last update spent laying out its batches."""
        on_gpu = device.type == "cuda"
        self.graphs = Graphs(device) if on_gpu and model.capturable and job.gpu_path.graphs else None
        self._smoothing = settings.label_smoothing
        self._device = device
        self._pack = partial(model.pack, few_shapes=on_gpu or dtype == torch.bfloat16, on_gpu=on_gpu)
        self._seeded = [module for module in model.modules() if isinstance(module, Seeded)]
        # Graphs lend their generator to PyTorch's own dropout; without them, masks are drawn from this one.
        self._generator = torch.Generator(device) if on_gpu and self.graphs is None else None
        self._warm = False
        self._inputs: dict[Shape, Packed] = {}
        self._rate = torch.zeros((), device=device)
        self._totals = torch.zeros(2, len(model.losses), device=device)

    @property
    def state(self) -> dict[str, Tensor]:
        """All that training changes, but for the weights."""
        return self.optimizer.state | self.balance.state | {"average": self.average}

    def update(self, batches: Sequence[Examples], rate: float, seed: tuple[int, ...]) -> Tensor:
        """[2, losses] Each loss summed, and its number of predictions. Reading them would wait for the GPU."""
        self.parts.run(partial(self._accumulate, batches, seed), max(map(len, batches)))
        self._rate.fill_(rate)

        def step() -> None:
            self.optimizer.step(self._rate, self._totals[1].sum())
            self.balance.step(self._totals[0] / self._totals[1])

        try:
            self._run("optimizer", step)
        except torch.OutOfMemoryError:
            # Only a capture, which changes no weight, can be tried again.
            if self.graphs is None or not self._warm:
                raise
            self.release()
            self._run("optimizer", step)
        self._warm = True
        return self._totals.clone()

    def _accumulate(self, batches: Sequence[Examples], seed: tuple[int, ...]) -> None:
        number = int(np.random.SeedSequence(seed).generate_state(1)[0])
        for offset, module in enumerate(self._seeded):
            module.seed(number + offset, self._generator)
        if self.graphs is not None:
            self.graphs.generator.manual_seed(number)
        elif self._generator is not None:
            self._generator.manual_seed(number)
        self._totals.zero_()
        self.balance.clear()
        self.packing_seconds = 0.0
        for examples in batches:
            for part in examples.split(self.parts.count):
                started = time.monotonic()
                packed = self._pack(part)
                self.packing_seconds += time.monotonic() - started
                packed = self._upload(packed)
                self._run(packed.shape, partial(self._backpropagate, packed))

    def _backpropagate(self, packed: Packed) -> None:
        losses, predictions = self.model(packed.unpack(), self._smoothing)
        self.balance.observe(losses)
        stacked = torch.stack(losses)
        self.weights.add_gradient_of(stacked @ self.balance.weights)
        self._totals += torch.stack([stacked.detach(), predictions])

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

    def _start_over(self) -> None:
        self.weights.gradient.zero_()
        self.release()

    def release(self) -> None:
        """Gives back the GPU memory that graphs and the allocator hold."""
        if self.graphs is not None:
            self._inputs.clear()
            self.graphs.clear()
        elif self._device.type == "cuda":
            free_cached_memory()
