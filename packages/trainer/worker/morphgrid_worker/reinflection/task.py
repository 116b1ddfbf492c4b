"""Training a model of single words from encoded examples, and loading one."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ..data import Ints
from ..job import GREEDY, ModelSettings, parse_settings
from ..parts.search import BATCH_BUDGET
from ..task import Task
from ..tensor_files import load_tensors
from ..training.batches import cut_batches
from ..training.regularisation import fit_to_data
from .classifier import Classifier
from .encoder_decoder import EncoderDecoder
from .examples import WordSet
from .model import Inventory, WordModel
from .vae import Vae

# By a job's `variant.kind`.
KINDS: dict[str, type[WordModel]] = {"encoder-decoder": EncoderDecoder, "vae": Vae, "classifier": Classifier}


class ReinflectionTask(Task):
    model: WordModel
    dev: WordSet
    most_validated = 2000

    def __init__(self, folder: Path, spec: dict[str, Any]) -> None:
        data, variant = folder / spec["data"], spec["variant"]
        inventory = Inventory(**json.loads((data / "data.json").read_text(encoding="utf-8")))
        train = WordSet(data, "train")
        model = KINDS[variant["kind"]](
            parse_settings(ModelSettings, fit_to_data(spec, "model", train)), inventory, variant
        )
        super().__init__(model, train, WordSet(data, "dev"), model.balance())

    def describe_dev(self, sums: list[float], indices: Ints) -> dict[str, float]:
        return self.model.describe_dev([total / len(indices) for total in sums])

    @torch.inference_mode()
    def score(self, model: WordModel, indices: Ints, measures: dict[str, float], on_step: Callable[[], None]) -> float:
        """The accuracy of the forms; or, of a model that writes none, the F1 of the attributes."""
        right = counted = 0
        for batch in cut_batches(self.dev, indices, BATCH_BUDGET["cpu"]):
            words = self.dev.take(batch)
            if (forms := model.inflect(words, GREEDY, on_step)) is not None:
                right += sum(form == target for form, target in zip(forms, words.target.lists(), strict=True))
                counted += len(words)
            elif (values := model.describe(words)) is not None:
                found, gold = values.cpu().numpy() > 0.5, words.attributes
                right += 2 * int(found[np.repeat(np.arange(len(words)), gold.lengths), gold.values].sum())
                counted += int(found.sum()) + len(gold.values)
        return 100 * right / max(1, counted)

    def notes(self, length_ratio: float) -> dict[str, Any]:
        model = self.model
        return {"model": asdict(model.settings), "inventory": asdict(model.inventory), "variant": model.variant}


def load_word_model(path: Path) -> WordModel:
    weights, notes = load_tensors(path)
    variant = notes["variant"]
    model = KINDS[variant["kind"]](ModelSettings(**notes["model"]), Inventory(**notes["inventory"]), variant)
    model.load_state_dict(weights)
    return model.eval()
