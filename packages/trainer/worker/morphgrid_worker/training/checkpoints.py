"""Everything that a run needs in order to go on exactly where it was.

1. The weights, their average, the optimiser's state and the weights of the losses.
2. The best weights so far.
3. `Progress`. The number of updates alone fixes the learning rate, the next batch, its
   segmentations and its dropout masks, so no random state is saved.
"""

import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from torch import Tensor

from ..errors import JobError
from ..tensor_files import DamagedFile, load_tensors, save_tensors
from .learner import Learner


@dataclass
class Progress:
    updates: int = 0
    seconds: float = 0.0
    batching_seconds: float = 0.0
    validation_seconds: float = 0.0
    source_tokens: int = 0
    target_tokens: int = 0
    since_validation: list[list[float]] = field(default_factory=list)
    """The sum of each loss, then the number of its predictions."""
    curve: list[dict[str, float]] = field(default_factory=list)


@dataclass(frozen=True)
class Candidate:
    """Weights that may become the model, or be averaged into it."""

    measures: dict[str, float]
    updates: int
    weights: Tensor


class Checkpoints:
    """Keeps the last two, so that a damaged one costs minutes and not the run."""

    def __init__(self, folder: Path, settings: dict[str, Any], warn: Callable[[str], None]) -> None:
        self._folder = folder / "checkpoints"
        self._settings = settings
        self._warn = warn

    def _newest_first(self) -> list[Path]:
        return sorted(self._folder.glob("*.safetensors"), reverse=True)

    def save(self, learner: Learner, progress: Progress, best: list[Candidate]) -> None:
        self._folder.mkdir(exist_ok=True)
        self.write(self._folder / f"{progress.updates:09d}.safetensors", learner, progress, best)
        for old in self._newest_first()[2:]:
            old.unlink(missing_ok=True)

    def write(self, path: Path, learner: Learner, progress: Progress, best: list[Candidate]) -> None:
        tensors = {"weights": learner.weights.master, **learner.state}
        tensors |= {f"best{i}": candidate.weights for i, candidate in enumerate(best)}
        notes = {
            "settings": self._settings,
            "progress": asdict(progress),
            "best": [[candidate.measures, candidate.updates] for candidate in best],
        }
        save_tensors(path, tensors, notes)

    def restore(self, learner: Learner, start: Path | None, needed: bool) -> tuple[Progress, list[Candidate]]:
        """Loads the newest sound checkpoint into the learner; failing that, the state that another run ended in."""
        for partial in [*self._folder.glob("*.partial"), *self._folder.parent.glob("*.partial")]:
            partial.unlink(missing_ok=True)
        for path in self._newest_first():
            try:
                return self._read(path, learner)
            except DamagedFile as error:
                self._warn(f"{error}; going back to before it")
                path.unlink()
        try:
            return self._read(start, learner) if start else (Progress(), [])
        except DamagedFile as error:
            if needed:
                raise
            self._warn(f"{error}; training from the start")
            return Progress(), []

    def _read(self, path: Path, learner: Learner) -> tuple[Progress, list[Candidate]]:
        tensors, notes = load_tensors(path)
        changed = [name for name, value in self._settings.items() if notes["settings"].get(name) != value]
        if changed:
            raise JobError(f"{path} was made with other settings ({', '.join(changed)}); use a new job folder")
        learner.weights.load(tensors["weights"])
        for name, tensor in learner.state.items():
            tensor.copy_(tensors[name])
        best = [Candidate(dev, at, tensors[f"best{i}"].clone()) for i, (dev, at) in enumerate(notes["best"])]
        return Progress(**notes["progress"]), best

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
