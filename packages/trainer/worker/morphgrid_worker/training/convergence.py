"""When to validate, and the one rule that says whether a run has converged.

Nothing here depends on how long a run is meant to be, or on the clock. So a run with a larger budget or a lower
tolerance passes through the very states of a shorter one, and can start where that ended.
"""

import math
from dataclasses import dataclass

import numpy as np

Curve = list[dict[str, float]]

VALIDATIONS_PER_DOUBLING = 6
# The gain from the last doubling is a line through at least so many scores, since each is noisy.
FEWEST_POINTS = 3
# Learning curves flatten: a doubling seldom gains more than this share of what the one before it gained.
FLATTENING = 0.7
# A slow learner's score can lie flat before it takes off, but its dev loss then falls by more than this a doubling.
FALLING_LOSS = 0.05
# A run without a budget is stopped at whichever of these comes later, and is marked as still improving.
MOST_EPOCHS, MOST_UPDATES = 500, 20_000
# Nor has any run converged before the sooner of these: at the start, a slow learner shows no sign of learning at all.
FEWEST_EPOCHS, FEWEST_UPDATES = 16, 1000


def next_validation(last: int, gap: int) -> int:
    """Validations are `gap` updates apart at first, and then ever further."""
    return max(last + gap, math.ceil(last * 2 ** (1 / VALIDATIONS_PER_DOUBLING)))


def earliest_end(per_epoch: int, rising: int) -> int:
    """For so many updates the rate or the losses' weights were `rising`. The last doubling must come after that."""
    return max(2 * rising, min(FEWEST_EPOCHS * per_epoch, FEWEST_UPDATES))


def pause_at(earliest: int, doublings: int) -> int:
    """A little early, so that a validation just short of the mark will do."""
    return math.ceil(0.9 * math.ldexp(earliest, doublings))


def latest_end(per_epoch: int) -> int:
    return max(MOST_EPOCHS * per_epoch, MOST_UPDATES)


def last_doubling(curve: Curve) -> Curve:
    """The validations since the one nearest to half of the training, if they are enough to show a trend."""
    half = curve[-1]["update"] / 2
    first = min(range(len(curve)), key=lambda i: abs(math.log(curve[i]["update"] / half)))
    return curve[first:] if len(curve) - first >= FEWEST_POINTS else []


def slope(points: Curve, name: str) -> float:
    """By how much a figure changes with a doubling of the training."""
    return float(np.polyfit([math.log2(point["update"]) for point in points], [point[name] for point in points], 1)[0])


def expected_gain(curve: Curve) -> float | None:
    """The points that doubling the training would add to the dev score; nothing if it is too early to say."""
    points = last_doubling(curve) if curve else []
    if not points:
        return None
    return min(max(0, FLATTENING * slope(points, "devScore")), 100 - points[-1]["devScore"])


@dataclass(frozen=True)
class StoppingRule:
    tolerance: float
    earliest: int
    """The first update at which a run may count as converged."""
    stops: bool
    """Whether convergence ends the run. With a fixed budget it is only reported."""
    patience: int | None
    pause: int | None = None
    """A trial stops at the first validation from this update on, and may be taken further later."""

    def has_converged(self, curve: Curve) -> bool:
        gain = expected_gain(curve)
        if gain is None or gain >= self.tolerance or curve[-1]["update"] < self.earliest:
            return False
        nothing_left = 100 - curve[-1]["devScore"] < self.tolerance
        # A user who accepts a larger gain accepts a faster fall too.
        allowed = FALLING_LOSS * max(1, self.tolerance) * abs(curve[-1]["devLoss"])
        return nothing_left or -slope(last_doubling(curve), "devLoss") <= allowed

    def is_met(self, curve: Curve) -> bool:
        return (self.pause is not None and bool(curve) and curve[-1]["update"] >= self.pause) or self.ends(curve)

    def ends(self, curve: Curve) -> bool:
        if self.patience is not None and curve:
            best = max(range(len(curve)), key=lambda i: merit(curve[i]))
            if len(curve) - 1 - best >= self.patience:
                return True
        return self.stops and self.has_converged(curve)

    def expected_end(self, curve: Curve, updates: int) -> int:
        """A rough guess at the update at which the run will converge, for a progress bar."""
        gain = expected_gain(curve)
        doublings = 3 if gain is None else math.log2(max(gain, 1e-9) / self.tolerance)
        last = curve[-1]["update"] if curve else updates
        return math.ceil(
            max(
                last * 2 ** min(max(doublings, 0.25), 4),
                3 * self.earliest if gain is None else self.earliest,
                1.05 * updates,
            )
        )


def merit(point: dict[str, float]) -> tuple[float, float]:
    """Weights are chosen by their dev score, and by dev loss only among equals."""
    return point["devScore"], -point["devLoss"]
