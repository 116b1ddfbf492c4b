"""A whole batch in one array, so that it reaches a GPU in one copy."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .data import Ints

Arrays = dict[str, Tensor]
Shape = tuple[tuple[str, tuple[int, ...]], ...]


@dataclass(frozen=True)
class Packed:
    shape: Shape
    """The name and shape of each array."""
    data: Tensor

    @staticmethod
    def of(arrays: dict[str, Ints]) -> "Packed":
        data = np.concatenate([array.ravel() for array in arrays.values()], dtype=np.int64)
        return Packed(tuple((name, array.shape) for name, array in arrays.items()), torch.from_numpy(data))

    def unpack(self) -> Arrays:
        parts = self.data.split([math.prod(shape) for _, shape in self.shape])
        return {name: part.view(shape) for (name, shape), part in zip(self.shape, parts, strict=True)}

    def to(self, device: torch.device) -> "Packed":
        if device.type == "cpu":
            return self
        return Packed(self.shape, self.data.pin_memory().to(device, non_blocking=True))


def round_up(size: int, steps_per_doubling: int) -> int:
    step = max(1, (1 << size.bit_length() >> 1) // steps_per_doubling)
    return math.ceil(size / step) * step


def fill_up(values: Ints, size: int, filler: int) -> Ints:
    filled = np.full(size, filler, np.int64)
    filled[: len(values)] = values
    return filled
