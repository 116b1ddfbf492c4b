"""Fine-tuning a pretrained model in the shared loop, and translating with one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from ..data import Ints, Ragged, load_array
from ..device import describe_platform
from ..errors import JobError
from ..job import GREEDY, DecodingSettings, Job, parse_settings
from ..task import Task
from ..training.balance import Balance
from ..translation.corpus import Pairs
from ..translation.scoring import score_texts
from .model import Pretrained, load_pretrained
from .source import require_memory
from .vocabulary import Vocabulary, read_description, read_lines

# The weights, their gradient, two moments, their average, the best so far, and copies to compute, validate and save.
BYTES_PER_TRAINED_WEIGHT = 40
BYTES_PER_FROZEN_WEIGHT = 8


@dataclass
class Texts:
    pairs: Pairs
    sizes: Ints

    def take(self, indices: Ints, salts: NDArray[np.uint64] | None = None) -> Pairs:
        return self.pairs.take(indices)


def as_scored(texts: Sequence[str]) -> Ragged:
    """Code points, with punctuation apart and a space after every word."""
    spaced = ["".join(f"{word} " for word in re.sub(r'([.,!?;:"()])', r" \1 ", text).split()) for text in texts]
    return Ragged.of([list(map(ord, text)) for text in spaced])


def longest_input(vocabulary: Vocabulary) -> int:
    return int(getattr(vocabulary.config, "max_position_embeddings", 4096))


class PretrainedTask(Task):
    dev: Texts

    def __init__(self, folder: Path, spec: dict[str, Any]) -> None:
        data = folder / spec["data"]
        description = read_description(data)
        self._vocabulary = vocabulary = Vocabulary(description)
        self._rank: int | None = spec["variant"].get("rank")
        self._metric: str = spec["metric"]
        self._references = as_scored(read_lines(data / "dev.target"))

        def read(part: str, weights: Ints | None = None) -> Texts:
            segmented = (data / f"{part}.pieces").exists()
            targets = read_lines(data / f"{part}.{'pieces' if segmented else 'target'}")
            most = longest_input(vocabulary)
            source = Ragged.of([vocabulary.source(line)[:most] for line in read_lines(data / f"{part}.source")])
            target = Ragged.of([vocabulary.target(line, segmented)[:most] for line in targets])
            return Texts(Pairs(source, target, (), weights), load_array(data, f"{part}.sizes"))

        train = read("train", load_array(folder / spec["weights"], "weights") if "weights" in spec else None)
        super().__init__(Pretrained(description, vocabulary, self._rank), train, read("dev"), Balance([1.0]))

    def check(self, device: torch.device) -> None:
        weights = list(self.model.parameters())
        needed = sum(
            each.numel() * (BYTES_PER_TRAINED_WEIGHT if each.requires_grad else BYTES_PER_FROZEN_WEIGHT)
            for each in weights
        )
        require_memory(needed, device, "take a smaller one" if self._rank else "set system.fineTune to lora")

    def describe_dev(self, sums: list[float], indices: Ints) -> dict[str, float]:
        return {"devLoss": sums[0] / int(self.dev.sizes[indices].sum())}

    def score(self, model: Pretrained, indices: Ints, measures: dict[str, float], on_step: Callable[[], None]) -> float:
        outputs = model.translate(self.dev.take(indices).source, GREEDY, lambda _: on_step())
        return score_texts(self._metric, as_scored(self._vocabulary.decode(outputs)), self._references.take(indices))

    def notes(self, length_ratio: float) -> dict[str, Any]:
        return {"rank": self._rank}


def translate_text(job: Job, spec: dict[str, Any], device: torch.device) -> dict[str, Any]:
    """Translates `input.txt` into `output.txt`, in fp32."""
    folder = job.folder / spec["model"]
    require_memory(4 * read_description(folder)["parameters"], device, "take a smaller one")
    with job.waiting():
        model, vocabulary = load_pretrained(folder)
    sources = Ragged.of([vocabulary.source(line) for line in read_lines(job.folder / "input.txt")])
    if (longest := sources.lengths.max(initial=0)) > longest_input(vocabulary):
        raise JobError(f"a sentence has {longest} pieces, and the model reads at most {longest_input(vocabulary)}")
    platform = describe_platform(device, torch.float32)
    job.emit("started", **platform)
    settings = parse_settings(DecodingSettings, spec["decoding"])
    outputs = model.to(device).translate(sources, settings, partial(job.proceed, total=len(sources)))
    (job.folder / "output.txt").write_bytes("".join(f"{text}\n" for text in vocabulary.decode(outputs)).encode())
    return {**platform, "unknown": int((sources.values == vocabulary.tokenizer.unk_token_id).sum())}
