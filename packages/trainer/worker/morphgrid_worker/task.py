"""What the training loop asks of anything that it trains."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from .data import Ints
from .packed import Arrays, Packed
from .parts.layers import Residual, Symbols
from .training.balance import Balance


class Examples(Protocol):
    """A batch on the host."""

    @property
    def source_tokens(self) -> int: ...

    @property
    def target_tokens(self) -> int: ...

    def __len__(self) -> int: ...

    def split(self, parts: int) -> Sequence["Examples"]: ...


class Dataset(Protocol):
    sizes: Ints
    """Of each example, in words."""

    def take(self, indices: Ints, salts: NDArray[np.uint64] | None = None) -> Examples:
        """Salts, which change with the epoch, decide whatever is drawn afresh in training."""


class Model(nn.Module):
    losses: Sequence[str]
    """Their names, as in `trainTagLoss`."""
    capturable = False
    """Whether an update can run as a CUDA graph."""

    def pack(self, examples: Any, few_shapes: bool, on_gpu: bool) -> Packed:
        raise NotImplementedError

    def forward(self, batch: Arrays, smoothing: float = 0.0) -> tuple[list[Tensor], Tensor]:
        """Each loss, summed over the batch, and [losses] the numbers of their predictions."""
        raise NotImplementedError

    def measure(self, batch: Arrays) -> Tensor:
        """Sums over a held-out batch, for the task's `describe_dev`."""
        raise NotImplementedError

    def initialise(self, seed: int) -> None:
        initialise_layers(self, torch.Generator().manual_seed(seed))

    def frozen(self) -> list[Tensor]:
        """What it computes with but does not learn, and needs in the precision of its weights."""
        return []

    def saved(self) -> dict[str, Tensor]:
        """What its file holds."""
        return dict(self.state_dict())

    def has_collapsed(self, measures: dict[str, float]) -> bool:
        """Whether these figures on dev show a posterior that says nothing of its input."""
        return False

    def hidden_matrices(self) -> list[Tensor]:
        """The weights that Muon updates."""
        layers = [module for module in self.modules() if isinstance(module, nn.Linear | nn.LSTM)]
        return [parameter for layer in layers for parameter in layer.parameters() if parameter.dim() == 2]

    def fixed_norm_matrices(self) -> list[Tensor]:
        """The embeddings whose rows the optimiser keeps at one length."""
        return []


def initialise_layers(root: nn.Module, generator: torch.Generator) -> None:
    for module in root.modules():
        if isinstance(module, Residual):
            nn.init.zeros_(module.weight)
        elif isinstance(module, nn.Linear | nn.LSTM):
            bound = 1 / math.sqrt(module.in_features if isinstance(module, nn.Linear) else module.hidden_size)
            for parameter in module.parameters():
                nn.init.uniform_(parameter, -bound, bound, generator=generator)
        elif isinstance(module, Symbols):
            nn.init.normal_(module.weight, generator=generator)


@dataclass
class Task:
    model: Model
    train: Dataset
    dev: Dataset
    balance: Balance

    most_validated: ClassVar[float] = 1000
    """Validation takes an even sample of a larger dev set."""
    training_per_validation: ClassVar[int] = 24
    """Between two validations, at least so many words are trained on for each word that is validated."""

    def check(self, device: torch.device) -> None:
        """Refuses what is known not to fit the device."""

    def initialise(self, seed: int) -> None:
        self.model.initialise(seed)

    def describe_dev(self, sums: list[float], indices: Ints) -> dict[str, float]:
        """Figures for the curve, `devLoss` among them, from the model's sums over these dev examples."""
        raise NotImplementedError

    def score(self, model: Any, indices: Ints, measures: dict[str, float], on_step: Callable[[], None]) -> float:
        """How good a copy of the task's model is on these dev examples, from 0 to 100. It chooses the weights."""
        raise NotImplementedError

    def notes(self, length_ratio: float) -> dict[str, Any]:
        """What a model file needs beside its weights. `length_ratio` is target tokens per source token."""
        raise NotImplementedError
