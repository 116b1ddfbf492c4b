"""Batched beam search with cached keys and values."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from ..data import END, START, Ragged
from ..job import DecodingSettings
from .corpus import Pairs
from .packing import Layout
from .translator import Translator

# The log-probability of ending in mid-word, which only a sentence at its length limit may do.
FORCED_END = -1e4


@dataclass(frozen=True)
class Hypothesis:
    pieces: list[int]
    score: float
    """The log-probability, end symbol included, over length ** length_penalty."""


@torch.inference_mode()
def beam_search(
    model: Translator,
    sources: Ragged,
    settings: DecodingSettings,
    length_ratio: float,
    on_step: Callable[[], None] = lambda: None,
) -> list[Hypothesis]:
    """A sentence is done once `beam` hypotheses have ended and no open one scores better so far."""
    device = model.embeddings.device
    count = len(sources)
    nothing = Ragged(sources.values[:0], np.zeros(count + 1, np.int64))
    lengths = torch.as_tensor(sources.lengths + 1, dtype=torch.long, device=device)
    on_gpu = device.type == "cuda"
    packed = model.pack(Pairs(sources, nothing), on_gpu, False)
    state = model.start_decoding(Layout.of(packed.to(device).unpack(), "source"), lengths)
    limits = (2 * length_ratio * lengths + 10).long()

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
        log_probs = model.step(prefixes[:, -1], state)
        first_rows = torch.arange(open_count, device=device) * width
        normaliser = step**settings.length_penalty

        at_limit = limits[sentences] <= step
        ending = log_probs[:, END].view(open_count, width)
        ending = scores + torch.where(at_limit[:, None], ending.clamp(min=FORCED_END), ending)
        log_probs[:, START : END + 1] = -math.inf
        next_scores, next_pieces = log_probs.topk(min(settings.beam, log_probs.shape[1]), sorted=False)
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
        state.advance(rows, remaining if len(remaining) < open_count else None)

    outputs: list[list[int]] = best_pieces.tolist()
    return [Hypothesis(row[: row.index(END)], score) for row, score in zip(outputs, best_scores.tolist(), strict=True)]
