"""Tags encoded sentences."""

import time
from typing import Any

import numpy as np
import torch

from ..device import describe_platform
from ..job import Job
from ..tensor_files import write_atomically
from ..training.batches import cut_batches
from .sentences import Treebank
from .task import load_tagger

BATCH_WORDS = {"cpu": 2000, "cuda": 20_000}
# The likeliest script may not fit the word, and only the driver can tell.
SCRIPTS_OFFERED = 4


@torch.inference_mode()
def apply_tagger(job: Job, spec: dict[str, Any], device: torch.device) -> dict[str, Any]:
    """Writes 32-bit integers to `output.ids`: for each word its tag set, then its likeliest scripts."""
    model = load_tagger(job.folder / spec["model"]).to(device)
    text = Treebank(job.folder, "input")
    platform = describe_platform(device, torch.float32)
    job.emit("started", **platform)
    started = time.monotonic()
    offered = min(SCRIPTS_OFFERED, model.inventory.scripts)
    output = np.zeros((len(text.sentences.values), 1 + offered), "<i4")
    batches = cut_batches(text, np.arange(len(text.sizes)), BATCH_WORDS[device.type])
    for done, indices in enumerate(batches):
        job.proceed(done, len(batches))
        _, sets, scripts = model.logits(text.take(indices).pack().to(device).unpack())
        choices = torch.cat([sets.argmax(1, keepdim=True), scripts.topk(offered).indices], dim=1)
        output[text.sentences.locate(indices)[0]] = choices.cpu().numpy()
    write_atomically(job.folder / "output.ids", output.tobytes())
    return {**platform, "seconds": time.monotonic() - started}
