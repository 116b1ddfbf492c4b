"""Goes on when memory runs out, by cutting batches into parts whose gradients add up to the same update."""

from collections.abc import Callable
from typing import TypeVar

import torch

from ..errors import JobError

T = TypeVar("T")
# After so many batches without an error, larger parts are tried again. The wait doubles whenever they fail.
FIRST_WAIT = 50


class BatchParts:
    """A shortage often passes, as when another run on the card ends, so no cut is for good and none is saved."""

    def __init__(self, free: Callable[[], None], warn: Callable[[str], None]) -> None:
        self.count = 1
        self._free, self._warn = free, warn
        self._calm = 0
        self._wait = FIRST_WAIT
        self._most = 1

    def run(self, work: Callable[[], T], examples: int) -> T:
        """Calls `work`, which reads `count`, until it fits. Each size is tried again once memory has been freed."""
        regrown = self.count > 1 and self._calm >= self._wait
        if regrown:
            self.count, self._calm = self.count // 2, 0
        freed = False
        while True:
            try:
                result = work()
            except torch.OutOfMemoryError:
                if freed and self.count >= examples:
                    raise JobError("out of memory even for one sentence at a time; use a smaller model") from None
            else:
                self._calm += 1
                return result
            # Outside the handler, since its traceback holds on to the tensors.
            self._free()
            if freed:
                self._cut(regrown)
            freed = not freed

    def _cut(self, regrown: bool) -> None:
        self.count, self._calm = 2 * self.count, 0
        if regrown:
            self._wait *= 2
        if self.count > self._most:
            self._most = self.count
            self._warn(f"out of memory; while that lasts, each batch is cut into {self.count} parts")
