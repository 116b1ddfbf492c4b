"""Sentences as word-type ids, and each type's pool of segmentations."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

UNKNOWN, START, END = 0, 1, 2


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

    def take(self, indices: Ints) -> "Ragged":
        positions, lengths = self.locate(indices)
        return Ragged(self.values[positions], offsets_of(lengths))


def load_array(folder: Path, name: str) -> Ints:
    """Maps the file, so that runs on one corpus share its memory."""
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))


def scramble(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The output function of SplitMix64."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


class Side:
    """One language of one part (train or dev) of a corpus."""

    def __init__(self, folder: Path, part: str, side: str) -> None:
        self.sentences = Ragged.load(folder, f"{part}.{side}")
        self.segmentations = Ragged.load(folder, f"{side}.segmentations")
        self.plain = load_array(folder, f"{side}.plain")
        self.pools = Ragged.load(folder, f"{side}.pools")

    def pieces(self, indices: Ints, salt: np.uint64 | None) -> Ragged:
        """The sentences as piece ids. A salt draws from the pools; without one there is no dropout.

        A draw depends only on the salt and the word's place in the corpus, not on how sentences
        were batched or where training resumed.
        """
        positions, words = self.sentences.locate(indices)
        types = self.sentences.values[positions]
        if salt is None or len(self.pools.values) == 0:
            chosen = self.plain[types]
        else:
            starts = self.pools.offsets[types]
            luck = scramble(positions.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + salt)
            draws = (luck >> np.uint64(1)).astype(np.int64) % (self.pools.offsets[types + 1] - starts)
            chosen = self.pools.values[starts + draws]
        by_word = self.segmentations.take(chosen)
        return Ragged(by_word.values, by_word.offsets[offsets_of(words)])


@dataclass(frozen=True)
class Pairs:
    """Sentence pairs as piece ids, without start or end symbols."""

    source: Ragged
    target: Ragged

    def __len__(self) -> int:
        return len(self.source)

    @property
    def target_tokens(self) -> int:
        """The number of predictions: every piece and every end of sentence."""
        return len(self.target.values) + len(self)

    def split(self, parts: int) -> list["Pairs"]:
        if parts == 1:
            return [self]
        chunks = np.array_split(np.arange(len(self)), min(parts, len(self)))
        return [Pairs(self.source.take(chunk), self.target.take(chunk)) for chunk in chunks]


class Corpus:
    def __init__(self, folder: Path, part: str) -> None:
        self.source = Side(folder, part, "source")
        self.target = Side(folder, part, "target")

    def __len__(self) -> int:
        return len(self.source.sentences)

    def pairs(self, indices: Ints, salts: NDArray[np.uint64] | None = None) -> Pairs:
        source_salt, target_salt = (None, None) if salts is None else salts
        return Pairs(self.source.pieces(indices, source_salt), self.target.pieces(indices, target_salt))


@dataclass(frozen=True)
class Vocabulary:
    size: int
    target_size: int
    """Target pieces have the lowest ids, so the output layer can leave out all others."""

    @staticmethod
    def load(folder: Path) -> "Vocabulary":
        sizes = json.loads((folder / "data.json").read_text(encoding="utf-8"))
        return Vocabulary(sizes["vocabulary"], sizes["targetVocabulary"])
