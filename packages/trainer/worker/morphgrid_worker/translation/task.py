"""Training a translator from an encoded corpus, and loading one."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from ..characters.hierarchical import Hierarchical
from ..characters.latent import LatentMorphology
from ..data import END, Ints, Ragged, even_sample, load_array
from ..job import GREEDY, ModelSettings, parse_settings
from ..priors.straight_through import StraightThrough
from ..priors.wake_sleep import WakeSleep
from ..task import Task
from ..tensor_files import load_tensors
from ..training.regularisation import fit_to_data
from .corpus import Corpus
from .decode import translate_all
from .scoring import score_texts, spell_out
from .tags import NO_TAGS, TagPlan
from .translator import Translator, Vocabulary

# By a job's `variant.kind`. A job without a variant has the plain translator.
KINDS: dict[str, type[Translator]] = {
    "hierarchical": Hierarchical,
    "latent": LatentMorphology,
    "wake-sleep": WakeSleep,
    "vae": StraightThrough,
}


def kind_of(variant: dict[str, Any] | None) -> type[Translator]:
    return KINDS[variant["kind"]] if variant else Translator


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
        weights = load_array(folder / spec["weights"], "weights") if "weights" in spec else None
        kind = kind_of(self._variant)
        train, dev = kind.corpus_type(data, "train", plan, weights), kind.corpus_type(data, "dev", plan)
        model = kind(parse_settings(ModelSettings, fit_to_data(spec, "model", train)), vocabulary, plan, self._variant)
        model.study(data, train)
        self._parent = folder / spec["parent"] / "model.safetensors" if "parent" in spec else None
        self._folder = folder
        self._metric: str = spec["metric"]
        self._pieces = Ragged.load(data, "pieces")
        self._references = Ragged.load(data, f"dev.{model.scored_side}.text")
        sample = train.take(even_sample(len(train), 2000))
        self._length_ratio = sample.target_tokens / sample.source_tokens
        super().__init__(model, train, dev, model.balance(tagging["weight"] if tagging else 0.5))

    def initialise(self, seed: int) -> None:
        """Takes from a parent the layers that it has too, and the embeddings of the pieces that both know."""
        super().initialise(seed)
        if self._parent is None:
            return
        weights, _ = load_tensors(self._parent)
        rows = torch.tensor(load_array(self._folder, "inherited"), dtype=torch.long)
        self.model.embeddings.data[rows >= 0] = weights.pop("embeddings")[rows[rows >= 0]]
        for name, parameter in self.model.named_parameters():
            if name in weights and weights[name].shape == parameter.shape:
                parameter.data.copy_(weights[name])

    def describe_dev(self, sums: list[float], indices: Ints) -> dict[str, float]:
        words = int(self.dev.target.sentences.lengths[indices].sum())
        return self.model.describe_dev([total / words for total in sums])

    def score(self, model: Translator, indices: Ints, measures: dict[str, float], on_step: Callable[[], None]) -> float:
        outputs = translate_all(model, self.dev.take(indices).source, GREEDY, self._length_ratio, lambda _: on_step())
        # An output may go on after END, with the analyses of its words.
        texts = spell_out(Ragged.of([ids[: [*ids, END].index(END)] for ids in outputs]), self._pieces)
        return score_texts(self._metric, texts, self._references.take(indices))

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
    variant = notes.get("variant")
    model = kind_of(variant)(ModelSettings(**notes["model"]), Vocabulary(**notes["vocabulary"]), plan, variant)
    model.load_state_dict(weights)
    return model.eval(), notes["length_ratio"]
