"""The inner level of a hierarchical search: for each hypothesis, a beam over the characters of its next word."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from ..data import END, IGNORED, START
from .spelling import Speller


@dataclass(frozen=True)
class Alphabet:
    vectors: Tensor
    """[symbols, width]"""
    unfinished: Tensor
    """[symbols] Whether another character of the same word must follow."""
    longest_word: int


@dataclass(frozen=True)
class Spellings:
    ending: Tensor
    """[words] The log-probability that the sentence ends in place of this word."""
    log_probs: Tensor
    """[words, beam]"""
    symbols: Tensor
    """[words, beam, length] Filled up with IGNORED."""


def spell(speller: Speller, alphabet: Alphabet, words: Tensor, scores: Tensor, beam: int) -> Spellings:
    """`words` is [sentences * hypotheses, width], and `scores` [sentences, hypotheses].

    Only a sentence's `beam` best words go on, so a spelling that has fallen behind so many finished ones is dropped.
    """
    count, device = len(words), words.device
    table = speller.gru.inputs(alphabet.vectors)
    states, steady = speller.begin(words)
    first_rows = torch.arange(count, device=device)[:, None]
    log_probs = torch.zeros(count, 1, device=device)  # [words, spellings]
    spelt = torch.full((count, 1), START, device=device)  # [words * spellings, 1 + length]
    live = torch.ones(count, dtype=torch.bool, device=device)
    for length in range(1, alphabet.longest_word + 1):
        width, rows = log_probs.shape[1], live.nonzero()[:, 0]
        states[rows] = speller.gru.step(table[spelt[rows, -1]] + steady[rows // width], states[rows])
        following = speller.output(states[rows]).log_softmax(1)
        if length == 1:
            ending = following[:, END].clone()
        following[:, START : END + 1] = -math.inf
        if length == alphabet.longest_word:
            following[:, alphabet.unfinished] = -math.inf
        best = following.topk(min(beam, following.shape[1]))

        # A finished spelling has one way on, which costs nothing and adds nothing.
        gains = best.values.new_full((len(live), best.values.shape[1]), -math.inf)
        gains[:, 0] = 0
        symbols = torch.full_like(gains, IGNORED, dtype=torch.long)
        gains[rows], symbols[rows] = best.values, best.indices
        candidates = (log_probs.view(-1, 1) + gains).view(count, -1)
        log_probs, chosen = candidates.topk(min(beam, candidates.shape[1]))
        parents = (first_rows * width + chosen // gains.shape[1]).flatten()
        last = symbols.view(count, -1).gather(1, chosen)
        spelt, states = torch.cat([spelt[parents], last.view(-1, 1)], dim=1), states[parents]

        unfinished = (last != IGNORED) & alphabet.unfinished[last]
        totals = scores.view(-1, 1) + log_probs
        finished = totals.masked_fill(unfinished, -math.inf).view(len(scores), -1)
        bar = finished.topk(min(beam, finished.shape[1])).values[:, -1].repeat_interleave(scores.shape[1])
        hopeless = unfinished & (totals <= bar[:, None])
        log_probs = log_probs.masked_fill(hopeless, -math.inf)
        live = (unfinished & ~hopeless).flatten()
        if not live.any():
            break
    return Spellings(ending, log_probs, spelt[:, 1:].view(*log_probs.shape, -1))
