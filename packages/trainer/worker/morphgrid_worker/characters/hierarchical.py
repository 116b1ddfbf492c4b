"""A decoder that reads and attends once a word, and spells each word with a recurrent layer.

A word's last character has an id of its own, so no symbol is spent on the word's end. END is a word by itself.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..data import END, IGNORED, LONGEST_WORD, START, UNKNOWN, Ints, Ragged, load_array, offsets_of
from ..job import DecodingSettings
from ..packed import Arrays, Packed
from ..parts.search import Hypothesis, Moves, beam_search
from ..translation.attention import CrossAttention, View
from ..translation.corpus import UNIT_WEIGHT, Corpus, Pairs
from ..translation.packing import Layout
from ..translation.translator import Translator
from .columns import Columns, lay_in_columns
from .spelling import Composer, Speller
from .word_search import Alphabet, spell

SPECIAL_WORDS = [[UNKNOWN], [START], [END]]


def lay_both_ways(words: Ragged, few_shapes: bool = False) -> dict[str, Ints]:
    return lay_in_columns("rightward", words, few_shapes) | lay_in_columns("leftward", words, few_shapes, True)


class Hierarchical(Translator):
    unfinished: Tensor
    longest_word: Tensor
    word_length: Tensor
    """The mean, in the training text."""

    def add_parts(self, variant: dict[str, Any]) -> None:
        width, symbols = self.settings.width, self.vocabulary.target_size
        self.capturable = False
        self.composer = Composer(width)
        self.attention = CrossAttention(width, self.settings.heads)
        self.merge = nn.Linear(2 * width, width)
        self.speller = Speller(width, variant.get("spellingWidth", 3 * width // 2), symbols, self.dropout)
        self.register_buffer("unfinished", torch.zeros(symbols, dtype=torch.bool))
        self.register_buffer("longest_word", torch.tensor(LONGEST_WORD))
        self.register_buffer("word_length", torch.tensor(1.0))

    def study(self, data: Path, train: Corpus) -> None:
        self.unfinished[load_array(data, "target.unfinished").tolist()] = True
        lengths = train.target.word_lengths()
        self.longest_word.fill_(min(LONGEST_WORD, int(lengths.max())))
        self.word_length.fill_(float(lengths.mean()))

    @property
    def alphabet(self) -> Alphabet:
        vectors = self.embeddings[: self.vocabulary.target_size] * math.sqrt(self.settings.width)
        return Alphabet(vectors, self.unfinished, int(self.longest_word))

    def split_words(self, sentences: Ragged) -> tuple[Ragged, Ragged]:
        """The distinct words, and the sentences as numbers of those."""
        ends = ~self.unfinished.cpu().numpy()[sentences.values]
        ends[sentences.offsets[1:][sentences.lengths > 0] - 1] = True
        running = Ragged(sentences.values, np.concatenate([[0], np.flatnonzero(ends) + 1]))
        numbers = {tuple(word): number for number, word in enumerate(SPECIAL_WORDS)}
        words = np.array([numbers.setdefault(tuple(word), len(numbers)) for word in running.lists()], np.int64)
        return Ragged.of(list(numbers)), Ragged(words, offsets_of(ends.astype(np.int64))[sentences.offsets])

    def pack(self, examples: Pairs, few_shapes: bool, on_gpu: bool) -> Packed:
        words, sentences = self.split_words(examples.target)
        arrays = self.arrange(replace(examples, target=sentences), few_shapes, on_gpu)
        following = words.take(arrays["labels0"][: len(sentences.values) + len(sentences)])
        return Packed.of(arrays | lay_both_ways(words, few_shapes) | lay_in_columns("spelt", following, few_shapes))

    def compose(self, batch: Arrays) -> Tensor:
        """[words, width] On the scale of embeddings."""
        words = self.composer(self.alphabet.vectors, Columns.of(batch, "rightward"), Columns.of(batch, "leftward"))
        return words / math.sqrt(self.settings.width)

    def plan_words(self, states: Tensor) -> Tensor:
        """From the decoder's states to the vectors that query the source."""
        return states

    def read(self, batch: Arrays) -> tuple[Tensor, Callable[[Tensor], Tensor]]:
        """The decoder's state before each word, and a function from plans to the vectors that are spelt."""
        source, target = Layout.of(batch, "source"), Layout.of(batch, "target0")
        memory = self.encode(source)
        inputs = self.place(self.word_dropout(self.compose(batch).index_select(0, target.tokens)), target.positions)
        states = self.decoder_norm(self.decoder(inputs, target, memory, source, self.dropout))
        view = View.of(target, source, states)
        return states, lambda plans: self.join(self.attention(plans, memory, view), plans)

    def join(self, context: Tensor, plans: Tensor) -> Tensor:
        return self.dropout(self.merge(torch.cat([context, plans], dim=1)).tanh())

    def spelling_loss(self, batch: Arrays, words: Tensor, smoothing: float) -> tuple[Tensor, Tensor]:
        """The summed negative log-likelihood, with the gradient of the smoothed loss; and the number of symbols."""
        columns = Columns.of(batch, "spelt")
        log_probs = self.speller(self.alphabet.vectors, words, columns).log_softmax(1)
        real = columns.symbols != IGNORED
        weights = batch["weights0"][columns.order[columns.rows]] * real / UNIT_WEIGHT
        plain = functional.nll_loss(log_probs, columns.symbols, ignore_index=IGNORED, reduction="none") @ weights
        smoothed = plain.lerp(-log_probs.mean(1) @ weights, smoothing)
        return smoothed + (plain - smoothed).detach(), real.sum().float()

    def forward(self, batch: Arrays, smoothing: float = 0.0) -> tuple[list[Tensor], Tensor]:
        states, attend = self.read(batch)
        loss, symbols = self.spelling_loss(batch, attend(states), smoothing)
        return [loss], symbols[None]

    def measure(self, batch: Arrays) -> Tensor:
        return torch.stack(self(batch)[0])

    @torch.inference_mode()
    def search(
        self,
        sources: Ragged,
        settings: DecodingSettings,
        length_ratio: float,
        on_step: Callable[[], None] = lambda: None,
    ) -> list[Hypothesis]:
        limits = self.limits(sources, length_ratio / float(self.word_length))
        decoding = WordDecoding(self, sources, int(limits.max()), settings.beam)
        found = beam_search(decoding, limits, settings, on_step)
        return [
            Hypothesis([symbol for word in each.pieces for symbol in decoding.words[word]], each.score)
            for each in found
        ]


class WordDecoding:
    """The outer level of the search, whose tokens number the words that the inner level has proposed."""

    def __init__(self, model: Hierarchical, sources: Ragged, steps: int, beam: int) -> None:
        memory, places, mask = model.read_sources(sources)
        self.words = list(SPECIAL_WORDS)
        self._model, self._alphabet = model, model.alphabet
        self._state = model.decoder.start(memory, places, mask)
        self._state.reserve(steps, beam * len(sources))
        self._memory = model.attention.key_value(memory)[places]
        self._steps = 0

    def moves(self, tokens: Tensor, scores: Tensor, beam: int) -> Moves:
        model, device = self._model, tokens.device
        previous = Ragged.of([self.words[token] for token in tokens.tolist()])
        composed = model.compose(Packed.of(lay_both_ways(previous)).to(device).unpack())
        inputs = model.place(composed, tokens.new_full((1,), self._steps))
        plans = model.plan_words(model.decoder_norm(model.decoder.step(inputs, self._state)))
        words = model.join(model.attention.step(plans, self._memory, self._state.mask), plans)
        spellings = spell(model.speller, self._alphabet, words, scores, beam)

        possible = spellings.log_probs > -math.inf
        numbers = torch.full_like(possible, UNKNOWN, dtype=torch.long)
        numbers[possible] = len(self.words) + torch.arange(int(possible.sum()), device=device)
        self.words += [
            [symbol for symbol in word if symbol != IGNORED] for word in spellings.symbols[possible].tolist()
        ]
        return Moves(spellings.ending, spellings.log_probs, numbers)

    def advance(self, hypotheses: Tensor, sentences: Tensor | None) -> None:
        self._steps += 1
        self._state.advance(hypotheses, sentences)
        if sentences is not None:
            self._memory = self._memory[sentences]
