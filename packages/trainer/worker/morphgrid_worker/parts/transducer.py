"""Reading and writing single words, a character at a time. Words stand in padded rows."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..data import IGNORED, MASKED, START, UNKNOWN
from .layers import Output, Symbols
from .lstm import BiLSTM
from .randomness import Dropout, Noise
from .search import Moves

CHARACTER_WIDTH = 64


@dataclass(frozen=True)
class Reading:
    """What a writer works from."""

    summary: Tensor
    """[words, width] Enters every step."""
    memory: Tensor
    """[words, length, width] Is attended to."""
    present: Tensor
    """[words, length]"""
    hints: Tensor | None = None
    """[words, steps, CHARACTER_WIDTH] Each enters one step alone. Steps past the last get none."""

    def advance(self, rows: Tensor) -> "Reading":
        """These rows, for the step after this one."""
        hints = None if self.hints is None else self.hints[rows, 1:]
        return Reading(self.summary[rows], self.memory[rows], self.present[rows], hints)


class Reader(nn.Module):
    def __init__(self, symbols: int, width: int, dropout: float) -> None:
        super().__init__()
        self.symbols = Symbols(symbols, CHARACTER_WIDTH)
        self.lstm = BiLSTM(CHARACTER_WIDTH, width // 2)
        self.dropout = Dropout(dropout)

    def forward(self, words: Tensor, nudges: Tensor | None = None) -> Reading:
        """`words` is [words, length], filled up with IGNORED.

        `nudges` is [words, length, symbols]. It is all zeros, and there to pass gradients back to a discrete choice.
        """
        present = words != IGNORED
        lengths = present.sum(1)
        inputs = self.symbols(words.clamp(min=UNKNOWN))
        if nudges is not None:
            inputs = inputs + nudges.to(inputs.dtype) @ self.symbols.weight
        rightward, leftward = self.lstm(self.dropout(inputs), lengths)
        last = rightward[torch.arange(len(words), device=words.device), lengths - 1]
        summary = self.dropout(torch.cat([last, leftward[:, 0]], dim=1))
        return Reading(summary, torch.cat([rightward, leftward], dim=2), present)


class Writer(nn.Module):
    """An LSTM with attention over a reading."""

    def __init__(self, symbols: int, width: int, dropout: float) -> None:
        super().__init__()
        self.symbols = Symbols(symbols, CHARACTER_WIDTH)
        self.start = nn.Linear(width, 2 * width + CHARACTER_WIDTH)
        self.lstm = nn.LSTM(2 * CHARACTER_WIDTH, width, batch_first=True)
        self.query = nn.Linear(width, width, bias=False)
        self.merge = nn.Linear(2 * width, width)
        self.output = Output(width, symbols)
        self.dropout = Dropout(dropout)

    def continue_from(
        self, reading: Reading, previous: Tensor, state: tuple[Tensor, Tensor] | None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """[words, length] -> [words, length, symbols] logits, and the LSTM's state."""
        width = self.lstm.hidden_size
        hidden, cell, steady = self.start(reading.summary).split([width, width, CHARACTER_WIDTH], dim=1)
        symbols = self.dropout(self.symbols(previous.clamp(min=UNKNOWN)))
        steady = steady[:, None].expand_as(symbols)
        if reading.hints is not None:
            steady = steady + functional.pad(reading.hints, (0, 0, 0, symbols.shape[1]))[:, : symbols.shape[1]]
        inputs = torch.cat([symbols, steady], dim=2)
        states, last = self.lstm(inputs, state or (hidden.tanh()[None], cell[None].contiguous()))
        affinities = (self.query(states) @ reading.memory.mT).masked_fill(~reading.present[:, None], MASKED)
        merged = self.merge(torch.cat([states, affinities.softmax(2) @ reading.memory], dim=2)).tanh()
        return self.output(self.dropout(merged)), last

    def forward(self, reading: Reading, words: Tensor) -> Tensor:
        """The logits at each symbol of these words."""
        return self.continue_from(reading, functional.pad(words[:, :-1], (1, 0), value=START), None)[0]

    @torch.no_grad()
    def write(self, reading: Reading, masks: Tensor, stops: Tensor, noise: Noise | None) -> tuple[Tensor, Tensor]:
        """Samples a word for each reading, or without noise takes the likeliest symbols. Also gives the noise.

        `masks` is [most steps, symbols], to add to the logits; `stops` says which symbols end a word.
        """
        count, device = len(reading.summary), masks.device
        words = torch.full((count, len(masks)), IGNORED, device=device)
        luck = torch.zeros(count, *masks.shape, device=device)
        rows, previous, state = torch.arange(count, device=device), words.new_full((count, 1), START), None
        for step, mask in enumerate(masks):
            logits, (hidden, cell) = self.continue_from(reading, previous, state)
            if noise is not None:
                luck[rows, step] = noise.gumbel(logits[:, 0])
            words[rows, step] = chosen = (logits[:, 0] + mask + luck[rows, step]).argmax(1)
            going = (~stops[chosen]).nonzero()[:, 0]
            if len(going) == 0:
                break
            rows, reading, previous = rows[going], reading.advance(going), chosen[going, None]
            state = hidden[:, going], cell[:, going]
        return words[:, : step + 1], luck[:, : step + 1]


def word_losses(logits: Tensor, words: Tensor, smoothing: float = 0.0) -> Tensor:
    """[words] Negative log-likelihoods."""
    losses = functional.cross_entropy(
        logits.flatten(0, 1), words.flatten(), ignore_index=IGNORED, reduction="none", label_smoothing=smoothing
    )
    return losses.view(words.shape).sum(1)


def all_right(logits: Tensor, words: Tensor) -> Tensor:
    """[words] Whether a greedy search would give each word."""
    return ((logits.argmax(2) == words) | (words == IGNORED)).all(1)


class WriterDecoding:
    """A writer in a beam search."""

    def __init__(self, writer: Writer, reading: Reading) -> None:
        self._writer, self._reading = writer, reading
        self._state: tuple[Tensor, Tensor] | None = None

    def moves(self, tokens: Tensor, scores: Tensor, beam: int) -> Moves:
        logits, self._state = self._writer.continue_from(self._reading, tokens[:, None], self._state)
        return Moves.best_of(logits[:, 0].log_softmax(1), beam)

    def advance(self, hypotheses: Tensor, sentences: Tensor | None) -> None:
        self._reading = self._reading.advance(hypotheses)
        self._state = self._state and (self._state[0][:, hypotheses], self._state[1][:, hypotheses])


def mask_of(allowed: Tensor) -> Tensor:
    return torch.zeros(allowed.shape, device=allowed.device).masked_fill(~allowed, MASKED)


def half_of(width: int) -> int:
    """Even, since a reader has two directions."""
    return 2 * -(-width // 4)
