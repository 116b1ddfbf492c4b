"""Training a translator from an encoded corpus, and loading one."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..characters.hierarchical import Hierarchical
from ..characters.latent import LatentMorphology
from ..data import load_array
from ..job import ModelSettings, parse_settings
from ..priors.straight_through import StraightThrough
from ..priors.wake_sleep import WakeSleep
from ..task import Task
from ..tensor_files import load_tensors
from .corpus import Corpus
from .tags import NO_TAGS, TagPlan
from .translator import Translator, Vocabulary

# By a job's `variant.kind`. A job without a variant has the plain translator.
KINDS: dict[str, type[Translator]] = {
    "hierarchical": Hierarchical,
    "latent": LatentMorphology,
    "wake-sleep": WakeSleep,
    "vae": StraightThrough,
}


def build(settings: ModelSettings, vocabulary: Vocabulary, plan: TagPlan, variant: dict[str, Any] | None) -> Translator:
    return (KINDS[variant["kind"]] if variant else Translator)(settings, vocabulary, plan, variant)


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
        self._variant = spec.get("variant")
        model = build(parse_settings(ModelSettings, spec["model"]), vocabulary, plan, self._variant)
        weights = load_array(folder / spec["weights"], "weights") if "weights" in spec else None
        train, dev = model.corpus_type(data, "train", plan, weights), model.corpus_type(data, "dev", plan)
        model.study(data, train)
        super().__init__(model, train, dev, model.balance(tagging["weight"] if tagging else 0.5))

    def describe_dev(self, sums: list[float]) -> dict[str, float]:
        words = len(self.dev.target.sentences.values)
        return self.model.describe_dev([total / words for total in sums])

    def notes(self, length_ratio: float) -> dict[str, Any]:
        model = self.model
        return {
            "model": asdict(model.settings),
            "vocabulary": asdict(model.vocabulary),
            "tags": asdict(model.plan),
            "variant": self._variant,
            "length_ratio": length_ratio,
        }


def load_translator(path: Path) -> tuple[Translator, float]:
    """Also gives the target tokens per source token in training, which bounds a search."""
    weights, notes = load_tensors(path)
    plan = TagPlan(**notes.get("tags", {}))
    model = build(ModelSettings(**notes["model"]), Vocabulary(**notes["vocabulary"]), plan, notes.get("variant"))
    model.load_state_dict(weights)
    return model.eval(), notes["length_ratio"]
