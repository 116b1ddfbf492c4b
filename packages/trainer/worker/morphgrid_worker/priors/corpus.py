"""A corpus whose target side is lemmas with tags, beside the forms that they stand for."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..data import Ints, Ragged, offsets_of, spans
from ..translation.corpus import Corpus, Pairs, Side
from ..translation.tags import NO_TAGS, TagPlan

NO_WORDS = Ragged.of([])


@dataclass(frozen=True)
class InflectedPairs(Pairs):
    forms: Ragged = NO_WORDS
    """Every word of every sentence."""
    word_counts: Ints = field(default_factory=lambda: NO_WORDS.lengths)
    numbers: Ints = field(default_factory=lambda: NO_WORDS.lengths)
    """Each sentence's place in the corpus."""

    def take(self, indices: Ints) -> "InflectedPairs":
        counts = self.word_counts[indices]
        forms = self.forms.take(spans(offsets_of(self.word_counts)[indices], counts))
        sides = self.source.take(indices), self.target.take(indices)
        return InflectedPairs(*sides, forms=forms, word_counts=counts, numbers=self.numbers[indices])


class InflectedCorpus(Corpus):
    def __init__(self, folder: Path, part: str, plan: TagPlan = NO_TAGS, weights: Ints | None = None) -> None:
        super().__init__(folder, part, plan, weights)
        self.forms = Side(folder, part, "forms")

    def take(self, indices: Ints, salts: NDArray[np.uint64] | None = None) -> InflectedPairs:
        pairs = super().take(indices, salts)
        positions, counts = self.forms.sentences.locate(indices)
        forms = self.forms.segment(positions, None)
        return InflectedPairs(pairs.source, pairs.target, forms=forms, word_counts=counts, numbers=indices)
