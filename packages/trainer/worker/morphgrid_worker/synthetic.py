"""Made-up corpora in the layout of a job folder, for tests and benchmarks that have no Node."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from .data import END, Ints, Ragged, load_array, offsets_of
from .job import FORMAT
from .translation.scoring import SPACE, spell_out


def save_ragged(folder: Path, name: str, values: Ints, lengths: Ints) -> None:
    np.save(folder / f"{name}.npy", values.astype(np.int32))
    np.save(folder / f"{name}.offsets.npy", offsets_of(lengths).astype(np.int32))


def write_spellings(folder: Path, pieces: int, tags: int = 0, side: str = "target") -> None:
    """Makes each piece a word of one letter, and spells the dev references so."""
    letters = np.stack([0x100 + np.arange(pieces), np.full(pieces, SPACE)], axis=1)
    save_ragged(folder, "pieces", letters.flatten(), np.repeat([2, 0], [pieces, tags]))
    words = Ragged.load(folder, f"{side}.segmentations").take(load_array(folder, f"{side}.plain"))
    texts = spell_out(spell_out(Ragged.load(folder, f"dev.{side}"), words), Ragged.load(folder, "pieces"))
    save_ragged(folder, f"dev.{side}.text", texts.values, texts.lengths)


def write_corpus(folder: Path, pairs: int, types: int, pieces: int, mean_words: float, pool: int = 0) -> None:
    """A word-for-word cipher. A word has one to three pieces, in `pool` further spellings if asked."""
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(0)
    for part, count in (("train", pairs), ("dev", min(pairs // 5, 200))):
        lengths = np.minimum(1 + random.gamma(3, (mean_words - 0.5) / 3, count).astype(np.int64), 100)
        words = random.integers(types, size=lengths.sum())
        for side in ("source", "target"):
            save_ragged(folder, f"{part}.{side}", words, lengths)
    for side, shares in (("source", [0.7, 0.25, 0.05]), ("target", [0.45, 0.3, 0.25])):
        lengths = random.choice([1, 2, 3], size=types * (1 + pool), p=shares)
        save_ragged(folder, f"{side}.segmentations", random.integers(END + 1, pieces, size=lengths.sum()), lengths)
        save_ragged(folder, f"{side}.pools", types + np.arange(types * pool), np.full(types if pool else 0, pool))
        np.save(folder / f"{side}.plain.npy", np.arange(types, dtype=np.int32))
    (folder / "data.json").write_text(json.dumps({"vocabulary": pieces, "targetVocabulary": pieces}))
    write_spellings(folder, pieces)


def write_tagged_corpus(folder: Path, pairs: int, layers: int, mean_words: float = 2.5) -> None:
    """A cipher of 12 words, each of one or two pieces. Ids 3 to 8 are unfinished pieces, and 9 to 20 end a word.

    In layer k, which has 4 tags from id 21 + 4k, word w has tag (w + k) % 4.
    """
    write_corpus(folder, pairs, types=12, pieces=21, mean_words=mean_words)
    words = [[3 + word // 2] * (word % 2) + [9 + word] for word in range(12)]
    save_ragged(folder, "target.segmentations", np.concatenate(words), np.array([len(word) for word in words]))
    save_ragged(folder, "source.segmentations", 9 + np.arange(12), np.ones(12, np.int64))
    np.save(folder / "target.unfinished.npy", np.arange(3, 9))
    for part in ("train", "dev"):
        for layer in range(layers):
            tags = 21 + 4 * layer + (np.load(folder / f"{part}.target.npy") + layer) % 4
            np.save(folder / f"{part}.target.tags{layer}.npy", tags)
    sizes = {"vocabulary": 21 + 5 * layers, "targetVocabulary": 21, "targetTags": [4] * layers}
    (folder / "data.json").write_text(json.dumps(sizes))
    write_spellings(folder, 21, 5 * layers)


def write_job(
    folder: Path, data: Path, model: dict[str, Any], training: dict[str, Any], seed: int = 1, **more: object
) -> Path:
    defaults = {
        "accumulate": 1,
        "schedule": "inverseSqrt",
        "weightDecay": 0,
        "labelSmoothing": 0.1,
        "clip": 1,
        "averageCheckpoints": 1,
        "precision": "auto",
    }
    spec = {"format": FORMAT, "task": "train", "data": str(data), "metric": "chrf++", "seed": seed, **more}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "job.json").write_text(json.dumps({**spec, "model": model, "training": defaults | training}))
    return folder
