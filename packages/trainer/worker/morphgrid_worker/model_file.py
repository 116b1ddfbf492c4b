"""A trained model on disk: its weights, with all that is needed to rebuild it."""

from dataclasses import asdict
from pathlib import Path

from torch import Tensor

from .data import Vocabulary
from .job import ModelSettings
from .tensor_files import load_tensors, save_tensors
from .transformer import Transformer


def save_model(path: Path, model: Transformer, weights: dict[str, Tensor], length_ratio: float) -> None:
    """`length_ratio` is target pieces per source piece in training, which bounds a search."""
    notes = {"model": asdict(model.settings), "vocabulary": asdict(model.vocabulary), "length_ratio": length_ratio}
    save_tensors(path, weights, notes)


def load_model(path: Path) -> tuple[Transformer, float]:
    weights, notes = load_tensors(path)
    model = Transformer(ModelSettings(**notes["model"]), Vocabulary(**notes["vocabulary"]))
    model.load_state_dict(weights)
    return model.eval(), notes["length_ratio"]
