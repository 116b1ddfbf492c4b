"""Examples of reinflection: a source form, attributes, and the form that has them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..data import END, IGNORED, UNKNOWN, Ints, Ragged, chunks, luck_of, offsets_of
from ..packed import Packed

# In one example of so many, a character that both forms share is hidden, so that models learn to copy an unknown one.
HIDE_ONE_IN = 25


@dataclass(frozen=True)
class Words:
    source: Ragged
    target: Ragged
    attributes: Ragged
    """Numbered from 0. An example without any is unlabelled."""

    def __len__(self) -> int:
        return len(self.source)

    @property
    def source_tokens(self) -> int:
        return len(self.source.values) + len(self)

    @property
    def target_tokens(self) -> int:
        return len(self.target.values) + len(self)

    def take(self, indices: Ints) -> "Words":
        return Words(self.source.take(indices), self.target.take(indices), self.attributes.take(indices))

    def split(self, parts: int) -> list["Words"]:
        return [self.take(chunk) for chunk in chunks(len(self), parts)]

    def pack(self, attributes: int) -> Packed:
        """`source` and `target` are padded rows that end in END, and `attributes` rows of 0 and 1."""
        present = np.zeros((len(self), attributes), np.int64)
        present[np.repeat(np.arange(len(self)), self.attributes.lengths), self.attributes.values] = 1
        labelled = self.attributes.lengths > 0
        rows = {"labelled": np.flatnonzero(labelled), "unlabelled": np.flatnonzero(~labelled)}
        return Packed.of({"source": ended(self.source), "target": ended(self.target), "attributes": present, **rows})


def ended(words: Ragged) -> Ints:
    return Ragged(np.insert(words.values, words.offsets[1:], END), offsets_of(words.lengths + 1)).padded(IGNORED)


class WordSet:
    def __init__(self, folder: Path, part: str) -> None:
        self.words = Words(*(Ragged.load(folder, f"{part}.{name}") for name in ("source", "target", "attributes")))
        self.sizes: Ints = np.maximum(self.words.source.lengths, self.words.target.lengths) + 1

    def take(self, indices: Ints, salts: NDArray[np.uint64] | None = None) -> Words:
        words = self.words.take(indices)
        if salts is not None:
            source, target = words.source, words.target
            places = luck_of(indices, salts[0]) % np.minimum(source.lengths, target.lengths)
            ours, theirs = source.offsets[:-1] + places, target.offsets[:-1] + places
            hidden = (luck_of(indices, salts[1]) % HIDE_ONE_IN == 0) & (source.values[ours] == target.values[theirs])
            source.values[ours[hidden]] = target.values[theirs[hidden]] = UNKNOWN
        return words
