"""Training a model of single words from encoded examples, and loading one."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..job import ModelSettings, parse_settings
from ..task import Task
from ..tensor_files import load_tensors
from .classifier import Classifier
from .encoder_decoder import EncoderDecoder
from .examples import WordSet
from .model import Inventory, WordModel
from .vae import Vae

# By a job's `variant.kind`.
KINDS: dict[str, type[WordModel]] = {"encoder-decoder": EncoderDecoder, "vae": Vae, "classifier": Classifier}


class ReinflectionTask(Task):
    model: WordModel

    def __init__(self, folder: Path, spec: dict[str, Any]) -> None:
        data, variant = folder / spec["data"], spec["variant"]
        inventory = Inventory(**json.loads((data / "data.json").read_text(encoding="utf-8")))
        model = KINDS[variant["kind"]](parse_settings(ModelSettings, spec["model"]), inventory, variant)
        super().__init__(model, WordSet(data, "train"), WordSet(data, "dev"), model.balance())

    def describe_dev(self, sums: list[float]) -> dict[str, float]:
        return self.model.describe_dev([total / len(self.dev.sizes) for total in sums])

    def notes(self, length_ratio: float) -> dict[str, Any]:
        model = self.model
        return {"model": asdict(model.settings), "inventory": asdict(model.inventory), "variant": model.variant}


def load_word_model(path: Path) -> WordModel:
    weights, notes = load_tensors(path)
    variant = notes["variant"]
    model = KINDS[variant["kind"]](ModelSettings(**notes["model"]), Inventory(**notes["inventory"]), variant)
    model.load_state_dict(weights)
    return model.eval()
