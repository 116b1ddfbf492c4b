"""A translator into tags and lemmas, with an inflector that turns those into forms and a posterior that undoes it.

An analysis is a tag and then a lemma's characters. A word's last character has an id of its own.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..data import END, IGNORED, LONGEST_WORD, Ints, Ragged, luck_of, offsets_of, spans
from ..job import DecodingSettings
from ..packed import Arrays, Packed
from ..parts.lstm import BiLSTM
from ..parts.randomness import Noise
from ..parts.search import Hypothesis
from ..parts.transducer import Reader, Reading, Writer, all_right, half_of, mask_of, word_losses
from ..training.balance import Balance, Ramp
from ..translation.corpus import Corpus, Pairs
from ..translation.packing import Layout
from ..translation.translator import Translator
from .corpus import InflectedCorpus, InflectedPairs

# Unlabelled sentences count from this epoch on, and in full from the second.
RAMP = 1, 5
# In nats a word.
LEAST_DIVERGENCE = 0.1


@dataclass(frozen=True)
class Sentences:
    """Part of a batch. Words stand in padded rows."""

    sources: Ragged
    word_counts: Ints
    forms: Tensor
    analyses: Tensor


def unpad(rows: Tensor) -> Ragged:
    values = rows.cpu().numpy()
    return Ragged(values[values != IGNORED], offsets_of((values != IGNORED).sum(1)))


def shorten(words: Ragged) -> Ragged:
    """A long word keeps its start and its last symbol, since every word of a batch is padded to the longest."""
    lengths = np.minimum(words.lengths, LONGEST_WORD)
    places, offsets = spans(words.offsets[:-1], lengths), offsets_of(lengths)
    places[offsets[1:] - 1] = words.offsets[1:] - 1
    return Ragged(words.values[places], offsets)


class Inflecting(Translator):
    """Subclasses say how to learn from sentences whose analyses are withheld."""

    corpus_type = InflectedCorpus
    scored_side = "forms"
    longest_word: Tensor

    def add_parts(self, variant: dict[str, Any]) -> None:
        width, symbols = variant.get("wordWidth", half_of(self.settings.width)), self.plan.end
        self.capturable = False
        self.losses = ["", "Tag", "Inflection", "Annotation", "Unlabelled"]
        self.labelled_share: float = variant["labelled"]
        self.analysis_reader, self.form_writer = Reader(symbols, width, 0), Writer(symbols, width, 0)
        self.form_reader, self.analysis_writer = Reader(symbols, width, 0), Writer(symbols, width, 0)
        self.context = BiLSTM(width, width)
        self.noise = Noise()
        self.register_buffer("longest_word", torch.tensor(LONGEST_WORD))

    def study(self, data: Path, train: Corpus) -> None:
        super().study(data, train)
        assert isinstance(train, InflectedCorpus)
        longest = max(side.word_lengths().max() for side in (train.target, train.forms))
        self.longest_word.fill_(min(LONGEST_WORD, int(longest)))

    def balance(self, tag_weight: float | str) -> Balance:
        return Ramp([1] * len(self.losses), [name == "Unlabelled" for name in self.losses], *RAMP)

    def pack(self, examples: InflectedPairs, few_shapes: bool, on_gpu: bool) -> Packed:
        """Samples must be laid out afresh, so the layout is left to `forward`. On dev, all is labelled."""
        withheld = luck_of(examples.numbers, np.uint64(1)) % 10_000 >= 10_000 * self.labelled_share
        withheld &= self.training
        arrays: dict[str, np.ndarray] = {}
        for name, chosen in (("labelled", ~withheld), ("unlabelled", withheld)):
            part = examples.take(np.flatnonzero(chosen))
            analyses = self.split_analyses(part.target.values if name == "labelled" else part.target.values[:0])
            arrays |= {
                f"{name}.sources": part.source.padded(IGNORED),
                f"{name}.word_counts": part.word_counts,
                f"{name}.forms": shorten(part.forms).padded(IGNORED),
                f"{name}.analyses": shorten(analyses).padded(IGNORED),
            }
        return Packed.of(arrays)

    def split_analyses(self, ids: Ints) -> Ragged:
        return Ragged(ids, np.append(np.flatnonzero(ids >= self.plan.first), len(ids)))

    def part_of(self, batch: Arrays, name: str) -> Sentences:
        counts = batch[f"{name}.word_counts"].cpu().numpy()
        return Sentences(unpad(batch[f"{name}.sources"]), counts, batch[f"{name}.forms"], batch[f"{name}.analyses"])

    def lay_out(self, sentences: Sentences) -> Arrays:
        """The batch for the translator alone."""
        words, device = unpad(sentences.analyses), sentences.analyses.device
        pairs = Pairs(sentences.sources, Ragged(words.values, words.offsets[offsets_of(sentences.word_counts)]))
        return Packed.of(self.arrange(pairs, False, device.type == "cuda")).to(device).unpack()

    def prior_losses(self, sentences: Sentences, smoothing: float) -> list[Tensor]:
        """Of the lemmas, and of the tags."""
        batch = self.lay_out(sentences)
        return self._score(batch, self._final_states(batch), smoothing)

    def prior_log_probs(self, sentences: Sentences, nudges: Tensor) -> tuple[Tensor, Tensor]:
        """[symbols, ids] before each symbol of the analyses, and [sentences] of each sentence's end."""
        batch = self.lay_out(sentences)
        source, target = Layout.of(batch, "source"), Layout.of(batch, "target0")
        classes = self.embeddings[: self.plan.end]
        after_symbol = target.positions > 0
        shifts = nudges[sentences.analyses != IGNORED].to(classes.dtype) @ classes
        words = self.embeddings[target.tokens].index_add(0, after_symbol.nonzero()[:, 0], shifts)
        inputs = self.place(self.word_dropout(words), target.positions)
        states = self.decoder(inputs, target, self.encode(source), source, self.dropout)
        log_probs = torch.log_softmax(self.decoder_norm(states) @ classes.T, dim=1, dtype=torch.float32)
        before_symbol = after_symbol.roll(-1)
        return log_probs[before_symbol], log_probs[~before_symbol, END]

    def masks(self, tagged: bool) -> tuple[Tensor, Tensor]:
        """What a writer may write at each step, and the symbols that end its word."""
        ids = torch.arange(self.plan.end, device=self.expected.device)
        characters = (ids > END) & (ids < self.plan.first)
        stops = characters & (self.expected != 0)
        steps = [*[~characters & (ids > END)] * tagged, *[characters] * (int(self.longest_word) - 1), stops]
        return mask_of(torch.stack(steps)), stops

    def read_forms(self, sentences: Sentences) -> Reading:
        """Each form, with its sentence in the summary."""
        reading = self.form_reader(sentences.forms)
        counts = torch.as_tensor(sentences.word_counts, device=sentences.forms.device).long()
        present = torch.arange(int(counts.max()), device=counts.device) < counts[:, None]
        rows = reading.summary.new_zeros(*present.shape, reading.summary.shape[1])
        rightward, leftward = self.context(rows.masked_scatter(present[..., None], reading.summary), counts)
        return replace(reading, summary=reading.summary + (rightward + leftward)[present])

    def annotation_loss(self, sentences: Sentences) -> Tensor:
        logits = self.analysis_writer(self.read_forms(sentences), sentences.analyses)
        return word_losses(logits, sentences.analyses).sum()

    def inflection_logits(self, sentences: Sentences, nudges: Tensor | None = None) -> Tensor:
        return self.form_writer(self.analysis_reader(sentences.analyses, nudges), sentences.forms)

    def inflection_loss(self, sentences: Sentences, nudges: Tensor | None = None) -> Tensor:
        return word_losses(self.inflection_logits(sentences, nudges), sentences.forms).sum()

    @torch.no_grad()
    def inflect(self, analyses: Tensor, noise: Noise | None) -> Tensor:
        return self.form_writer.write(self.analysis_reader(analyses), *self.masks(False), noise)[0]

    @torch.no_grad()
    def annotate(self, sentences: Sentences, noise: Noise | None) -> Sentences:
        analyses, _ = self.analysis_writer.write(self.read_forms(sentences), *self.masks(True), noise)
        return replace(sentences, analyses=analyses)

    def unlabelled_loss(self, sentences: Sentences, smoothing: float) -> Tensor:
        raise NotImplementedError

    def forward(self, batch: Arrays, smoothing: float = 0.0) -> tuple[list[Tensor], Tensor]:
        """Each loss counts words."""
        labelled, unlabelled = self.part_of(batch, "labelled"), self.part_of(batch, "unlabelled")
        losses = [self.embeddings.new_zeros((), dtype=torch.float32)] * len(self.losses)
        if len(labelled.forms):
            words = [self.inflection_loss(labelled), self.annotation_loss(labelled)]
            losses[:-1] = [*self.prior_losses(labelled, smoothing), *words]
        if len(unlabelled.forms):
            losses[-1] = self.unlabelled_loss(unlabelled, smoothing)
        counts = [*[len(labelled.forms)] * (len(losses) - 1), len(unlabelled.forms)]
        return losses, losses[0].new_tensor(counts)

    def measure(self, batch: Arrays) -> Tensor:
        """The divergence is an estimate, at the posterior's likeliest analyses."""
        gold = self.part_of(batch, "labelled")
        guessed = self.annotate(gold, None)
        rebuilt = self.inflection_logits(guessed)
        lemma_loss, tag_loss = self.prior_losses(gold, 0.0)
        sums = [
            lemma_loss + self.inflection_loss(gold),
            tag_loss,
            torch.stack(self.prior_losses(guessed, 0.0)).sum() - self.annotation_loss(guessed),
            word_losses(rebuilt, gold.forms).sum(),
            all_right(rebuilt, gold.forms).sum().float(),
        ]
        return torch.stack(sums)

    def describe_dev(self, means: list[float]) -> dict[str, float]:
        names = ["devLoss", "devTagLoss", "devDivergence", "devReconstructionLoss", "devReconstructionAccuracy"]
        return dict(zip(names, means, strict=True))

    def has_collapsed(self, measures: dict[str, float]) -> bool:
        return measures["devDivergence"] < LEAST_DIVERGENCE

    def whole_analyses(self, sentences: list[list[int]]) -> tuple[Tensor, Ints]:
        """The words of a translator's outputs, less any tag that was left without a lemma, and their counts."""
        first = self.plan.first
        whole = Ragged.of([ids[:-1] if ids and ids[-1] >= first else ids for ids in sentences])
        counts = np.diff(offsets_of((whole.values >= first).astype(np.int64))[whole.offsets])
        return torch.as_tensor(self.split_analyses(whole.values).padded(IGNORED), device=self.expected.device), counts

    @torch.inference_mode()
    def search(
        self,
        sources: Ragged,
        settings: DecodingSettings,
        length_ratio: float,
        on_step: Callable[[], None] = lambda: None,
    ) -> list[Hypothesis]:
        """Gives the forms, END, and the analyses."""
        found = super().search(sources, settings, length_ratio, on_step)
        analyses, counts = self.whole_analyses([each.pieces for each in found])
        words = unpad(self.inflect(analyses, None) if len(analyses) else analyses)
        forms = Ragged(words.values, words.offsets[offsets_of(counts)]).lists()
        return [Hypothesis([*own, END, *each.pieces], each.score) for own, each in zip(forms, found, strict=True)]
