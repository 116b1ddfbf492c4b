"""Translates any number of sentences, in batches that fit the device."""

from collections.abc import Callable

import numpy as np
import torch

from ..data import Ragged
from ..errors import JobError
from ..job import DecodingSettings
from ..parts.search import BATCH_BUDGET
from .translator import Translator

# A batch is cut down until its search reserves no more than this, so that four fit on a small card.
SEARCH_BYTES = 2e9


def translate_all(
    model: Translator,
    sources: Ragged,
    settings: DecodingSettings,
    length_ratio: float,
    report: Callable[[int], None] = lambda done: None,
) -> list[list[int]]:
    """Batches sentences of like length. An empty one stays empty."""
    lengths = sources.lengths
    waiting = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    outputs: list[list[int]] = [[] for _ in range(len(sources))]
    budget = BATCH_BUDGET[model.embeddings.device.type]
    share = 1.0
    done = 0

    def on_step() -> None:
        report(done)

    while done < len(waiting):
        longest = int(lengths[waiting[done]])
        fitting = min(budget / (longest + 1), SEARCH_BYTES / model.search_bytes(longest, length_ratio))
        batch = waiting[done : done + max(1, int(share * fitting / settings.beam))]
        try:
            hypotheses = model.search(sources.take(batch), settings, length_ratio, on_step)
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise JobError("out of memory even for one sentence at a time; use a smaller beam") from None
            share /= 2
            continue
        for index, hypothesis in zip(batch.tolist(), hypotheses, strict=True):
            outputs[index] = hypothesis.pieces
        done += len(batch)
    return outputs
