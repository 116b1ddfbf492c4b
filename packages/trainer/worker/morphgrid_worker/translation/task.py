"""Training a translator from an encoded corpus, and loading one."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..balance import Balance, GradNorm
from ..data import load_array
from ..job import ModelSettings, parse_settings
from ..task import Task
from ..tensor_files import load_tensors
from .corpus import Corpus
from .tags import NO_TAGS, TagPlan
from .translator import Translator, Vocabulary


class TranslationTask(Task):
    model: Translator
    dev: Corpus

    def __init__(self, folder: Path, spec: dict[str, Any]) -> None:
        data = folder / spec["data"]
        sizes = json.loads((data / "data.json").read_text(encoding="utf-8"))
        vocabulary = Vocabulary(sizes["vocabulary"], sizes["targetVocabulary"])
        tagging = spec.get("tagging")
        plan = NO_TAGS
        if tagging:
            plan = TagPlan(vocabulary.target_size, tuple(sizes["targetTags"]), tagging["approach"], tagging["sharing"])
        model = Translator(parse_settings(ModelSettings, spec["model"]), vocabulary, plan)
        if plan.interleaved:
            model.expected[load_array(data, "target.unfinished").tolist()] = 0
        weights = load_array(folder / spec["weights"], "weights") if "weights" in spec else None
        balance = choose_balance(model, tagging["weight"] if tagging else 0.5)
        super().__init__(model, Corpus(data, "train", plan, weights), Corpus(data, "dev", plan), balance)

    def describe_dev(self, sums: list[float]) -> dict[str, float]:
        """Per word, not per piece. `devLoss` leaves tags out."""
        losses = self.model.losses
        names = [*(f"dev{name}Loss" for name in losses), *(f"dev{name}Accuracy" for name in losses[1:])]
        words = len(self.dev.target.sentences.values)
        return {name: total / words for name, total in zip(names, sums, strict=True)}

    def notes(self, length_ratio: float) -> dict[str, Any]:
        model = self.model
        return {
            "model": asdict(model.settings),
            "vocabulary": asdict(model.vocabulary),
            "tags": asdict(model.plan),
            "length_ratio": length_ratio,
        }


def choose_balance(model: Translator, weight: float | str) -> Balance:
    if isinstance(weight, str):
        return GradNorm(len(model.losses), model.last_shared_matrix)
    return Balance([2 * (1 - weight), *[2 * weight] * len(model.plan.sizes)])


def load_translator(path: Path) -> tuple[Translator, float]:
    """Also gives the target tokens per source token in training, which bounds a search."""
    weights, notes = load_tensors(path)
    plan = TagPlan(**notes.get("tags", {}))
    model = Translator(ModelSettings(**notes["model"]), Vocabulary(**notes["vocabulary"]), plan)
    model.load_state_dict(weights)
    return model.eval(), notes["length_ratio"]
