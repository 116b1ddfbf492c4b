"""A treebank or text as the driver encodes it for the tagger.

A sentence is a list of entries. An entry is a word form with all that the driver looked up for it.
"""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..data import Ints, Ragged, chunks, load_array, offsets_of, spans
from ..packed import Packed, fill_up, round_up

# Words are spelt in groups of like length, so that a long one does not pad all others. The driver cuts longer ones.
SPELLING_LENGTHS = (0, 5, 10, 16, 32)
# A hint is `class * HINT_KINDS + kind`.
HINT_KINDS = 8
COLUMNS = ("word", "stem", "vector", "set", "script")


class Treebank:
    def __init__(self, folder: Path, part: str) -> None:
        self.sentences = Ragged.load(folder, part)
        self.sizes = self.sentences.lengths
        self.characters = Ragged.load(folder, f"{part}.characters")
        self.hints = {name: Ragged.load(folder, f"{part}.{name}.hints") for name in ("set", "script")}
        self.columns = {name: load_array(folder, f"{part}.{name}") for name in COLUMNS}

    def take(self, indices: Ints, salts: NDArray[np.uint64] | None = None) -> "Sentences":
        return Sentences(self, self.sentences.take(indices))


@dataclass(frozen=True)
class Sentences:
    treebank: Treebank
    entries: Ragged

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def source_tokens(self) -> int:
        return len(self.entries.values)

    @property
    def target_tokens(self) -> int:
        return self.source_tokens

    def split(self, parts: int) -> list["Sentences"]:
        return [Sentences(self.treebank, self.entries.take(chunk)) for chunk in chunks(len(self), parts)]

    def pack(self) -> Packed:
        entries, lengths = self.entries.values, self.entries.lengths
        arrays = {name: column[entries] for name, column in self.treebank.columns.items()}
        slots = spans(np.arange(len(self)) * lengths.max(), lengths)
        owners = np.zeros((len(self), lengths.max()), np.int64)
        owners.flat[slots] = np.arange(len(entries))
        arrays |= {"lengths": lengths, "slots": slots, "owners": owners}
        for name, all_hints in self.treebank.hints.items():
            hints = all_hints.take(entries)
            arrays |= {f"{name}.hints": hints.values, f"{name}.hinted": np.repeat(np.arange(len(hints)), hints.lengths)}
        return Packed.of(arrays | self._spell())

    def _spell(self) -> dict[str, Ints]:
        """Each distinct entry's characters once, and `spelling`: the row of each word, counted over all groups."""
        distinct, which = np.unique(self.entries.values, return_inverse=True)
        all_lengths = self.treebank.characters.offsets[distinct + 1] - self.treebank.characters.offsets[distinct]
        arrays: dict[str, Ints] = {}
        rows = np.zeros(len(distinct), np.int64)
        first_row = 0
        for shorter, length in pairwise(SPELLING_LENGTHS):
            members = np.flatnonzero((all_lengths > shorter) & (all_lengths <= length))
            if len(members) == 0:
                continue
            words = self.treebank.characters.take(distinct[members])
            characters = np.zeros((round_up(len(members), 4), length), np.int64)
            characters.flat[spans(offsets_of(np.full(len(members) - 1, length)), words.lengths)] = words.values
            arrays[f"characters{length}"] = characters
            arrays[f"characters{length}.lengths"] = fill_up(words.lengths, len(characters), 1)
            rows[members] = first_row + np.arange(len(members))
            first_row += len(characters)
        return arrays | {"spelling": rows[which]}
