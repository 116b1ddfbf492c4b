"""Which sentences make up each update. It depends on word counts and the seed, never on pieces."""

import math

import numpy as np

from ..data import Ints
from ..task import Dataset, Examples


def cut_batches(corpus: Dataset, order: Ints, batch_words: int) -> list[Ints]:
    """Sorts sentences by length, leaving ties in `order`, and cuts them into batches of equal weight."""
    words = corpus.sizes
    order = order[np.argsort(words[order], kind="stable")]
    totals = np.cumsum(words[order], dtype=np.int64)
    count = math.ceil(totals[-1] / batch_words)
    batch_of = (totals - 1) * count // totals[-1]
    return np.split(order, np.flatnonzero(np.diff(batch_of)) + 1)


class BatchStream:
    """Gives the batches of any update, so that resuming needs only the update's number."""

    def __init__(self, corpus: Dataset, batch_words: int, accumulate: int, seed: int) -> None:
        self._corpus = corpus
        self._batch_words = batch_words
        self._accumulate = accumulate
        self._seed = seed
        self._start_epoch(0)
        self.updates_per_epoch = math.ceil(len(self._batches) / accumulate)

    def _start_epoch(self, epoch: int) -> None:
        random = np.random.default_rng([self._seed, epoch])
        batches = cut_batches(self._corpus, random.permutation(len(self._corpus.sizes)), self._batch_words)
        self._epoch = epoch
        self._batches = [batches[i] for i in random.permutation(len(batches))]
        self._salts = random.integers(2**64, size=2, dtype=np.uint64)

    def sentences(self, update: int) -> list[Ints]:
        """The sentences of each batch of an update, counted from 0."""
        epoch, index = divmod(update, self.updates_per_epoch)
        if epoch != self._epoch:
            self._start_epoch(epoch)
        return self._batches[index * self._accumulate : (index + 1) * self._accumulate]

    def batches(self, update: int) -> list[Examples]:
        return [self._corpus.take(indices, self._salts) for indices in self.sentences(update)]
