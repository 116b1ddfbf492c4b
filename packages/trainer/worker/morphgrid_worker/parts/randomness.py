"""Dropout and noise that follow from a seed, which is set at every update."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional


class Seeded(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self._bits = np.random.SFC64(0)
        self._generator: torch.Generator | None = None

    def seed(self, seed: int, generator: torch.Generator | None = None) -> None:
        """Seeds the CPU's draws. A GPU's come from this generator, or else from its default one."""
        self._bits = np.random.SFC64(seed)
        self._generator = generator


class Noise(Seeded):
    """Each method draws in fp32, with the shape and device of its argument."""

    def uniform(self, like: Tensor, margin: float = 1e-6) -> Tensor:
        if like.is_cuda:
            draws = torch.rand(like.shape, device=like.device, generator=self._generator)
        else:
            draws = torch.from_numpy(np.random.Generator(self._bits).random(like.shape, np.float32))
        return margin + (1 - 2 * margin) * draws

    def normal(self, like: Tensor) -> Tensor:
        return torch.special.ndtri(self.uniform(like))

    def gumbel(self, like: Tensor) -> Tensor:
        return -(-self.uniform(like).log()).log()


class Dropout(Seeded):
    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or self.rate == 0:
            return states
        if self._generator is not None:
            kept = torch.empty_like(states).bernoulli_(1 - self.rate, generator=self._generator)
            return states * kept / (1 - self.rate)
        if states.is_cuda:
            return functional.dropout(states, self.rate)
        # Sixteen raw bits a mask entry are several times as fast as PyTorch's own draws on a CPU.
        draws = self._bits.random_raw(states.numel() // 4 + 1).view(np.uint16)[: states.numel()]
        mask = (draws >= int(self.rate * 2**16)) * np.float32(1 / (1 - self.rate))
        return states * torch.from_numpy(mask).view(states.shape).to(states.dtype)


class WordDropout(Dropout):
    """Blanks whole embeddings of [tokens, width]. The rest keep their scale, since each is read by itself."""

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or self.rate == 0:
            return states
        return states * (super().forward(states.new_ones(len(states), 1)) > 0)
