"""Compares a few updates on one path with plain ones: `python -m morphgrid_worker.gpu.self_check graphs-bf16`."""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ..data import END, Ragged
from ..device import choose_device
from ..dispatch import start_training
from ..job import Job
from ..synthetic import write_corpus, write_job
from ..task import Dataset
from ..translation.corpus import Pairs
from .graphs import own_stream
from .paths import GpuPath
from .probe import first_line

MODEL: dict[str, object] = {"encoderLayers": 2, "decoderLayers": 1, "width": 64, "feedForward": 128, "heads": 2}
MODEL |= {"activation": "swiglu", "rotary": True, "fixNorm": True}
TRAINING = {"maxEpochs": 1, "batchWords": 500, "optimizer": "muon", "learningRate": 0.002, "warmup": 0}
# Sentences in each update. After one to warm up, two shapes are captured, and replayed with other seeds and tokens.
SIZES = [24, 24, 100, 24, 100, 24]
PIECES = 203
# Relative differences. bf16 stays under a third of these; another dropout mask or a stale batch is well over them.
TOLERANCES = {"losses": 0.01, "gradients": 0.15, "weights": 0.5}


@dataclass(frozen=True)
class Trace:
    losses: Tensor
    gradients: Tensor
    """Their moving average."""
    weights: Tensor
    """How far they moved."""


def batch_of(corpus: Dataset, size: int, update: int) -> Pairs:
    """Sentences of lengths that depend only on `size`, whose target tokens change with the update."""
    pairs = corpus.take(np.arange(size))
    assert isinstance(pairs, Pairs)
    tokens = END + 1 + (pairs.target.values + 17 * update) % (PIECES - END - 1)
    return Pairs(pairs.source, Ragged(tokens, pairs.target.offsets))


def trace(data: Path, device: torch.device, path: GpuPath, dropout: float, capture: bool = False) -> Trace:
    """With `path.graphs` but no `capture`, updates run eagerly with the dropout masks that graphs should draw."""
    training = TRAINING | {"precision": "bf16" if path.bf16 else "fp32"}
    model = MODEL | {"dropout": dropout, "wordDropout": dropout}
    job = Job(write_job(data / "job", data, model, training), lambda event: None, gpu_path=path)
    started = start_training(job, job.read(), device)
    learner, corpus = started.learner, started.task.train
    if learner.graphs is not None and not capture:
        learner.graphs.limit = 0
    before = learner.weights.master.to("cpu", copy=True)
    totals = [learner.update([batch_of(corpus, size, update)], 0.002, (update,)) for update, size in enumerate(SIZES)]
    momentum = learner.optimizer.state["momentum"].cpu()
    return Trace(torch.stack(totals).cpu()[:, 0], momentum, learner.weights.master.cpu() - before)


def disagreement(ours: Trace, theirs: Trace, whose: str) -> str | None:
    for name, tolerance in TOLERANCES.items():
        found, expected = getattr(ours, name), getattr(theirs, name)
        difference = float((found - expected).norm() / expected.norm())
        # Written so that NaN disagrees.
        if not difference <= tolerance:
            return f"its {name} differ by {difference:.1%} from {whose}"
    return None


def find_fault(path: GpuPath, device: torch.device) -> str | None:
    """Masks differ between devices and precisions, so the CPU is met without dropout, and eager updates with it."""
    with tempfile.TemporaryDirectory() as scratch, own_stream(device):
        data = Path(scratch)
        write_corpus(data, pairs=200, types=40, pieces=PIECES, mean_words=8)
        plain = trace(data, torch.device("cpu"), GpuPath(False, False), 0)
        fault = disagreement(trace(data, device, path, 0, capture=True), plain, "the CPU's")
        eager = trace(data, device, path, 0.3)
        return fault or disagreement(trace(data, device, path, 0.3, capture=True), eager, "eager ones")


if __name__ == "__main__":
    try:
        found = find_fault(GpuPath.named(sys.argv[1]), choose_device("cuda"))
    except Exception as error:
        found = f"{type(error).__name__}: {first_line(error)}"
    if found:
        print(found, flush=True)
    sys.exit(1 if found else 0)
