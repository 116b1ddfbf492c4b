"""The supervised baseline: a translator from attributes and characters into characters."""

from collections.abc import Callable
from typing import Any

import numpy as np
from torch import Tensor

from ..data import Ragged
from ..job import DecodingSettings, ModelSettings
from ..packed import Arrays, Packed
from ..translation.corpus import Pairs
from ..translation.translator import Translator, Vocabulary
from .examples import Words
from .model import Inventory, WordModel

# Characters of output for each symbol of input, at most about twice this.
LENGTH_RATIO = 1.5


class EncoderDecoder(WordModel):
    losses = ("",)

    def __init__(self, settings: ModelSettings, inventory: Inventory, variant: dict[str, Any]) -> None:
        super().__init__(settings, inventory, variant)
        vocabulary = Vocabulary(inventory.characters + len(inventory.types), inventory.characters)
        self.translator = Translator(settings, vocabulary)
        self.capturable = self.translator.capturable

    def initialise(self, seed: int) -> None:
        self.translator.initialise(seed)

    def fixed_norm_matrices(self) -> list[Tensor]:
        return self.translator.fixed_norm_matrices()

    def _sources(self, words: Words) -> Ragged:
        """The attributes come last, so that a character's position is the same in source and target."""
        source, attributes = words.source, words.attributes
        places = np.repeat(source.offsets[1:], attributes.lengths)
        values = np.insert(source.values, places, attributes.values + self.inventory.characters)
        return Ragged(values, source.offsets + attributes.offsets)

    def pack(self, examples: Words, few_shapes: bool, on_gpu: bool) -> Packed:
        return self.translator.pack(Pairs(self._sources(examples), examples.target), few_shapes, on_gpu)

    def forward(self, batch: Arrays, smoothing: float = 0.0) -> tuple[list[Tensor], Tensor]:
        return self.translator(batch, smoothing)

    def inflect(self, words: Words, settings: DecodingSettings, on_step: Callable[[], None]) -> list[list[int]]:
        return [found.pieces for found in self.translator.search(self._sources(words), settings, LENGTH_RATIO, on_step)]
