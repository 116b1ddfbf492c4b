"""Lays words out for a recurrent layer without padding: all first characters, then all second ones, and so on."""

from dataclasses import dataclass, fields

import numpy as np
from torch import Tensor

from ..data import IGNORED, START, Ints, Ragged, offsets_of, spans
from ..packed import Arrays, fill_up, round_up


@dataclass(frozen=True)
class Columns:
    """The words stand longest first, so each column is a prefix of the one before."""

    heights: Tensor
    """[columns]"""
    order: Tensor
    """[rows] The word in each row."""
    symbols: Tensor
    """[cells] IGNORED where a cell only rounds a size up."""
    previous: Tensor
    """[cells] The symbol before, or START."""
    rows: Tensor
    """[cells]"""
    last: Tensor
    """[words] The cell of each word's last symbol."""

    @staticmethod
    def of(batch: Arrays, name: str) -> "Columns":
        return Columns(*(batch[f"{name}.{field.name}"] for field in fields(Columns)))


def lay_in_columns(name: str, words: Ragged, few_shapes: bool = False, backwards: bool = False) -> dict[str, Ints]:
    lengths = words.lengths
    order = np.argsort(-lengths, kind="stable")
    heights = np.cumsum(np.bincount(lengths)[::-1])[::-1][1:]
    if few_shapes:
        heights = np.array([round_up(height, 4) for height in heights.tolist()])
    starts = offsets_of(heights)
    row_of = np.argsort(order)
    columns = spans(np.zeros_like(lengths), lengths)
    if backwards:
        columns = np.repeat(lengths, lengths) - 1 - columns
    rows = np.repeat(row_of, lengths)
    cells = starts[columns] + rows
    symbols, previous = np.full(starts[-1], IGNORED), np.full(starts[-1], START)
    symbols[cells] = words.values
    later = columns > 0
    previous[cells[later]] = symbols[starts[columns[later] - 1] + rows[later]]
    all_rows = spans(np.zeros_like(heights), heights)
    arrays = [heights, fill_up(order, heights[0], 0), symbols, previous, all_rows, starts[lengths - 1] + row_of]
    return {f"{name}.{field.name}": array for field, array in zip(fields(Columns), arrays, strict=True)}
