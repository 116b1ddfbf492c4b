"""Layers that start in a way of their own.

Muon leaves `Output` and `Symbols` to AdamW, since most of their rows are seldom used.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Residual(nn.Linear):
    """The last layer of a residual branch. It starts at zero, so that a new model passes its input straight on."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, bias=False)


class Output(nn.Module):
    """A linear layer that starts at zero, and gives fp32."""

    def __init__(self, inputs: int, classes: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(classes, inputs))
        self.bias = nn.Parameter(torch.zeros(classes))

    def forward(self, states: Tensor) -> Tensor:
        return functional.linear(states, self.weight, self.bias).float()


class Symbols(nn.Module):
    """Embeddings of a small alphabet, with a deviation of 1 at first."""

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(count, width))

    def forward(self, ids: Tensor) -> Tensor:
        return functional.embedding(ids, self.weight)
