#!/usr/bin/env python3
"""Translates standard input line for line: python translate.py [--device cuda] [--beam N] < in.txt > out.txt

It needs only the folder that it stands in, and: pip install ctranslate2 tokenizers
"""

import argparse
import itertools
import json
import re
import sys
import unicodedata
from pathlib import Path
from typing import Any

import ctranslate2
from tokenizers import Tokenizer

FOLDER = Path(__file__).parent
SETTINGS = json.loads((FOLDER / "settings.json").read_bytes())
TOKENS = set(SETTINGS["tokens"])
WORDS, TOKENIZER = (Tokenizer.from_file(str(FOLDER / name)) for name in ("words.json", "tokenizer.json"))
# In tokens, this stands where a word touches its neighbour, and @@ ends a piece that is not its word's last.
GLUE = "￭"
TERMINALS = set(".!?…‼⁇⁈⁉։؟۔।॥።፧။།。！？")  # noqa: RUF001
UNSPACED = "。！？"  # noqa: RUF001
LINES_AT_ONCE = 2000

# Each word with the space before it.
Words = list[tuple[str, str]]


def find_words(line: str) -> Words:
    text = WORDS.normalizer.normalize_str(line)
    found = WORDS.pre_tokenizer.pre_tokenize_str(text)
    ends = [0, *(end for _, (_, end) in found)]
    return [(text[before:start], word) for (word, (start, _)), before in zip(found, ends, strict=False)]


def find_sentences(words: Words) -> list[Words]:
    """A line with more sentences than the model is used to is cut into them."""
    habits, starts = SETTINGS.get("sentences"), [0]
    has_capitals = any(word != word.lower() for _, word in words)
    at = 1
    while habits and at < len(words) - 1:
        before, mark = words[at - 1][1], words[at][1]
        at += 1
        if mark not in TERMINALS:
            continue
        while at < len(words) and (words[at][1] in TERMINALS or (not words[at][0] and is_closing(words[at][1][0]))):
            at += 1
        if at == len(words) or not (words[at][0] or mark in UNSPACED):
            continue
        first = words[at][1][0]
        goes_on = first in ",;:" or unicodedata.category(first) in ("Pe", "Pf") or (has_capitals and first.islower())
        short = re.fullmatch(r"[^\W\d]|\d\d?|.*[^\W\d]\.[^\W\d].*|[A-Z][b-df-hj-np-tv-xz]{1,2}", before)
        if not goes_on and not (mark == "." and (short or before in habits["abbreviations"])):
            starts.append(at)
    if not habits or len(starts) <= habits["perLine"]:
        return [words] if words else []
    return [words[start:end] for start, end in itertools.pairwise([*starts, len(words)])]


def is_closing(character: str) -> bool:
    return character in "\"'" or unicodedata.category(character) in ("Pe", "Pf", "Pi")


def spell(text: str, mark: str = "", continues: bool = False) -> list[str]:
    """With the longest tokens that the model has."""
    tokens, start = [], 0
    while start < len(text):
        ends = range(min(len(text), start + 32), start, -1)
        options = [(text[start:end] + mark * (continues or end < len(text)), end) for end in ends]
        options += [(text[start], start + 1), (text[start] + mark, start + 1)]
        token, start = next((option for option in options if option[0] in TOKENS), ("<unk>", start + 1))
        tokens.append(token)
    return tokens


def split_word(word: str) -> list[str]:
    start, data = SETTINGS["wordStart"], word.encode()
    ends = [token.offsets[1] - len(start.encode()) for token in TOKENIZER.model.tokenize(start + word)]
    return [data[begin:end].decode() for begin, end in itertools.pairwise([0, *ends]) if end > begin]


def encode_own(words: Words) -> list[list[str]]:
    """A sentence far longer than any in training is cut into parts."""
    parts: list[list[str]] = [[]]
    is_sign = [unicodedata.category(word[0])[0] not in "LN" for _, word in words]
    leads = [
        i + 1 < len(words) and not words[i + 1][0] and is_sign[i] and not is_sign[i + 1] for i in range(len(words))
    ]
    for i, (space, word) in enumerate(words):
        pieces, tokens = split_word(word), []
        for n, piece in enumerate(pieces):
            last = n == len(pieces) - 1
            bare = piece if last else f"{piece}@@"
            marked = GLUE * (n == 0 and i > 0 and not space and not leads[i - 1]) + bare + GLUE * (last and leads[i])
            tokens += [marked] if marked in TOKENS else [bare] if bare in TOKENS else spell(piece, "@@", not last)
        if parts[-1] and len(parts[-1]) + len(tokens) > SETTINGS["longestPart"]:
            parts.append([])
        parts[-1] += tokens
    return parts


def encode_pretrained(words: Words, model: dict[str, Any]) -> list[list[str]]:
    def cut(text: str) -> list[str]:
        found = TOKENIZER.encode(text, add_special_tokens=False)
        if not model["extended"] or model["unknown"] not in found.ids:
            return [SETTINGS["tokens"][id] for id in found.ids]
        return [token for word in text.split() for token in cut(word)] if " " in text else spell(f"▁{text}")

    text = "".join(space + word for space, word in words).strip()
    return [model["before"] + cut(model["prefix"] + text) + model["after"]]


def decode(tokens: list[str], model: dict[str, Any] | None) -> str:
    if model:
        return " ".join("".join(token for token in tokens if token not in model["skipped"]).replace("▁", " ").split())
    text = " ".join(token for token in tokens if token != "<unk>" or not SETTINGS["spellsTarget"])
    return re.sub(f"(?:@@|{GLUE})(?: {GLUE}?|$)|(?: |^){GLUE}", "", text).replace("&#xFFED;", GLUE)


def respell(text: str) -> str:
    """As the references were spelt."""
    spelling = SETTINGS.get("spelling", {})
    form: Any = "NFD" if spelling.get("decomposed") else "NFC"
    text = unicodedata.normalize(form, text)
    for character in spelling.get("characters", ""):
        text = text.replace(unicodedata.normalize(form, character), character)
    return text


def translate(translator: ctranslate2.Translator, lines: list[str], beam: int) -> list[str]:
    model = SETTINGS.get("pretrained")
    sentences = [find_sentences(find_words(line)) for line in lines]
    inputs = [
        [part for each in own for part in (encode_pretrained(each, model) if model else encode_own(each))]
        for own in sentences
    ]
    parts = [part for own in inputs for part in own]
    limits = [
        48 * (len(part) // 16) + 63 - model["forcesEnd"]
        if model
        else int(2 * SETTINGS["lengthRatio"] * (len(part) + 1) + 10) - 1
        for part in parts
    ]
    results = translator.translate_batch(
        parts,
        target_prefix=[model["opening"]] * len(parts) if model and model["opening"] else None,
        beam_size=beam,
        length_penalty=SETTINGS["decoding"]["lengthPenalty"],
        max_input_length=0,
        max_decoding_length=max(limits, default=1),
        max_batch_size=64,
    )
    texts = (decode(result.hypotheses[0][:limit], model) for result, limit in zip(results, limits, strict=True))
    return [
        respell(re.sub(f"(?<=[{UNSPACED}])\n", "", "\n".join(next(texts) for _ in own)).replace("\n", " "))
        for own in inputs
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--beam", type=int, default=SETTINGS["decoding"]["beam"])
    options = parser.parse_args()
    translator = ctranslate2.Translator(str(FOLDER / "model"), device=options.device, intra_threads=options.threads)
    while lines := [line.decode().rstrip("\r\n") for line in itertools.islice(sys.stdin.buffer, LINES_AT_ONCE)]:
        sys.stdout.buffer.write("".join(f"{text}\n" for text in translate(translator, lines, options.beam)).encode())


if __name__ == "__main__":
    main()
