"""Integer arrays as the driver writes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

UNKNOWN, START, END = 0, 1, 2
# The label of a position where nothing is predicted.
IGNORED = -1
# Added to a logit that must not win. Finite, so that a row with nothing allowed gives harmless numbers and not NaN.
MASKED = -30_000.0
# In characters. No model spells a longer word than this, or than the longest of its training text.
LONGEST_WORD = 64


def offsets_of(lengths: Ints) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start : start + length`, one after another."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


@dataclass(frozen=True)
class Ragged:
    """Sequences laid end to end: sequence i is `values[offsets[i] : offsets[i + 1]]`."""

    values: Ints
    offsets: Ints

    @staticmethod
    def load(folder: Path, name: str) -> "Ragged":
        return Ragged(load_array(folder, name), load_array(folder, f"{name}.offsets"))

    @staticmethod
    def of(sequences: Sequence[Sequence[int]]) -> "Ragged":
        values = np.array([value for sequence in sequences for value in sequence], np.int64)
        return Ragged(values, offsets_of(np.array([len(sequence) for sequence in sequences], np.int64)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def locate(self, indices: Ints) -> tuple[Ints, Ints]:
        """Where in `values` the items of these sequences stand, and the sequences' lengths."""
        starts = self.offsets[indices]
        lengths = self.offsets[indices + 1] - starts
        return spans(starts, lengths), lengths

    def lists(self) -> list[list[int]]:
        values = self.values.tolist()
        return [values[start:end] for start, end in pairwise(self.offsets.tolist())]

    def padded(self, filler: int) -> Ints:
        """[sequences, the longest's length]"""
        rows = np.full((len(self), max(1, self.lengths.max(initial=0))), filler, np.int64)
        rows[np.arange(rows.shape[1]) < self.lengths[:, None]] = self.values
        return rows

    def take(self, indices: Ints) -> "Ragged":
        positions, lengths = self.locate(indices)
        return Ragged(self.values[positions], offsets_of(lengths))


def load_array(folder: Path, name: str) -> Ints:
    """Maps the file, so that runs on one corpus share its memory."""
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))


def chunks(count: int, parts: int) -> list[Ints]:
    """The numbers below `count`, in so many even parts or fewer."""
    return np.array_split(np.arange(count), min(parts, count))


def even_sample(count: int, most: float) -> Ints:
    """The numbers below `count`, or `most` of them at even distances."""
    size = int(min(count, most))
    return np.arange(size) * count // size


def scramble(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The output function of SplitMix64."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def luck_of(positions: Ints, salt: np.uint64) -> Ints:
    """A large random number for each position, which follows from it and the salt alone."""
    luck = scramble(positions.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + salt)
    return (luck >> np.uint64(1)).astype(np.int64)
