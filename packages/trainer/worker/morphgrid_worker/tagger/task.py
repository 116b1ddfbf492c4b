"""Training a tagger from an encoded treebank, and loading one."""

import json
import math
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ..data import Ints, Ragged
from ..job import parse_settings
from ..task import Task
from ..tensor_files import load_tensors
from ..training.balance import Balance
from .model import Inventory, Tagger, TaggerSettings
from .sentences import Treebank


class TaggerTask(Task):
    model: Tagger
    most_validated = math.inf
    training_per_validation = 4

    def __init__(self, folder: Path, spec: dict[str, Any]) -> None:
        self._data = data = folder / spec["data"]
        model = Tagger(parse_settings(TaggerSettings, spec["model"]), parse_settings(Inventory, spec["inventory"]))
        members = Ragged.load(data, "members")
        model.members[np.repeat(np.arange(len(members)), members.lengths), members.values.tolist()] = 1
        model.vectors.copy_(torch.from_numpy(np.load(data / "vectors.npy")).view_as(model.vectors))
        super().__init__(model, Treebank(data, "train"), Treebank(data, "dev"), Balance([1, 1]))

    def describe_dev(self, sums: list[float], indices: Ints) -> dict[str, float]:
        """`devLoss` is errors a word."""
        sets, scripts = (total / int(self.dev.sizes[indices].sum()) for total in sums)
        return {"devLoss": 2 - sets - scripts, "devTagAccuracy": sets, "devLemmaAccuracy": scripts}

    def score(self, model: Tagger, indices: Ints, measures: dict[str, float], on_step: Callable[[], None]) -> float:
        return 50 * (measures["devTagAccuracy"] + measures["devLemmaAccuracy"])

    def notes(self, length_ratio: float) -> dict[str, Any]:
        """The driver's lexicon goes along unread, so that a tagger is one file."""
        lexicon = json.loads((self._data / "lexicon.json").read_text(encoding="utf-8"))
        return {"tagger": asdict(self.model.settings), "inventory": asdict(self.model.inventory), "lexicon": lexicon}


def load_tagger(path: Path) -> Tagger:
    weights, notes = load_tensors(path)
    model = Tagger(TaggerSettings(**notes["tagger"]), Inventory(**notes["inventory"]))
    model.load_state_dict(weights)
    return model.eval()
