"""What every model of single words has."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from torch import Tensor

from ..job import DecodingSettings, ModelSettings
from ..packed import Arrays, Packed
from ..task import Model
from ..training.balance import Balance
from .examples import Words


@dataclass(frozen=True)
class Inventory:
    characters: int
    """With the three special ids."""
    types: list[int]
    """For each attribute. No example has two of one type."""


class WordModel(Model):
    """A kind gives None for what it cannot do."""

    def __init__(self, settings: ModelSettings, inventory: Inventory, variant: dict[str, Any]) -> None:
        super().__init__()
        self.settings, self.inventory, self.variant = settings, inventory, variant

    def balance(self) -> Balance:
        return Balance([1])

    def pack(self, examples: Words, few_shapes: bool, on_gpu: bool) -> Packed:
        return examples.pack(len(self.inventory.types))

    def arrays(self, words: Words) -> Arrays:
        return self.pack(words, False, False).to(next(self.parameters()).device).unpack()

    def measure(self, batch: Arrays) -> Tensor:
        return self(batch)[0][0][None]

    def describe_dev(self, means: list[float]) -> dict[str, float]:
        return {"devLoss": means[0]}

    def inflect(self, words: Words, settings: DecodingSettings, on_step: Callable[[], None]) -> list[list[int]] | None:
        """From the sources and attributes."""
        return None

    def describe(self, words: Words) -> Tensor | None:
        """[words, attributes] From the targets."""
        return None

    def lemmas(self, words: Words) -> Tensor | None:
        """[words, dimensions] From the sources."""
        return None
