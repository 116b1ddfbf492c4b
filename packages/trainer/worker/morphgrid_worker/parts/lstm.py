"""A bidirectional LSTM whose results do not depend on padding."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Turns each row round by its own length. PyTorch's packed sequences would lose the CPU's fused kernel."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(inputs, width, batch_first=True)
        self.leftward = nn.LSTM(inputs, width, batch_first=True)

    def _read(self, rows: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        count, length = rows.shape[:2]
        columns = torch.arange(length, device=rows.device)
        mirrored = torch.where(columns < lengths[:, None], lengths[:, None] - 1 - columns, columns)
        mirror = (mirrored + length * torch.arange(count, device=rows.device)[:, None]).flatten()
        return self.rightward(rows)[0], self.leftward(reorder(rows, mirror))[0], mirror

    def forward(self, rows: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """[rows, length, inputs] -> [rows, length, width] for each direction"""
        rightward, leftward, mirror = self._read(rows, lengths)
        return rightward, reorder(leftward, mirror)

    def summarise(self, rows: Tensor, lengths: Tensor) -> Tensor:
        """[rows, length, inputs] -> [rows, 2 * width] The last state of each direction."""
        last = (lengths - 1).clamp(min=0) + rows.shape[1] * torch.arange(len(rows), device=rows.device)
        return torch.cat([states.flatten(0, 1).index_select(0, last) for states in self._read(rows, lengths)[:2]], 1)


def reorder(rows: Tensor, order: Tensor) -> Tensor:
    return rows.flatten(0, 1).index_select(0, order).view(rows.shape)
