"""Lays a batch out for the model without padding.

Batches hold sentences of equal word count, but their lengths in pieces differ widely. So tokens
stay in one flat list, and only attention sees them in rows, several sentences to a row.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .data import END, START, Ints, Pairs, Ragged, offsets_of, spans

CPU_ROW = 32
GPU_ROW = 64
IGNORED = -1


class Shape(NamedTuple):
    source_tokens: int
    target_tokens: int
    rows: int
    row_length: int


@dataclass(frozen=True)
class Layout:
    """One side of a batch."""

    tokens: Tensor
    """[tokens]"""
    positions: Tensor
    """[tokens] Each token's place in its sentence."""
    slots: Tensor
    """[tokens] Each token's place in the rows."""
    owners: Tensor
    """[rows * row_length] The token in each slot; any token where the slot is free."""
    sentences: Tensor
    """[rows, row_length] The sentence in each slot, or -1."""


@dataclass(frozen=True)
class Batch:
    source: Layout
    target: Layout
    labels: Tensor
    """[target tokens] What to predict, or IGNORED."""


@dataclass(frozen=True)
class Packed:
    """A whole batch in one array, so that it reaches a GPU in one copy."""

    shape: Shape
    data: Tensor

    def unpack(self) -> Batch:
        source, target, rows, length = self.shape
        slots = [rows * length] * 2
        parts = self.data.split([source] * 3 + slots + [target] * 3 + slots + [target])
        return Batch(
            Layout(parts[0], parts[1], parts[2], parts[3], parts[4].view(rows, length)),
            Layout(parts[5], parts[6], parts[7], parts[8], parts[9].view(rows, length)),
            parts[10],
        )

    def to(self, device: torch.device) -> "Packed":
        if device.type == "cpu":
            return self
        return Packed(self.shape, self.data.pin_memory().to(device, non_blocking=True))


def round_up(size: int, steps_per_doubling: int) -> int:
    step = max(1, 2 ** (size.bit_length() - 1) // steps_per_doubling)
    return math.ceil(size / step) * step


def fill_rows(source: Ints, target: Ints, length: int) -> tuple[Ints, Ints, int]:
    """Puts each pair in the current row while both sides fit. Gives first slots and the row count."""
    source_slots, target_slots = [], []
    row_start = source_used = target_used = 0
    for source_length, target_length in zip(source.tolist(), target.tolist(), strict=True):
        if source_used + source_length > length or target_used + target_length > length:
            row_start += length
            source_used = target_used = 0
        source_slots.append(row_start + source_used)
        target_slots.append(row_start + target_used)
        source_used += source_length
        target_used += target_length
    return np.array(source_slots), np.array(target_slots), row_start // length + 1


def with_symbol(sentences: Ragged, size: int, symbol: int, first: bool, filler: int) -> Ints:
    """The sentences with a symbol before or after each, filled up to `size`."""
    tokens = np.full(size, filler, np.int64)
    tokens[: len(sentences.values) + len(sentences)] = symbol
    starts = sentences.offsets[:-1] + np.arange(len(sentences)) + first
    tokens[spans(starts, sentences.lengths)] = sentences.values
    return tokens


def lay_out(tokens: Ints, lengths: Ints, first_slots: Ints, capacity: int) -> list[Ints]:
    real = int(lengths.sum())
    positions = np.zeros(len(tokens), np.int64)
    positions[:real] = np.arange(real) - np.repeat(offsets_of(lengths)[:-1], lengths)
    slots = np.repeat(first_slots, lengths) + positions[:real]
    sentences = np.full(capacity, -1, np.int64)
    sentences[slots] = np.repeat(np.arange(len(lengths)), lengths)
    if real < len(tokens):
        slots = np.concatenate([slots, np.flatnonzero(sentences < 0)[: len(tokens) - real]])
    owners = np.zeros(capacity, np.int64)
    owners[slots] = np.arange(len(tokens))
    return [tokens, positions, slots, owners, sentences]


def pack(pairs: Pairs, few_shapes: bool = False, row: int = CPU_ROW) -> Packed:
    """`few_shapes` rounds all sizes up with ignored tokens, so that GPU graphs and compiled CPU kernels are reused."""
    source, target = pairs.source.lengths + 1, pairs.target.lengths + 1
    longest = int(max(source.max(), target.max()))
    length = round_up(max(longest, row), 1) if few_shapes else max(longest, row)
    source_slots, target_slots, rows = fill_rows(source, target, length)
    source_size, target_size = int(source.sum()), int(target.sum())
    if few_shapes:
        source_size, target_size = round_up(source_size, 8), round_up(target_size, 8)
        rows = round_up(max(rows, math.ceil(max(source_size, target_size) / length)), 4)
    capacity = rows * length
    parts = [
        *lay_out(with_symbol(pairs.source, source_size, END, False, END), source, source_slots, capacity),
        *lay_out(with_symbol(pairs.target, target_size, START, True, END), target, target_slots, capacity),
        with_symbol(pairs.target, target_size, END, False, IGNORED),
    ]
    return Packed(Shape(source_size, target_size, rows, length), torch.from_numpy(np.concatenate(parts)))
