"""The latent morphology model: between the decoder and the speller, a word is a lemma vector and a few switches."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn

from ..data import END, IGNORED, Ragged
from ..errors import JobError
from ..packed import Arrays
from ..parts.gaussian import Gaussian
from ..parts.hardkuma import HardKuma
from ..parts.randomness import Noise
from ..training.balance import Balance, Ramp
from ..translation.corpus import Pairs
from ..translation.translator import Translator
from .hierarchical import Hierarchical
from .word_search import spell

# A feature that varies less over the words of the dev set tells nothing about them.
LEAST_VARIANCE = 0.01
SENTENCES_AT_ONCE = 32
# The cost of fractional features rises between these epochs. Any sooner, it freezes them unused.
RAMP = 4, 12


def predictor(inputs: int, width: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, width), nn.Tanh(), nn.Linear(width, outputs))


class LatentMorphology(Hierarchical):
    def add_parts(self, variant: dict[str, Any]) -> None:
        super().add_parts(variant)
        width, lemma_width, self.feature_count = self.settings.width, variant["lemmaWidth"], variant["features"]
        self.losses = ["", "Fraction"]
        self.discreteness: float = variant["discreteness"]
        self.lemma = predictor(width, width, 2 * lemma_width)
        self.features = predictor(width + lemma_width, width, 2 * self.feature_count)
        self.combine = nn.Linear(lemma_width + self.feature_count, width)
        self.noise = Noise()

    def balance(self, tag_weight: float | str) -> Balance:
        return Ramp([1, self.discreteness], [False, True], *RAMP)

    def draw(self, states: Tensor) -> tuple[Tensor, Tensor, HardKuma]:
        """Each word's lemma and features: samples in training, and otherwise the likeliest."""
        lemmas = Gaussian.of(self.lemma(states)).draw(self.noise).to(states.dtype)
        features = HardKuma.of(self.features(torch.cat([states, lemmas], dim=1)).view(len(states), -1, 2))
        values = features.sample(self.noise) if self.training else features.likeliest()
        return lemmas, values.to(states.dtype), features

    def plan_from(self, lemmas: Tensor, values: Tensor) -> Tensor:
        return self.combine(torch.cat([lemmas, values], dim=1))

    def plan_words(self, states: Tensor) -> Tensor:
        return self.plan_from(*self.draw(states)[:2])

    def forward(self, batch: Arrays, smoothing: float = 0.0) -> tuple[list[Tensor], Tensor]:
        """The second loss is the expected number of features that are neither 0 nor 1."""
        states, attend = self.read(batch)
        lemmas, values, features = self.draw(states)
        loss, symbols = self.spelling_loss(batch, attend(self.plan_from(lemmas, values)), smoothing)
        real = (batch["labels0"] != IGNORED).float()
        return [loss, features.between.sum(1) @ real], torch.stack([symbols, real.sum()])

    def measure(self, batch: Arrays) -> Tensor:
        """The loss, the features between 0 and 1, and each feature's sum and sum of squares."""
        states, attend = self.read(batch)
        lemmas, values, features = self.draw(states)
        loss, _ = self.spelling_loss(batch, attend(self.plan_from(lemmas, values)), 0.0)
        words = ((batch["labels0"] != IGNORED) & (batch["labels0"] != END)).float()
        moments = [words @ values.float() ** power for power in (1, 2)]
        return torch.cat([torch.stack([loss, features.between.mean(1) @ words]), *moments])

    def describe_dev(self, means: list[float]) -> dict[str, float]:
        loss, fractional, *moments = means
        pairs = zip(moments[: self.feature_count], moments[self.feature_count :], strict=True)
        active = sum(square - mean**2 > LEAST_VARIANCE for mean, square in pairs)
        return {"devLoss": loss, "devFractionalFeatures": fractional, "devActiveFeatures": active}

    def has_collapsed(self, measures: dict[str, float]) -> bool:
        return measures["devActiveFeatures"] == 0

    @torch.inference_mode()
    def switch_features(self, pairs: Pairs) -> list[list[list[int]]]:
        """For each target word, what is spelt with its own features, and then with each of them switched."""
        batch = self.pack(pairs, False, False).to(self.embeddings.device).unpack()
        states, attend = self.read(batch)
        lemmas, values, _ = self.draw(states)
        words = batch["labels0"] != END
        variants = []
        for feature in range(-1, self.feature_count):
            switched = values.clone()
            if feature >= 0:
                switched[:, feature] = values[:, feature] < 0.5
            vectors = attend(self.plan_from(lemmas, switched))[words]
            spelt = spell(self.speller, self.alphabet, vectors, vectors.new_zeros(len(vectors), 1), 1).symbols
            variants.append([[symbol for symbol in word if symbol != IGNORED] for word in spelt[:, 0].tolist()])
        return [list(forms) for forms in zip(*variants, strict=True)]


def list_variants(model: Translator, sources: Ragged, outputs: list[list[int]]) -> Iterator[list[int]]:
    """For each output word, the forms of `switch_features`, with END after each."""
    if not isinstance(model, LatentMorphology):
        raise JobError("only a latent morphology model has features to switch")
    pairs = Pairs(sources, Ragged.of(outputs)).take(sources.lengths.nonzero()[0])
    for part in pairs.split(len(pairs) // SENTENCES_AT_ONCE + 1) if len(pairs) else []:
        for forms in model.switch_features(part):
            yield [symbol for form in forms for symbol in (*form, END)]
