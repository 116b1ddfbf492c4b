"""Translates files of piece ids, one sentence a line."""

import time
from functools import partial
from typing import Any

import torch

from ..characters.latent import list_variants
from ..device import describe_platform
from ..id_files import read_ids, write_ids
from ..job import DecodingSettings, Job, parse_settings
from .decode import translate_all
from .task import load_translator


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
