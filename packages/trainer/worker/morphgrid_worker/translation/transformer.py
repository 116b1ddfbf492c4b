"""The layers of a pre-norm Transformer."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..job import ModelSettings
from ..parts.layers import Residual
from ..parts.randomness import Dropout
from .architecture import Architecture, Decoder, DecoderState, Encoder
from .attention import CrossAttention, SelfAttention, View, rotations
from .packing import Layout


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """[tokens] -> [tokens, width]"""
    rates = torch.logspace(0, -4, width // 2, device=positions.device)
    angles = positions[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=1)


def turns_by_layer(settings: ModelSettings, positions: Tensor, layers: int) -> list[Tensor | None]:
    """The first layer has no rotary positions: CTranslate2 would then leave out the sinusoids, and both help."""
    turns = rotations(positions, settings.width // settings.heads) if settings.rotary else None
    return [None, *[turns] * (layers - 1)]


class SwiGLU(nn.Module):
    def forward(self, states: Tensor) -> Tensor:
        gates, values = states.chunk(2, dim=-1)
        return functional.silu(gates) * values


def feed_forward(settings: ModelSettings) -> nn.Module:
    gated = settings.activation == "swiglu"
    return nn.Sequential(
        nn.LayerNorm(settings.width),
        nn.Linear(settings.width, settings.feed_forward * (1 + gated), bias=False),
        SwiGLU() if gated else nn.ReLU(inplace=True),
        Residual(settings.feed_forward, settings.width),
    )


class EncoderLayer(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(settings.width)
        self.attention = SelfAttention(settings.width, settings.heads)
        self.feed_forward = feed_forward(settings)

    def forward(self, states: Tensor, view: View, turns: Tensor | None, drop: Dropout) -> Tensor:
        states = states + drop(self.attention(self.norm(states), view, turns))
        return states + drop(self.feed_forward(states))


class DecoderLayer(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(settings.width)
        self.attention = SelfAttention(settings.width, settings.heads)
        self.cross_norm = nn.LayerNorm(settings.width)
        self.cross_attention = CrossAttention(settings.width, settings.heads)
        self.feed_forward = feed_forward(settings)

    def forward(
        self, states: Tensor, memory: Tensor, own: View, cross: View, turns: Tensor | None, drop: Dropout
    ) -> Tensor:
        states = states + drop(self.attention(self.norm(states), own, turns))
        states = states + drop(self.cross_attention(self.cross_norm(states), memory, cross))
        return states + drop(self.feed_forward(states))

    def step(self, states: Tensor, past: Tensor, memory: Tensor, mask: Tensor, turns: Tensor | None) -> Tensor:
        states = states + self.attention.step(self.norm(states), past, turns)
        states = states + self.cross_attention.step(self.cross_norm(states), memory, mask)
        return states + self.feed_forward(states)


def last_linear(layer: nn.Module) -> Tensor:
    return [module.weight for module in layer.modules() if isinstance(module, nn.Linear)][-1]


class TransformerEncoder(Encoder):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(EncoderLayer(settings) for _ in range(settings.encoder_layers))
        self.settings = settings

    def forward(self, states: Tensor, source: Layout, drop: Dropout) -> Tensor:
        view = View.of(source, source, states)
        for layer, turns in zip(self, turns_by_layer(self.settings, source.positions, len(self)), strict=True):
            states = layer(states, view, turns, drop)
        return states

    def last_matrix(self) -> Tensor:
        return last_linear(self)


class TransformerDecoder(Decoder):
    """A search keeps each layer's keys and values as [steps, hypotheses, 2 * width], with a row for the next step."""

    def __init__(self, settings: ModelSettings) -> None:
        self.layers = [DecoderLayer(settings) for _ in range(settings.decoder_layers)]
        super().__init__(self.layers)
        self.settings = settings

    def forward(self, states: Tensor, target: Layout, memory: Tensor, source: Layout, drop: Dropout) -> Tensor:
        own, cross = View.of(target, target, states, causal=True), View.of(target, source, states)
        for layer, turns in zip(self.layers, turns_by_layer(self.settings, target.positions, len(self)), strict=True):
            states = layer(states, memory, own, cross, turns, drop)
        return states

    def start(self, memory: Tensor, places: Tensor, mask: Tensor) -> DecoderState:
        return DecoderState(
            memory=[layer.cross_attention.key_value(memory)[places] for layer in self.layers],
            mask=mask,
            past=[memory.new_empty(1, len(places), 2 * memory.shape[1]) for _ in self.layers],
            growth=1,
        )

    def step(self, states: Tensor, state: DecoderState) -> Tensor:
        position = torch.full((1,), len(state.past[0]) - 1, device=states.device)
        turned = turns_by_layer(self.settings, position, len(self))
        for layer, past, memory, turns in zip(self.layers, state.past, state.memory, turned, strict=True):
            states = layer.step(states, past, memory, state.mask, turns)
        return states

    def last_matrix(self) -> Tensor:
        return last_linear(self)


TRANSFORMER = Architecture(TransformerEncoder, TransformerDecoder, sinusoids, shares_rows=True, capturable=True)
