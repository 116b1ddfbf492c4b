"""A pre-norm Transformer whose one embedding matrix serves source, target and output."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .attention import CrossAttention, SelfAttention, View, additive_mask
from .data import Vocabulary
from .dropout import Dropout
from .job import ModelSettings
from .loss import OutputLoss
from .packing import Batch, Layout


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """[tokens] -> [tokens, width]"""
    rates = torch.logspace(0, -4, width // 2, device=positions.device)
    angles = positions[:, None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=1)


def feed_forward(settings: ModelSettings) -> nn.Module:
    return nn.Sequential(
        nn.LayerNorm(settings.width),
        nn.Linear(settings.width, settings.feed_forward, bias=False),
        nn.ReLU(inplace=True),
        nn.Linear(settings.feed_forward, settings.width, bias=False),
    )


class EncoderLayer(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(settings.width)
        self.attention = SelfAttention(settings.width, settings.heads)
        self.feed_forward = feed_forward(settings)

    def forward(self, states: Tensor, view: View, drop: Dropout) -> Tensor:
        states = states + drop(self.attention(self.norm(states), view))
        return states + drop(self.feed_forward(states))


class DecoderLayer(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(settings.width)
        self.attention = SelfAttention(settings.width, settings.heads)
        self.cross_norm = nn.LayerNorm(settings.width)
        self.cross_attention = CrossAttention(settings.width, settings.heads)
        self.feed_forward = feed_forward(settings)

    def forward(self, states: Tensor, memory: Tensor, own: View, cross: View, drop: Dropout) -> Tensor:
        states = states + drop(self.attention(self.norm(states), own))
        states = states + drop(self.cross_attention(self.cross_norm(states), memory, cross))
        return states + drop(self.feed_forward(states))

    def step(self, states: Tensor, past: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        states = states + self.attention.step(self.norm(states), past)
        states = states + self.cross_attention.step(self.cross_norm(states), memory, mask)
        return states + self.feed_forward(states)


@dataclass
class DecoderState:
    """What a search keeps between steps: one list entry a layer."""

    memory: list[Tensor]
    """[sentences, source length, 2 * width] The source's keys and values."""
    mask: Tensor
    """[sentences, 1, 1, source length]"""
    past: list[Tensor]
    """[steps + 1, hypotheses, 2 * width] The output's keys and values, and a row for the next step."""

    def advance(self, hypotheses: Tensor, sentences: Tensor | None) -> None:
        """Goes on with these hypotheses and, if some have finished, only these sentences."""
        for layer, past in enumerate(self.past):
            self.past[layer] = past.new_empty(len(past) + 1, len(hypotheses), past.shape[2])
            torch.index_select(past, 1, hypotheses, out=self.past[layer][:-1])
        if sentences is not None:
            self.memory = [memory[sentences] for memory in self.memory]
            self.mask = self.mask[sentences]


class Transformer(nn.Module):
    def __init__(self, settings: ModelSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings = settings
        self.vocabulary = vocabulary
        self.embeddings = nn.Parameter(torch.empty(vocabulary.size, settings.width))
        self.encoder = nn.ModuleList(EncoderLayer(settings) for _ in range(settings.encoder_layers))
        self.encoder_norm = nn.LayerNorm(settings.width)
        self.decoder = nn.ModuleList(DecoderLayer(settings) for _ in range(settings.decoder_layers))
        self.decoder_norm = nn.LayerNorm(settings.width)
        self.dropout = Dropout(settings.dropout)

    def initialise(self, seed: int) -> None:
        generator = torch.Generator().manual_seed(seed)
        for module in self.modules():
            if isinstance(module, nn.Linear):
                bound = 1 / math.sqrt(module.in_features)
                nn.init.uniform_(module.weight, -bound, bound, generator=generator)
        # Last, so that cells whose vocabularies differ start with the same layers.
        nn.init.normal_(self.embeddings, std=0.35 / math.sqrt(self.settings.width), generator=generator)

    def hidden_matrices(self) -> list[Tensor]:
        return [module.weight for module in self.modules() if isinstance(module, nn.Linear)]

    def embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        width = self.settings.width
        words = nn.functional.embedding(tokens, self.embeddings)
        return self.dropout(sinusoids(positions, width).to(words.dtype).add(words, alpha=math.sqrt(width)))

    def encode(self, source: Layout) -> Tensor:
        """-> [source tokens, width]"""
        states = self.embed(source.tokens, source.positions)
        view = View.of(source, source, states)
        for layer in self.encoder:
            states = layer(states, view, self.dropout)
        return self.encoder_norm(states)

    def forward(self, batch: Batch, smoothing: float = 0.0) -> Tensor:
        """The batch's summed negative log-likelihood."""
        memory = self.encode(batch.source)
        states = self.embed(batch.target.tokens, batch.target.positions)
        own = View.of(batch.target, batch.target, states, causal=True)
        cross = View.of(batch.target, batch.source, states)
        for layer in self.decoder:
            states = layer(states, memory, own, cross, self.dropout)
        outputs = self.embeddings[: self.vocabulary.target_size]
        return OutputLoss.apply(self.decoder_norm(states), outputs, batch.labels, smoothing)

    def start_decoding(self, source: Layout, lengths: Tensor) -> DecoderState:
        """Starts one hypothesis for each sentence. `lengths` include the end symbol."""
        memory = self.encode(source)
        columns = torch.arange(int(lengths.max()), device=lengths.device)
        present = columns < lengths[:, None]
        padded = ((lengths.cumsum(0) - lengths)[:, None] + columns) * present
        layers = [layer for layer in self.decoder if isinstance(layer, DecoderLayer)]
        return DecoderState(
            memory=[layer.cross_attention.key_value(memory)[padded] for layer in layers],
            mask=additive_mask(present[:, None, None], memory),
            past=[memory.new_empty(1, len(lengths), 2 * self.settings.width) for _ in layers],
        )

    def step(self, tokens: Tensor, state: DecoderState) -> Tensor:
        """[hypotheses] -> [hypotheses, target vocabulary] log-probabilities of the next piece."""
        states = self.embed(tokens, tokens.new_full((1,), len(state.past[0]) - 1))
        for layer, past, memory in zip(self.decoder, state.past, state.memory, strict=True):
            assert isinstance(layer, DecoderLayer)
            states = layer.step(states, past, memory, state.mask)
        logits = self.decoder_norm(states) @ self.embeddings[: self.vocabulary.target_size].T
        return torch.log_softmax(logits, dim=1, dtype=torch.float32)
