"""Which ids are target tags, and which loss and output class each id belongs to.

Ids run: target pieces, the tags of each layer, one task token for each layer, then all of the source's own.
Loss 0 is that of the words, and loss i that of layer i.
"""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np

from ..data import END, IGNORED, Ints


@dataclass(frozen=True)
class TagPlan:
    first: int = 0
    """The id of the first tag."""
    sizes: tuple[int, ...] = ()
    """How many tags each layer has: one layer, or parts of speech and then features."""
    approach: Literal["interleave", "multitask"] = "multitask"
    sharing: Literal["all", "outputs", "decoders"] = "all"

    @property
    def interleaved(self) -> bool:
        return self.approach == "interleave"

    @property
    def layers(self) -> list[range]:
        return [range(*ends) for ends in pairwise(accumulate(self.sizes, initial=self.first))]

    @property
    def end(self) -> int:
        return self.first + sum(self.sizes)

    def task_token(self, loss: int) -> int:
        """What a fully shared multi-task decoder starts with, to write tags in place of words."""
        return self.end + loss - 1

    def ends_sentences(self, loss: int) -> bool:
        """Interleaved, a sentence ends where the next word's first tag would stand."""
        return self.interleaved and loss == 1

    def losses_of(self, ids: Ints) -> Ints:
        """The loss that each id of an interleaved sentence counts towards."""
        losses = np.searchsorted([layer.start for layer in self.layers], ids, side="right")
        return np.where(ids == IGNORED, IGNORED, np.where(ids == END, 1, losses))

    def classes_of(self, loss: int, ids: Ints) -> Ints:
        """A tag's own output layer counts from 0, and has the end of the sentence last."""
        if loss == 0 or self.sharing == "all":
            return ids
        layer = self.layers[loss - 1]
        return np.where(ids == IGNORED, IGNORED, np.where(ids == END, len(layer), ids - layer.start))


NO_TAGS = TagPlan()
