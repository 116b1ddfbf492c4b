"""A job folder's `job.json`, and the line between a running job and whoever started it."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

from .errors import JobError, Stopped
from .gpu.paths import GpuPath

FORMAT = 2
T = TypeVar("T")


@dataclass(frozen=True)
class ModelSettings:
    encoder_layers: int
    decoder_layers: int
    width: int
    feed_forward: int
    heads: int
    dropout: float
    architecture: str = "transformer"
    activation: Literal["relu", "swiglu"] = "relu"
    rotary: bool = False
    fix_norm: bool = False
    word_dropout: float = 0.0


@dataclass(frozen=True)
class TrainingSettings:
    batch_words: int
    accumulate: int
    optimizer: Literal["adamw", "muon"]
    learning_rate: float
    warmup: int
    schedule: Literal["linear", "inverseSqrt"]
    weight_decay: float
    label_smoothing: float
    clip: float
    average_checkpoints: int
    precision: Literal["auto", "fp32", "bf16"]
    max_epochs: float | None = None
    tolerance: float | None = None
    patience: int | None = None


@dataclass(frozen=True)
class DecodingSettings:
    beam: int
    length_penalty: float
    sample: bool = False
    """With a beam of 1: draw each piece from the likeliest few."""


# Validation searches greedily: scores are a little lower than a beam's, and rise and level off with them.
GREEDY = DecodingSettings(beam=1, length_penalty=1)


def parse_settings(kind: type[T], values: dict[str, Any]) -> T:
    """Builds settings from the camelCase keys of the experiment file."""
    return kind(**{re.sub("([A-Z])", r"_\1", key).lower(): value for key, value in values.items()})


@dataclass
class Job:
    folder: Path
    """Holds `job.json`. Paths in that file are relative to it, and results are written to it."""
    send: Callable[[dict[str, Any]], None]
    device: str = "auto"
    checkpoint_seconds: float = 60.0
    gpu_path: GpuPath = field(default_factory=lambda: GpuPath(graphs=True, bf16=True))
    stop: threading.Event = field(default_factory=threading.Event)
    _last_progress: float = 0.0

    def read(self) -> dict[str, Any]:
        path = self.folder / "job.json"
        spec: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
        if spec.get("format") != FORMAT:
            raise JobError(f"{path}: this worker reads format {FORMAT}, not {spec.get('format')}")
        return spec

    def emit(self, event: str, **fields: object) -> None:
        self.send({"event": event, **fields})

    def warn(self, message: str) -> None:
        self.emit("warning", message=message)

    def proceed(self, done: int, total: int) -> None:
        """Reports the progress of work that saves nothing, and so may stop at any time."""
        if self.stop.is_set():
            raise Stopped
        self.progress(done, total)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Shows signs of life during a library's long call, such as a download."""
        done = threading.Event()

        def report() -> None:
            while not done.wait(10):
                self.progress(0, 1)

        threading.Thread(target=report, daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def is_due(self) -> bool:
        """Progress is reported at most once a second. The driver takes a long silence for a hang."""
        return time.monotonic() - self._last_progress >= 1

    def progress(self, done: int, total: int, **fields: float) -> None:
        if self.is_due():
            self._last_progress = time.monotonic()
            self.emit("progress", done=done, total=total, **fields)
