"""Lays a batch out for the model without padding.

Batches hold sentences of equal word count, but their lengths in pieces differ widely. So tokens
stay in one flat list, and only attention sees them in rows, several sentences to a row.
"""

import math
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from ..data import END, IGNORED, START, Ints, Ragged, offsets_of, spans
from ..packed import Arrays, fill_up, round_up
from .corpus import UNIT_WEIGHT, Pairs
from .tags import NO_TAGS, TagPlan

CPU_ROW = 32
GPU_ROW = 64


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

    @staticmethod
    def of(batch: Arrays, name: str) -> "Layout":
        return Layout(*(batch[f"{name}.{field.name}"] for field in fields(Layout)))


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


def lay_out(name: str, tokens: Ints, lengths: Ints, first_slots: Ints, shape: tuple[int, int]) -> dict[str, Ints]:
    real = int(lengths.sum())
    positions = np.zeros(len(tokens), np.int64)
    positions[:real] = np.arange(real) - np.repeat(offsets_of(lengths)[:-1], lengths)
    slots = np.repeat(first_slots, lengths) + positions[:real]
    sentences = np.full(math.prod(shape), -1, np.int64)
    sentences[slots] = np.repeat(np.arange(len(lengths)), lengths)
    if real < len(tokens):
        slots = np.concatenate([slots, np.flatnonzero(sentences < 0)[: len(tokens) - real]])
    owners = np.zeros(len(sentences), np.int64)
    owners[slots] = np.arange(len(tokens))
    arrays = [tokens, positions, slots, owners, sentences.reshape(shape)]
    return {f"{name}.{field.name}": array for field, array in zip(fields(Layout), arrays, strict=True)}


def without_gaps(tags: Ragged) -> Ragged:
    """One tag a word, from tags that stand beside pieces."""
    present = tags.values != IGNORED
    return Ragged(tags.values[present], offsets_of(present.astype(np.int64))[tags.offsets])


def arrange(
    pairs: Pairs, few_shapes: bool, row: int | None, plan: TagPlan = NO_TAGS, coarse: bool = False
) -> dict[str, Ints]:
    """Gives the layouts `source` and `target0`, and more targets if tags are sentences of their own.

    Loss i has `labels{i}` and `weights{i}`; and `places{i}`, unless it predicts after every token.
    `few_shapes` rounds all sizes up with ignored tokens, so that compiled kernels are reused. A CUDA graph needs every
    size to be the same, so `coarse` goes further, and makes each a whole number of quarters of the largest.
    Without `row`, each pair has a row to itself.
    """
    quarter = 8 * math.ceil(round_up(max(pairs.source_tokens, pairs.target_tokens), 4) / 32)

    def size_for(count: int) -> int:
        if coarse:
            return quarter * math.ceil(count / quarter)
        return round_up(count, 8) if few_shapes else count

    source, target = pairs.source.lengths + 1, pairs.target.lengths + 1
    longest = int(max(source.max(), target.max()))
    if row is None:
        length, rows = size_for(longest), len(pairs)
        source_slots = target_slots = np.arange(rows) * length
    else:
        length = round_up(max(longest, row), 1) if few_shapes else max(longest, row)
        source_slots, target_slots, rows = fill_rows(source, target, length)
    source_size, target_size = size_for(pairs.source_tokens), size_for(pairs.target_tokens)
    if coarse:
        # Half again as many slots as tokens are nearly always enough.
        rows = math.ceil(max(6, 2 * math.ceil(rows * length / (2 * quarter))) * quarter / length)
    elif few_shapes:
        rows = round_up(max(rows, math.ceil(max(source_size, target_size) / length)), 4)
    tokens = with_symbol(pairs.source, source_size, END, False, END)
    arrays = lay_out("source", tokens, source, source_slots, (rows, length))
    sentence_weights = np.full(len(pairs), UNIT_WEIGHT) if pairs.weights is None else pairs.weights

    def add_target(index: int, sentences: Ragged, start: int) -> tuple[Ints, Ints]:
        """Gives the id that follows each token, and its sentence's weight."""
        lengths = sentences.lengths + 1
        size = size_for(int(lengths.sum()))
        tokens = with_symbol(sentences, size, start, True, END)
        arrays.update(lay_out(f"target{index}", tokens, lengths, target_slots, (rows, length)))
        return with_symbol(sentences, size, END, False, IGNORED), fill_up(np.repeat(sentence_weights, lengths), size, 0)

    def add_loss(loss: int, ids: Ints, weights: Ints, chosen: NDArray[np.bool_] | None = None) -> None:
        if chosen is not None:
            places = np.flatnonzero(chosen)
            size = size_for(len(places))
            arrays[f"places{loss}"] = fill_up(places, size, 0)
            ids, weights = fill_up(ids[places], size, IGNORED), fill_up(weights[places], size, 0)
        arrays.update({f"labels{loss}": plan.classes_of(loss, ids), f"weights{loss}": weights})

    following, weights = add_target(0, pairs.target, START)
    if plan.interleaved:
        for loss in range(1 + len(plan.layers)):
            add_loss(loss, following, weights, plan.losses_of(following) == loss)
        return arrays
    add_loss(0, following, weights)
    for loss, tags in enumerate(pairs.tags, 1):
        if plan.sharing == "all":
            add_loss(loss, *add_target(loss, without_gaps(tags), plan.task_token(loss)))
        else:
            beside = with_symbol(tags, target_size, IGNORED, False, IGNORED)
            add_loss(loss, beside, weights, beside != IGNORED)
    return arrays
