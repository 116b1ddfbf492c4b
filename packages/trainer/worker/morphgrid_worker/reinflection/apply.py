"""Uses a model of single words on encoded examples."""

import json
from functools import partial
from typing import Any

import numpy as np
import torch

from ..device import describe_platform
from ..job import DecodingSettings, Job, parse_settings
from ..parts.search import BATCH_BUDGET
from ..tensor_files import write_atomically
from ..training.batches import cut_batches
from .examples import WordSet
from .projection import project
from .task import load_word_model


@torch.inference_mode()
def inflect(job: Job, spec: dict[str, Any], device: torch.device) -> dict[str, Any]:
    """Writes `output.json`, with one item for each example under each name that the job `wants`.

    `forms` are ids, `attributes` the values above 0.005 by number, and `places` a plane's view of the lemma vectors.
    """
    model = load_word_model(job.folder / spec["model"]).to(device)
    examples = WordSet(job.folder, "input")
    settings = parse_settings(DecodingSettings, spec["decoding"])
    platform = describe_platform(device, torch.float32)
    job.emit("started", **platform)
    count = len(examples.sizes)
    output: dict[str, list[Any]] = {name: [None] * count for name in spec["wants"]}
    batches = cut_batches(examples, np.arange(count), BATCH_BUDGET[device.type] // settings.beam)
    for done, indices in enumerate(batches):
        proceed = partial(job.proceed, done, len(batches))
        proceed()
        words = examples.take(indices)
        found: dict[str, Any] = {}
        if "forms" in output:
            found["forms"] = model.inflect(words, settings, proceed)
        if "attributes" in output and (values := model.describe(words)) is not None:
            found["attributes"] = [{i: round(x, 3) for i, x in enumerate(row) if x > 0.005} for row in values.tolist()]
        if "places" in output:
            found["places"] = model.lemmas(words)
        for name, items in found.items():
            for index, item in zip(indices.tolist(), items, strict=True):
                output[name][index] = item
    if "places" in output:
        output["places"] = project(torch.stack(output["places"])).round(decimals=2).tolist()
    write_atomically(job.folder / "output.json", json.dumps(output).encode())
    return platform
