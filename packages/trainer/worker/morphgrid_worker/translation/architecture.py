"""What a translator asks of its encoder and decoder. Both work on flat tokens: [tokens, width]."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from ..job import ModelSettings
from ..parts.randomness import Dropout
from .packing import Layout


@dataclass
class DecoderState:
    """What a search keeps between steps."""

    memory: list[Tensor]
    """[sentences, source length, 2 * width] The source's keys and values, for each attention."""
    mask: Tensor
    """[sentences, 1, 1, source length]"""
    past: list[Tensor]
    """[rows, hypotheses, n] What each layer remembers of the output."""
    growth: int
    """How many rows each step adds to that."""
    _blocks: list[Tensor] = field(default_factory=list)
    """The flat memory under each of `past`, and a spare one."""

    def reserve(self, steps: int, hypotheses: int) -> None:
        """Allocates once for a whole search. A GPU's allocator would keep a block of every size that it met."""
        rows, _, width = self.past[0].shape
        size = (rows + self.growth * steps) * hypotheses * width
        self._blocks = list(self.past[0].new_empty(len(self.past) + 1, size))

    def advance(self, hypotheses: Tensor, sentences: Tensor | None) -> None:
        """Goes on with these hypotheses and, if some have finished, only these sentences."""
        blocks = self._blocks
        for layer, past in enumerate(self.past):
            shape = torch.Size([len(past) + self.growth, len(hypotheses), past.shape[2]])
            blocks[layer], blocks[-1] = blocks[-1], blocks[layer]
            self.past[layer] = blocks[layer][: shape.numel()].view(shape)
            torch.index_select(past, 1, hypotheses, out=self.past[layer][: len(past)])
        if sentences is not None:
            self.memory = [memory[sentences] for memory in self.memory]
            self.mask = self.mask[sentences]


class Encoder(nn.ModuleList):
    def forward(self, states: Tensor, source: Layout, drop: Dropout) -> Tensor:
        raise NotImplementedError

    def last_matrix(self) -> Tensor:
        """Where GradNorm compares the losses' gradients."""
        raise NotImplementedError


class Decoder(nn.ModuleList):
    def forward(self, states: Tensor, target: Layout, memory: Tensor, source: Layout, drop: Dropout) -> Tensor:
        raise NotImplementedError

    def start(self, memory: Tensor, places: Tensor, mask: Tensor) -> DecoderState:
        """`places` is [sentences, source length], and says where in `memory` each source token is."""
        raise NotImplementedError

    def step(self, states: Tensor, state: DecoderState) -> Tensor:
        """[hypotheses, width] -> [hypotheses, width]"""
        raise NotImplementedError

    def last_matrix(self) -> Tensor:
        raise NotImplementedError


@dataclass(frozen=True)
class Architecture:
    encoder: Callable[[ModelSettings], Encoder]
    decoder: Callable[[ModelSettings], Decoder]
    positions: Callable[[Tensor, int], Tensor] | None
    """What to add to the embeddings, from their positions and width."""
    shares_rows: bool
    """Whether several sentences may stand in one row of a layout."""
    capturable: bool
