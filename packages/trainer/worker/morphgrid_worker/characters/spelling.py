"""From a word's characters to a vector, and back, by GRUs."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..parts.layers import Output
from ..parts.randomness import Dropout
from .columns import Columns


class Gru(nn.Module):
    """An alphabet is small, so its symbols' shares of the gates are worked out once and looked up."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.inputs = nn.Linear(inputs, 3 * width)
        self.recurrent = nn.Linear(width, 3 * width)

    def step(self, gates: Tensor, states: Tensor) -> Tensor:
        """[n, 3 * width], [n, width] -> [n, width]"""
        switches, candidate = gates.split([2 * self.width, self.width], dim=1)
        own_switches, own_candidate = self.recurrent(states).split([2 * self.width, self.width], dim=1)
        reset, keep = (switches + own_switches).sigmoid().chunk(2, dim=1)
        return candidate.addcmul(reset, own_candidate).tanh().lerp(states, keep)

    def run(self, gates: Tensor, states: Tensor, columns: Columns, steady: Tensor | None = None) -> Tensor:
        """[cells, 3 * width] -> [cells, width]. `steady` is added to each row's gates at every step."""
        outputs = []
        for column in gates.split(columns.heights.tolist()):
            states = states[: len(column)]
            steady = None if steady is None else steady[: len(column)]
            states = self.step(column if steady is None else column + steady, states)
            outputs.append(states)
        return torch.cat(outputs)


class Composer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.directions = [Gru(width, width // 2), Gru(width, width // 2)]
        self.grus = nn.ModuleList(self.directions)
        self.project = nn.Linear(width, width, bias=False)

    def forward(self, alphabet: Tensor, rightward: Columns, leftward: Columns) -> Tensor:
        """-> [words, width]"""
        finals = []
        for gru, columns in zip(self.directions, (rightward, leftward), strict=True):
            gates = functional.embedding(columns.symbols.clamp(min=0), gru.inputs(alphabet))
            states = gru.run(gates, gates.new_zeros(len(columns.order), gru.width), columns)
            finals.append(states.index_select(0, columns.last))
        return self.project(torch.cat(finals, dim=1))


class Speller(nn.Module):
    """A word's vector gives the first state, and enters every step."""

    def __init__(self, width: int, spelling_width: int, symbols: int, dropout: Dropout) -> None:
        super().__init__()
        self.start = nn.Linear(width, 4 * spelling_width)
        self.gru = Gru(width, spelling_width)
        self.output = Output(spelling_width, symbols)
        self.dropout = dropout

    def begin(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """The first states, and what each word adds to the gates."""
        states, steady = self.start(words).split([self.gru.width, 3 * self.gru.width], dim=1)
        return states.tanh(), steady

    def forward(self, alphabet: Tensor, words: Tensor, columns: Columns) -> Tensor:
        """[words, width] -> [cells, symbols] logits"""
        states, steady = self.begin(words.index_select(0, columns.order))
        gates = functional.embedding(columns.previous, self.gru.inputs(alphabet))
        return self.output(self.dropout(self.gru.run(gates, states, columns, steady)))
