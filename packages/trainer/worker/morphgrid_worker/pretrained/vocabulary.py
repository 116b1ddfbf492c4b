"""A pretrained tokenizer, with the tokens that a corpus adds to it.

Added tokens stay out of the tokenizer itself, which would put a space on either side of each.
"""

import json
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from ..errors import JobError
from ..job import Job
from .source import LANGUAGE_TOKEN, load_tokenizer, locate, vocabulary_of

SPACE = "▁"


def read_lines(path: Path) -> list[str]:
    return path.read_bytes().decode().split("\n")[:-1]


def read_description(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / "codec.json").read_bytes())["pretrained"])


class Vocabulary:
    def __init__(self, description: dict[str, Any]) -> None:
        folder = locate(description["source"], weights=False)
        self.tokenizer = load_tokenizer(folder)
        self.config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        self.ids = vocabulary_of(self.tokenizer)
        self.added: list[tuple[str, list[int]]] = []
        """Each token, and those from whose mean it starts."""
        for token, origins in description.get("added", []):
            self.add(token, origins)
        self._codes: dict[str, str] = description.get("codes", {})
        self._prefix: str = description.get("prefix", "")
        # The first mBART has the language last, and starts its decoder with it.
        self._code_is_last = isinstance(self.tokenizer, transformers.MBartTokenizer)

    @property
    def size(self) -> int:
        return int(self.config.vocab_size) + len(self.added)

    def add(self, token: str, origins: list[int]) -> None:
        self.ids[token] = self.size
        self.added.append((token, origins))

    def own_ids(self, text: str, target: bool = False) -> list[int]:
        """Marian cuts each language with a model of its own."""
        given = {"text_target" if target and self.config.model_type == "marian" else "text": text}
        return list(self.tokenizer(**given, add_special_tokens=False, split_special_tokens=True)["input_ids"])

    def spell(self, text: str) -> list[int]:
        """With the longest tokens that there are."""
        ids, start = [], 0
        while start < len(text):
            ends = range(min(len(text), start + 32), start, -1)
            end = next((end for end in ends if text[start:end] in self.ids), start + 1)
            ids.append(self.ids.get(text[start:end], self.tokenizer.unk_token_id))
            start = end
        return ids

    def encode(self, text: str, target: bool = False) -> list[int]:
        ids, unknown = self.own_ids(text, target), self.tokenizer.unk_token_id
        if not self.added or unknown not in ids:
            return ids
        words = [(word, self.own_ids(word, target)) for word in text.split()]
        return [id for word, own in words for id in (self.spell(SPACE + word) if unknown in own else own)]

    def source(self, text: str) -> list[int]:
        return self.framed(self.encode(self._prefix + text))

    def framed(self, pieces: list[int]) -> list[int]:
        ids = [*pieces, self.tokenizer.eos_token_id]
        side = "target" if self.config.model_type == "marian" else "source"
        code = [self.ids[self._codes[side]]] if side in self._codes else []
        return ids + code if self._code_is_last else code + ids

    @property
    def opening(self) -> list[int]:
        """What the decoder reads before the first piece of its output."""
        if "target" not in self._codes or self.config.model_type == "marian":
            return [self.config.decoder_start_token_id]
        code = self.ids[self._codes["target"]]
        return [code] if self._code_is_last else [self.tokenizer.eos_token_id, code]

    def target(self, text: str, segmented: bool) -> list[int]:
        ids = [id for piece in text.split() for id in self.spell(piece)] if segmented else self.encode(text, True)
        return [*self.opening, *ids, self.tokenizer.eos_token_id]

    def decode(self, outputs: Sequence[Sequence[int]]) -> list[str]:
        skipped = {*self.tokenizer.all_special_ids, *self.opening}
        kept = [[id for id in ids if id not in skipped] for ids in outputs]
        if self.added:
            tokens = {id: token for token, id in self.ids.items()}
            texts = ["".join(tokens.get(id, "") for id in ids).replace(SPACE, " ") for ids in kept]
        else:
            texts = [self.tokenizer.decode([id for id in ids if id < len(self.tokenizer)]) for ids in kept]
        return [" ".join(text.split()) for text in texts]

    def add_characters(self, lines: Iterable[str]) -> None:
        """A letter starts as the one under its accents."""
        unknown = self.tokenizer.unk_token_id
        for character in sorted({character for line in lines for character in line}):
            if character not in self.ids and unknown in self.own_ids(character, True):
                self.add(character, [self.ids.get(unicodedata.normalize("NFD", character)[0], unknown)])

    def add_pieces(self, lines: Iterable[str]) -> None:
        if SPACE not in self.ids:
            raise JobError("this model reads bytes, and has no pieces to extend; set system.vocabulary to keep")
        pieces = sorted({piece for line in lines for piece in line.split()} - self.ids.keys())
        for piece, replaced in [(piece, self.spell(piece)) for piece in pieces]:
            self.add(piece, replaced)


def adapt(job: Job, spec: dict[str, Any], _: torch.device) -> dict[str, Any]:
    """Says which tokens to add for a corpus, and how well the tokenizer suits it with and without them."""
    vocabulary = Vocabulary(spec["pretrained"])
    texts = {side: read_lines(job.folder / f"train.{side}") for side in ("source", "target")}
    pieces = read_lines(job.folder / "train.pieces") if spec["vocabulary"] == "extend" else None

    def measure(side: str, segmented: bool = False) -> dict[str, float]:
        lines = (pieces if segmented and pieces else texts[side])[:: 1 + len(texts[side]) // 5000]
        ids = [id for line in lines for id in encode(line, side == "target", segmented)]
        words = sum(line.count(SPACE) if segmented else len(line.split()) for line in lines)
        return {
            "unknownRate": 100 * ids.count(vocabulary.tokenizer.unk_token_id) / len(ids),
            "piecesPerWord": len(ids) / words,
        }

    def encode(line: str, target: bool, segmented: bool) -> list[int]:
        return vocabulary.target(line, segmented)[len(vocabulary.opening) : -1] if target else vocabulary.encode(line)

    with job.waiting():
        known = [id for token, id in vocabulary.ids.items() if LANGUAGE_TOKEN.fullmatch(token)]
        for code in spec["pretrained"]["codes"].values():
            if code not in vocabulary.ids:
                vocabulary.add(code, known)
        before = measure("target")
        if spec["vocabulary"] != "keep":
            vocabulary.add_characters(texts["source"] + texts["target"])
        if pieces:
            vocabulary.add_pieces(pieces)
        return {
            "added": vocabulary.added,
            "before": before,
            "source": measure("source"),
            "target": measure("target", bool(pieces)),
        }
