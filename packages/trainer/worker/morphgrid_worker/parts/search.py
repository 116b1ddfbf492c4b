"""Batched beam search, over pieces or over whole words."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from ..data import END, START
from ..job import DecodingSettings

# The log-probability of ending in mid-word, which only a sentence at its length limit may do.
FORCED_END = -1e4
SAMPLED_MOVES = 10
# Source pieces times beam size. A CPU is fastest while a batch's keys and values fit its cache.
BATCH_BUDGET = {"cpu": 12_000, "cuda": 250_000}


class Moves(NamedTuple):
    ending: Tensor
    """[hypotheses] The log-probability of ending here."""
    log_probs: Tensor
    """[hypotheses, at most the beam] Those of the likeliest ways to go on."""
    tokens: Tensor

    @staticmethod
    def best_of(log_probs: Tensor, beam: int) -> "Moves":
        """From [hypotheses, ids], which it overwrites."""
        ending = log_probs[:, END].clone()
        log_probs[:, START : END + 1] = -math.inf
        return Moves(ending, *log_probs.topk(min(beam, log_probs.shape[1]), sorted=False))


class Decoding(Protocol):
    """A model in the middle of its outputs. It starts with one hypothesis for each sentence."""

    def moves(self, tokens: Tensor, scores: Tensor, beam: int) -> Moves:
        """Reads each hypothesis's last token. `scores` is [sentences, hypotheses of each]."""

    def advance(self, hypotheses: Tensor, sentences: Tensor | None) -> None:
        """Goes on with these hypotheses and, if some have finished, only these sentences."""


class Sampling:
    """Makes a search with a beam of 1 draw from the likeliest moves, by adding Gumbel noise to them."""

    def __init__(self, decoding: Decoding, seed: int) -> None:
        self._decoding = decoding
        self._generator = torch.Generator().manual_seed(seed)

    def moves(self, tokens: Tensor, scores: Tensor, beam: int) -> Moves:
        ending, log_probs, pieces = self._decoding.moves(tokens, scores, SAMPLED_MOVES)
        both = torch.cat([ending[:, None], log_probs], dim=1)
        least = both.topk(min(SAMPLED_MOVES, both.shape[1])).values[:, -1:]
        noise = -torch.empty(both.shape).exponential_(generator=self._generator).log().to(both.device)
        both = (both + noise).masked_fill(both < least, -math.inf)
        return Moves(both[:, 0], both[:, 1:], pieces)

    def advance(self, hypotheses: Tensor, sentences: Tensor | None) -> None:
        self._decoding.advance(hypotheses, sentences)


@dataclass(frozen=True)
class Hypothesis:
    pieces: list[int]
    score: float
    """The log-probability, end symbol included, over the number of steps ** length_penalty."""


def beam_search(
    decoding: Decoding, limits: Tensor, settings: DecodingSettings, on_step: Callable[[], None]
) -> list[Hypothesis]:
    """A sentence is done once `beam` hypotheses have ended and no open one scores better so far, or at its limit."""
    count, device = len(limits), limits.device
    if settings.sample:
        decoding = Sampling(decoding, int(limits.sum()))

    # Of all sentences:
    best_scores = torch.full((count,), -math.inf, device=device)
    best_pieces = torch.full((count, int(limits.max())), END, device=device)
    # Of those still open:
    sentences = torch.arange(count, device=device)
    ended = torch.zeros_like(sentences)
    scores = torch.zeros(count, 1, device=device)  # [sentences, hypotheses]
    prefixes = torch.full((count, 1), START, device=device)  # [sentences * hypotheses, step]

    for step in range(1, best_pieces.shape[1] + 1):
        on_step()
        open_count, width = scores.shape
        ending, next_scores, next_pieces = decoding.moves(prefixes[:, -1], scores, settings.beam)
        first_rows = torch.arange(open_count, device=device) * width
        normaliser = step**settings.length_penalty

        at_limit = limits[sentences] <= step
        ending = ending.view(open_count, width)
        ending = scores + torch.where(at_limit[:, None], ending.clamp(min=FORCED_END), ending)
        continuing = (scores.view(-1, 1) + next_scores).view(open_count, -1)
        scores, chosen = continuing.topk(min(settings.beam, continuing.shape[1]))
        parents = first_rows[:, None] + chosen // next_scores.shape[1]
        pieces = next_pieces.view(open_count, -1).gather(1, chosen)

        # A hypothesis may end if doing so is among the `beam` best moves. None may be empty.
        threshold = torch.cat([scores, ending], dim=1).topk(scores.shape[1]).values[:, -1:]
        may_end = ((ending >= threshold) | at_limit[:, None]) & (ending > -math.inf) & (step > 1)
        ended += may_end.sum(1)
        ending_scores, enders = (ending.masked_fill(~may_end, -math.inf) / normaliser).max(1)
        better = ending_scores > best_scores[sentences]
        best_scores[sentences] = torch.maximum(ending_scores, best_scores[sentences])
        kept = best_pieces[sentences, : step - 1]
        best_pieces[sentences, : step - 1] = torch.where(better[:, None], prefixes[first_rows + enders, 1:], kept)

        done = at_limit | ((ended >= settings.beam) & (best_scores[sentences] >= scores[:, 0] / normaliser))
        remaining = (~done).nonzero()[:, 0]
        if len(remaining) == 0:
            break
        sentences, ended, scores = sentences[remaining], ended[remaining], scores[remaining]
        rows = parents[remaining].flatten()
        prefixes = torch.cat([prefixes[rows], pieces[remaining].view(-1, 1)], dim=1)
        decoding.advance(rows, remaining if len(remaining) < open_count else None)

    outputs: list[list[int]] = best_pieces.tolist()
    return [Hypothesis(row[: row.index(END)], score) for row, score in zip(outputs, best_scores.tolist(), strict=True)]
