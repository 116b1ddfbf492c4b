"""Multi-head attention over flat tokens (training) and over cached keys and values (search)."""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..data import MASKED
from ..parts.layers import Residual
from .packing import Layout

# The slowest rotary pair turns about once in this many positions, times 2 pi.
ROTARY_BASE = 1000


class ToRows(torch.autograd.Function):
    """[tokens, n] -> [slots, n]. Free slots get no gradient, so going back is a gather too."""

    @staticmethod
    def forward(ctx: Any, flat: Tensor, layout: Layout) -> Tensor:
        ctx.layout = layout
        return flat.index_select(0, layout.owners)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        return grad.index_select(0, ctx.layout.slots), None


class FromRows(torch.autograd.Function):
    """[slots, n] -> [tokens, n]"""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, layout: Layout) -> Tensor:
        ctx.layout = layout
        return rows.index_select(0, layout.slots)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        return grad.index_select(0, ctx.layout.owners).mul_(ctx.layout.sentences.view(-1, 1) >= 0), None


def attention_dtype(states: Tensor) -> torch.dtype:
    """On a CPU, the fused kernel's backward pass is several times as slow in bf16 as in fp32."""
    return torch.float32 if states.is_cpu and states.dtype == torch.bfloat16 else states.dtype


def additive_mask(allowed: Tensor, states: Tensor) -> Tensor:
    return torch.full(allowed.shape, MASKED, dtype=attention_dtype(states), device=allowed.device).masked_fill_(
        allowed, 0
    )


def rotations(positions: Tensor, head_width: int) -> Tensor:
    """[tokens] -> [tokens, 3, 1, head_width / 2] complex factors. They turn queries and keys, and leave values."""
    rates = torch.exp(torch.arange(0, head_width, 2, device=positions.device) * (-math.log(ROTARY_BASE) / head_width))
    turned = torch.arange(3, device=positions.device) < 2
    angles = positions[:, None, None, None] * turned[:, None, None] * rates
    return torch.complex(angles.cos(), angles.sin())


@dataclass(frozen=True)
class View:
    """Who may look at whom: tokens see only their own sentence."""

    queries: Layout
    keys: Layout
    mask: Tensor
    """[rows, 1, row_length, row_length]"""

    @staticmethod
    def of(queries: Layout, keys: Layout, states: Tensor, causal: bool = False) -> "View":
        allowed = queries.sentences[:, None, :, None] == keys.sentences[:, None, None, :]
        return View(queries, keys, additive_mask(allowed.tril() if causal else allowed, states))


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.head_width = width // heads
        self.output = Residual(width, width)

    def split_heads(self, states: Tensor) -> list[Tensor]:
        """[batch, length, parts * width] -> parts of [batch, heads, length, head_width]"""
        parts = states.view(*states.shape[:2], -1, self.heads, self.head_width).unbind(2)
        return [part.transpose(1, 2) for part in parts]

    def in_rows(self, flat: Tensor, layout: Layout) -> list[Tensor]:
        rows: Tensor = ToRows.apply(flat, layout)
        return self.split_heads(rows.view(*layout.sentences.shape, -1))

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None) -> Tensor:
        """-> [batch * length, width]"""
        inputs = [part.to(attention_dtype(queries)) for part in (queries, keys, values)]
        mixed = functional.scaled_dot_product_attention(inputs[0], inputs[1], inputs[2], attn_mask=mask)
        return mixed.transpose(1, 2).reshape(-1, self.heads * self.head_width).to(self.output.weight.dtype)


class SelfAttention(Attention):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__(width, heads)
        self.project = nn.Linear(width, 3 * width, bias=False)

    def _project(self, states: Tensor, turns: Tensor | None) -> Tensor:
        """-> [tokens, 3 * width] Queries, keys and values, with rotary positions if there are `turns`."""
        projected = self.project(states)
        if turns is None:
            return projected
        pairs = torch.view_as_complex(projected.float().view(len(states), 3, self.heads, -1, 2))
        return torch.view_as_real(pairs * turns).flatten(1).to(attention_dtype(states))

    def forward(self, states: Tensor, view: View, turns: Tensor | None) -> Tensor:
        """[tokens, width] -> [tokens, width]"""
        queries, keys, values = self.in_rows(self._project(states, turns), view.queries)
        return self.output(FromRows.apply(self.attend(queries, keys, values, view.mask), view.queries))

    def step(self, states: Tensor, past: Tensor, turns: Tensor | None) -> Tensor:
        """`past` is [steps, hypotheses, 2 * width]; this step's keys and values go into its last row."""
        queries, past[-1] = self._project(states, turns).tensor_split([states.shape[1]], dim=1)
        keys, values = self.split_heads(past.transpose(0, 1))
        return self.output(self.attend(self.split_heads(queries[:, None])[0], keys, values, None))


class CrossAttention(Attention):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__(width, heads)
        self.query = nn.Linear(width, width, bias=False)
        self.key_value = nn.Linear(width, 2 * width, bias=False)

    def forward(self, states: Tensor, memory: Tensor, view: View) -> Tensor:
        """[target tokens, width], [source tokens, width] -> [target tokens, width]"""
        (queries,) = self.in_rows(self.query(states), view.queries)
        keys, values = self.in_rows(self.key_value(memory), view.keys)
        return self.output(FromRows.apply(self.attend(queries, keys, values, view.mask), view.queries))

    def step(self, states: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        """`memory` is [sentences, length, 2 * width]. A sentence's hypotheses query one copy of it."""
        (queries,) = self.split_heads(self.query(states).view(len(memory), -1, states.shape[1]))
        keys, values = self.split_heads(memory)
        return self.output(self.attend(queries, keys, values, mask))
