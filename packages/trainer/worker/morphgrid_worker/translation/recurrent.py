"""A recurrent encoder and decoder with attention, in residual layers.

The decoder's first LSTM queries the source, and the context enters every later layer and the output.
Since the first layer never waits for attention, each layer trains on whole sentences at once.
"""

import torch
from torch import Tensor, nn

from ..job import ModelSettings
from ..parts.lstm import BiLSTM
from ..parts.randomness import Dropout
from .architecture import Architecture, Decoder, DecoderState, Encoder
from .attention import CrossAttention, FromRows, ToRows, View
from .packing import Layout


def to_rows(flat: Tensor, layout: Layout) -> Tensor:
    """[tokens, n] -> [sentences, length, n]"""
    return ToRows.apply(flat, layout).view(*layout.sentences.shape, -1)


def from_rows(rows: Tensor, layout: Layout) -> Tensor:
    return FromRows.apply(rows.flatten(0, 1), layout)


class EncoderLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.lstm = BiLSTM(width, width // 2)

    def forward(self, states: Tensor, source: Layout) -> Tensor:
        directions = self.lstm(to_rows(self.norm(states), source), (source.sentences >= 0).sum(1))
        return from_rows(torch.cat(directions, dim=2), source)


class DecoderLayer(nn.Module):
    def __init__(self, width: int, with_context: bool) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.lstm = nn.LSTM(width * (1 + with_context), width, batch_first=True)

    def forward(self, states: Tensor, context: list[Tensor], target: Layout) -> Tensor:
        return from_rows(self.lstm(to_rows(torch.cat([self.norm(states), *context], dim=1), target))[0], target)

    def step(self, states: Tensor, context: list[Tensor], past: Tensor) -> Tensor:
        """`past` is [2, hypotheses, width], the hidden and cell states, and is brought up to date."""
        outputs, latest = self.lstm(torch.cat([self.norm(states), *context], dim=1)[:, None], (past[:1], past[1:]))
        past.copy_(torch.cat(latest))
        return outputs[:, 0]


class RecurrentEncoder(Encoder):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(EncoderLayer(settings.width) for _ in range(settings.encoder_layers))

    def forward(self, states: Tensor, source: Layout, drop: Dropout) -> Tensor:
        for layer in self:
            states = states + drop(layer(states, source))
        return states

    def last_matrix(self) -> Tensor:
        return self[-1].get_parameter("lstm.rightward.weight_ih_l0")


class RecurrentDecoder(Decoder):
    def __init__(self, settings: ModelSettings) -> None:
        self.layers = [DecoderLayer(settings.width, i > 0) for i in range(settings.decoder_layers)]
        self.query = nn.LayerNorm(settings.width), CrossAttention(settings.width, settings.heads)
        super().__init__([*self.layers, *self.query])

    def forward(self, states: Tensor, target: Layout, memory: Tensor, source: Layout, drop: Dropout) -> Tensor:
        norm, attention = self.query
        states = states + drop(self.layers[0](states, [], target))
        context = drop(attention(norm(states), memory, View.of(target, source, states)))
        for layer in self.layers[1:]:
            states = states + drop(layer(states, [context], target))
        return states + context

    def start(self, memory: Tensor, places: Tensor, mask: Tensor) -> DecoderState:
        past = [memory.new_zeros(2, len(places), memory.shape[1]) for _ in self.layers]
        return DecoderState([self.query[1].key_value(memory)[places]], mask, past, growth=0)

    def step(self, states: Tensor, state: DecoderState) -> Tensor:
        norm, attention = self.query
        states = states + self.layers[0].step(states, [], state.past[0])
        context = attention.step(norm(states), state.memory[0], state.mask)
        for layer, past in zip(self.layers[1:], state.past[1:], strict=True):
            states = states + layer.step(states, [context], past)
        return states + context

    def last_matrix(self) -> Tensor:
        return self.layers[-1].get_parameter("lstm.weight_ih_l0")


RECURRENT = Architecture(RecurrentEncoder, RecurrentDecoder, None, shares_rows=False, capturable=False)
