"""Tells a form's attributes."""

from typing import Any

from torch import Tensor

from ..job import ModelSettings
from ..packed import Arrays
from ..parts.transducer import Reader
from .attributes import make_attributes
from .examples import Words
from .model import Inventory, WordModel


class Classifier(WordModel):
    losses = ("Attribute",)

    def __init__(self, settings: ModelSettings, inventory: Inventory, variant: dict[str, Any]) -> None:
        super().__init__(settings, inventory, variant)
        self.reader = Reader(inventory.characters, settings.width, settings.dropout)
        distribution, classifier = variant["distribution"], variant.get("classifier")
        self.attributes = make_attributes(settings.width, inventory.types, distribution, classifier)

    def forward(self, batch: Arrays, smoothing: float = 0.0) -> tuple[list[Tensor], Tensor]:
        loss = self.attributes.loss(self.reader(batch["target"]).summary, batch["attributes"].float())
        return [loss], loss.new_tensor([len(batch["target"])])

    def describe(self, words: Words) -> Tensor:
        return self.attributes.predict(self.reader(self.arrays(words)["target"]).summary)
