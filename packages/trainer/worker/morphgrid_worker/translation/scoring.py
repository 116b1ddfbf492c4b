"""chrF and BLEU on dev, from the characters of each piece.

A text is a sentence's code points, with a space after every word. Words are the tokeniser's, so word n-grams differ
a little from those of the reported scores.
"""

import math
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..data import Ints, Ragged, offsets_of, scramble, spans

SPACE = 32
CHARACTER_ORDERS, BLEU_ORDERS = 6, 4
Hashes = NDArray[np.uint64]
# Of one order: the n-grams of the outputs, those of the references, and the matches.
Counts = tuple[int, int, int]


def spell_out(outputs: Ragged, pieces: Ragged) -> Ragged:
    characters = pieces.take(outputs.values)
    return Ragged(characters.values, characters.offsets[outputs.offsets])


def characters_of(texts: Ragged) -> tuple[Hashes, Ints]:
    """Every symbol, and the number of its sentence."""
    kept = texts.values != SPACE
    return texts.values[kept].astype(np.uint64), np.repeat(np.arange(len(texts)), texts.lengths)[kept]


def words_of(texts: Ragged) -> tuple[Hashes, Ints]:
    """A hash of every word, and the number of its sentence."""
    symbols, sentences = characters_of(texts)
    opens = np.append(True, texts.values == SPACE)
    opens[texts.offsets] = True
    starts = np.flatnonzero(opens[:-1][texts.values != SPACE])
    lengths = np.diff(np.append(starts, len(symbols)))
    places = spans(np.zeros_like(lengths), lengths).astype(np.uint64)
    totals = np.append(np.uint64(0), np.cumsum(scramble(symbols + (places << np.uint64(32))), dtype=np.uint64))
    return np.diff(totals[offsets_of(lengths)]), sentences[starts]


def ngrams(symbols: Hashes, sentences: Ints, orders: int) -> Iterator[tuple[Hashes, Ints]]:
    """For each order, a hash of every n-gram together with its sentence, and that sentence."""
    hashes = scramble(sentences.astype(np.uint64) + np.uint64(1))
    for order in range(orders):
        count = max(0, len(symbols) - order)
        hashes = scramble(hashes[:count] + symbols[order:])
        whole = sentences[:count] == sentences[order:]
        yield hashes[whole], sentences[:count][whole]


def count_matches(
    outputs: tuple[Hashes, Ints], references: tuple[Hashes, Ints], orders: int, chrf: bool
) -> list[Counts]:
    """For chrF, an output's n-grams count only if its reference is long enough to have any."""
    counts = []
    for (found, sentences), (wanted, having) in zip(ngrams(*outputs, orders), ngrams(*references, orders), strict=True):
        (ours, our_counts), (theirs, their_counts) = (np.unique(side, return_counts=True) for side in (found, wanted))
        _, here, there = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
        written = int(np.isin(sentences, having).sum()) if chrf else len(found)
        counts.append((written, len(wanted), int(np.minimum(our_counts[here], their_counts[there]).sum())))
    return counts


def chrf(counts: list[Counts], beta: float) -> float:
    shares = [(matches / found, matches / wanted) for found, wanted, matches in counts if found and wanted]
    precision, recall = np.mean(shares, axis=0).tolist() if shares else (0, 0)
    return 100 * (1 + beta**2) * precision * recall / (beta**2 * precision + recall) if recall else 0.0


def bleu(counts: list[Counts]) -> float:
    if counts[0][2] == 0 or counts[-1][0] == 0:
        return 0.0
    logarithm, smoothing = min(0, 1 - counts[0][1] / counts[0][0]), 1.0
    for found, _, matches in counts:
        smoothing /= 1 if matches else 2
        logarithm += math.log((matches or smoothing) / found) / len(counts)
    return 100 * math.exp(logarithm)


def score_texts(metric: str, outputs: Ragged, references: Ragged) -> float:
    """`metric` is bleu, bleu-characters, or chrF as the experiment file names it: chrf, chrf++, chrf3."""
    characters = characters_of(outputs), characters_of(references)
    if metric == "bleu-characters":
        return bleu(count_matches(*characters, BLEU_ORDERS, False))
    words = words_of(outputs), words_of(references)
    if metric == "bleu":
        return bleu(count_matches(*words, BLEU_ORDERS, False))
    counts = count_matches(*characters, CHARACTER_ORDERS, True) + count_matches(*words, metric.count("+"), True)
    return chrf(counts, float(re.sub(r"chrf|\+", "", metric) or 2))
