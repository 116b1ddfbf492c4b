"""Sentences as word-type ids, each type's pool of segmentations, and each word's tags."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..data import IGNORED, Ints, Ragged, chunks, load_array, luck_of, offsets_of, spans
from .tags import NO_TAGS, TagPlan

# Sentence weights travel as integers, with this for a weight of 1.
UNIT_WEIGHT = 1000


class Side:
    """One language of one part (train or dev) of a corpus."""

    def __init__(self, folder: Path, part: str, side: str) -> None:
        self.sentences = Ragged.load(folder, f"{part}.{side}")
        self.segmentations = Ragged.load(folder, f"{side}.segmentations")
        self.plain = load_array(folder, f"{side}.plain")
        self.pools = Ragged.load(folder, f"{side}.pools")
        self.tags = [load_array(folder, path.stem) for path in sorted(folder.glob(f"{part}.{side}.tags*.npy"))]
        """For each layer of tags, the id of every word's tag."""

    def word_lengths(self) -> Ints:
        """Of every word of the text, in pieces."""
        return self.segmentations.lengths[self.plain[self.sentences.values]]

    def segment(self, positions: Ints, salt: np.uint64 | None) -> Ragged:
        """The pieces of these words. A salt draws from the pools; without one there is no dropout.

        A draw depends only on the salt and the word's place in the corpus, not on how sentences
        were batched or where training resumed.
        """
        types = self.sentences.values[positions]
        if salt is None or len(self.pools.values) == 0:
            return self.segmentations.take(self.plain[types])
        starts = self.pools.offsets[types]
        draws = luck_of(positions, salt) % (self.pools.offsets[types + 1] - starts)
        return self.segmentations.take(self.pools.values[starts + draws])

    def interleaved(self, indices: Ints, salt: np.uint64 | None) -> Ragged:
        """The sentences as ids, with any tags of a word before its first piece."""
        positions, counts = self.sentences.locate(indices)
        words = self.segment(positions, salt)
        offsets = offsets_of(words.lengths + len(self.tags))
        ids = np.empty(offsets[-1], np.int64)
        ids[spans(offsets[:-1] + len(self.tags), words.lengths)] = words.values
        for layer, tags in enumerate(self.tags):
            ids[offsets[:-1] + layer] = tags[positions]
        return Ragged(ids, offsets[offsets_of(counts)])

    def in_parallel(self, indices: Ints, salt: np.uint64 | None) -> tuple[Ragged, tuple[Ragged, ...]]:
        """The sentences as piece ids, and layers of the same shape with each word's tag at its first piece."""
        positions, counts = self.sentences.locate(indices)
        words = self.segment(positions, salt)
        offsets = words.offsets[offsets_of(counts)]
        layers = np.full((len(self.tags), len(words.values)), IGNORED, np.int64)
        for layer, tags in zip(layers, self.tags, strict=True):
            layer[words.offsets[:-1]] = tags[positions]
        return Ragged(words.values, offsets), tuple(Ragged(layer, offsets) for layer in layers)


@dataclass(frozen=True)
class Pairs:
    """Sentence pairs as ids, without start or end symbols."""

    source: Ragged
    target: Ragged
    tags: tuple[Ragged, ...] = ()
    """Only for multi-task learning: interleaved tags are part of `target`."""
    weights: Ints | None = None

    def __len__(self) -> int:
        return len(self.source)

    @property
    def source_tokens(self) -> int:
        return len(self.source.values) + len(self)

    @property
    def target_tokens(self) -> int:
        return len(self.target.values) + len(self)

    def split(self, parts: int) -> Sequence["Pairs"]:
        return [self] if parts == 1 else [self.take(chunk) for chunk in chunks(len(self), parts)]

    def take(self, indices: Ints) -> "Pairs":
        tags = tuple(layer.take(indices) for layer in self.tags)
        weights = None if self.weights is None else self.weights[indices]
        return Pairs(self.source.take(indices), self.target.take(indices), tags, weights)


class Corpus:
    def __init__(self, folder: Path, part: str, plan: TagPlan = NO_TAGS, weights: Ints | None = None) -> None:
        self.source = Side(folder, part, "source")
        self.target = Side(folder, part, "target")
        # Segments stand as words of their own, but must not change the batches.
        counted = (folder / f"{part}.target.words.npy").exists()
        words = load_array(folder, f"{part}.target.words") if counted else self.target.sentences.lengths
        self.sizes: Ints = np.maximum(self.source.sentences.lengths, words) + 1
        self._plan = plan
        self._weights = weights

    def __len__(self) -> int:
        return len(self.sizes)

    def take(self, indices: Ints, salts: NDArray[np.uint64] | None = None) -> Pairs:
        source_salt, target_salt = (None, None) if salts is None else salts
        source = self.source.interleaved(indices, source_salt)
        weights = None if self._weights is None else self._weights[indices]
        if self._plan.interleaved:
            return Pairs(source, self.target.interleaved(indices, target_salt), (), weights)
        return Pairs(source, *self.target.in_parallel(indices, target_salt), weights)
