"""The learning rate of each update, and how much of its weights goes into their running average."""

import math
from dataclasses import dataclass

from ..job import TrainingSettings

# Update u counts in the average in proportion to u ** this, so about the last seventh of a run decides it.
AVERAGING_POWER = 6


@dataclass(frozen=True)
class Schedule:
    """Updates are counted from 1."""

    kind: str
    peak: float
    warmup: int
    total: int

    @staticmethod
    def of(settings: TrainingSettings, total: int) -> "Schedule":
        # A short run would otherwise end before it has warmed up.
        return Schedule(settings.schedule, settings.learning_rate, max(1, min(settings.warmup, total // 3)), total)

    @property
    def has_horizon(self) -> bool:
        """Whether the rates depend on the length of the run, which then cannot be made longer."""
        return self.kind == "linear"

    def rate(self, update: int) -> float:
        if update <= self.warmup:
            return self.peak * update / self.warmup
        if self.has_horizon:
            return self.peak * (self.total - update + 1) / (self.total - self.warmup + 1)
        return self.peak * math.sqrt(self.warmup / update)

    def share_of_average(self, update: int) -> float:
        """Averaging takes out the noise of a high rate, as a decay to zero does, but at any point of a run."""
        return 1.0 if self.has_horizon else (AVERAGING_POWER + 1) / (update + AVERAGING_POWER)
