"""Translates files of piece ids, one sentence a line."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

from ..characters.latent import list_variants
from ..data import Ragged
from ..device import describe_platform
from ..errors import JobError
from ..id_files import read_ids, write_ids
from ..job import DecodingSettings, Job, parse_settings
from ..search import BATCH_BUDGET
from .task import load_translator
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


def translate(job: Job, spec: dict[str, Any], device: torch.device) -> dict[str, Any]:
    """Searches in fp32 on every device, so that a model translates alike wherever it goes."""
    model, length_ratio = load_translator(job.folder / spec["model"])
    sources = read_ids(job.folder / "input.ids")
    platform = describe_platform(device, torch.float32)
    job.emit("started", **platform)
    started = time.monotonic()
    settings = parse_settings(DecodingSettings, spec["decoding"])
    outputs = translate_all(model.to(device), sources, settings, length_ratio, partial(job.proceed, total=len(sources)))
    if spec.get("switchFeatures"):
        write_ids(job.folder / "variants.ids", list_variants(model, sources, outputs))
    write_ids(job.folder / "output.ids", outputs)
    return {**platform, "sentences": len(sources), "seconds": round(time.monotonic() - started, 2)}
