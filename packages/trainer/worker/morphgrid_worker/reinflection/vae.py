"""A variational auto-encoder of word forms: a Gaussian lemma and attributes in, characters out.

A classifier supplies the attributes of unlabelled words, and learns from how well those rebuild them.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from ..job import DecodingSettings, ModelSettings
from ..packed import Arrays
from ..parts.gaussian import Gaussian
from ..parts.layers import Symbols
from ..parts.randomness import Noise
from ..parts.search import beam_search
from ..parts.transducer import CHARACTER_WIDTH, Reader, Reading, Writer, WriterDecoding, half_of, word_losses
from ..training.balance import Balance, MinimumRate, Ramp
from .classifier import Classifier
from .examples import Words
from .model import Inventory, WordModel

# With annealing, the divergences' weight rises over so many epochs.
ANNEALING_EPOCHS = 7
# In nats a word.
LEAST_DIVERGENCE = 1.0
# So many characters have a direct path into the lemma vector and out of it. LSTMs alone are slow to learn copying.
SLOTS = 20


class Vae(WordModel):
    losses = ("", "Divergence", "Attribute", "AttributeDivergence")

    def __init__(self, settings: ModelSettings, inventory: Inventory, variant: dict[str, Any]) -> None:
        super().__init__(settings, inventory, variant)
        width, lemma_width = settings.width, variant["lemmaWidth"]
        self.reader = Reader(inventory.characters, width, settings.dropout)
        self.letters, self.slots = Symbols(inventory.characters, width), Symbols(SLOTS, width)
        self.hints = nn.Linear(lemma_width, SLOTS * CHARACTER_WIDTH)
        self.lemma = nn.Linear(width, 2 * lemma_width)
        self.classifier = Classifier(replace(settings, width=half_of(width)), inventory, variant)
        self.attributes = Symbols(len(inventory.types), width)
        self.combine = nn.Linear(lemma_width + width, width)
        self.writer = Writer(inventory.characters, width, settings.dropout)
        self.noise = Noise()

    def balance(self) -> Balance:
        if self.variant["constraint"] == "rate":
            return MinimumRate([1, 1, 1, 1], 1, self.variant["rate"])
        weight = self.variant["klWeight"]
        return Ramp([1, weight, 1, weight], [False, True, False, True], 0, ANNEALING_EPOCHS)

    def _infer(self, words: Tensor) -> Gaussian:
        start = words[:, :SLOTS]
        placed = self.letters(start.clamp(min=0)) * self.slots.weight[: start.shape[1]] * (start >= 0)[..., None]
        return Gaussian.of(self.lemma(self.reader(words).summary + placed.sum(1) / SLOTS**0.5))

    def _prepare(self, lemmas: Tensor, values: Tensor) -> Reading:
        """The writer attends to the attributes. An absent one is a zero vector."""
        dtype = self.attributes.weight.dtype
        memory = values.to(dtype)[..., None] * self.attributes.weight / 2
        summary = self.combine(torch.cat([lemmas.to(dtype), memory.sum(1)], dim=1))
        hints = self.hints(lemmas.to(dtype)).view(len(lemmas), SLOTS, -1)
        return Reading(summary, memory, torch.ones_like(values, dtype=torch.bool), hints)

    def forward(self, batch: Arrays, smoothing: float = 0.0) -> tuple[list[Tensor], Tensor]:
        """Each loss counts examples."""
        target, labelled, unlabelled = batch["target"], batch["labelled"], batch["unlabelled"]
        lemmas = self._infer(batch[self.variant["lemmaFrom"]])
        values, head = batch["attributes"].float(), self.classifier.attributes
        summaries = self.classifier.reader(target).summary
        attribute_loss = attribute_divergence = values.new_zeros(())
        if len(labelled):
            attribute_loss = head.loss(summaries[labelled], values[labelled])
        if len(unlabelled):
            sampled, attribute_divergence = head.sample(summaries[unlabelled], self.noise)
            values = values.index_copy(0, unlabelled, sampled)
        logits = self.writer(self._prepare(lemmas.draw(self.noise), values), target)
        words = word_losses(logits, target, smoothing).sum()
        return [words, lemmas.divergence().sum(), attribute_loss, attribute_divergence], words.new_full(
            (4,), len(target)
        )

    def measure(self, batch: Arrays) -> Tensor:
        return torch.stack(self(batch)[0][:3])

    def describe_dev(self, means: list[float]) -> dict[str, float]:
        """`devLoss` is that of what the model is scored on."""
        words, divergence, attributes = means
        loss = words if self.variant["lemmaFrom"] == "source" else attributes
        rest = {"devReconstructionLoss": words, "devDivergence": divergence, "devAttributeLoss": attributes}
        return {"devLoss": loss, **rest}

    def has_collapsed(self, measures: dict[str, float]) -> bool:
        return measures["devDivergence"] < LEAST_DIVERGENCE

    def inflect(self, words: Words, settings: DecodingSettings, on_step: Callable[[], None]) -> list[list[int]] | None:
        if self.variant["lemmaFrom"] != "source":
            return None
        batch = self.arrays(words)
        reading = self._prepare(self._infer(batch["source"]).mean, batch["attributes"].float())
        limits = 2 * (batch["source"] >= 0).sum(1) + 20
        return [found.pieces for found in beam_search(WriterDecoding(self.writer, reading), limits, settings, on_step)]

    def describe(self, words: Words) -> Tensor:
        return self.classifier.describe(words)

    def lemmas(self, words: Words) -> Tensor:
        return self._infer(self.arrays(words)["source"]).mean
