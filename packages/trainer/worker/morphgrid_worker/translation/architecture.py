"""What a translator asks of its encoder and decoder. Both work on flat tokens: [tokens, width]."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..job import ModelSettings
from ..randomness import Dropout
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

    def advance(self, hypotheses: Tensor, sentences: Tensor | None) -> None:
        """Goes on with these hypotheses and, if some have finished, only these sentences."""
        for layer, past in enumerate(self.past):
            self.past[layer] = past.new_empty(len(past) + self.growth, len(hypotheses), past.shape[2])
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
