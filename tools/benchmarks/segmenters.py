"""Times morphgrid's segmenters beside their peers: whole processes, on one core.

.venv/bin/python tools/benchmarks/segmenters.py {bpe,scale,morfessor,unigram} TEXT...
"""

import argparse
import gzip
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from processes import MORPHGRID, SUBWORD_NMT, Usage, measure

TOKENIZERS_LEARN = """
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
tokenizer = Tokenizer(models.BPE(end_of_word_suffix="</w>"))
tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
tokenizer.train(["text"], trainers.BpeTrainer(vocab_size={size}, end_of_word_suffix="</w>", show_progress=False))
tokenizer.save("tokenizers{size}.json")
"""
TOKENIZERS_APPLY = """
import sys
from tokenizers import Tokenizer
tokenizer = Tokenizer.from_file("tokenizers2000.json")
tokenizer.model.dropout = {dropout} or None
for encoding in tokenizer.encode_batch(open("text").read().split("\\n")):
    sys.stdout.write(" ".join(encoding.tokens) + "\\n")
"""
SENTENCEPIECE_LEARN = """
import sentencepiece
sentencepiece.SentencePieceTrainer.train(
    input="text", model_prefix="{kind}{size}", model_type="{kind}", vocab_size={size}, character_coverage=1,
    normalization_rule_name="identity", num_threads=1, minloglevel=2)
"""
SENTENCEPIECE_APPLY = """
import sys, sentencepiece
model = sentencepiece.SentencePieceProcessor("{kind}2000.model", num_threads=1)
lines = open("text").read().split("\\n")
for pieces in model.encode(lines, out_type=str, enable_sampling={dropout} > 0, alpha={dropout}):
    sys.stdout.write(" ".join(pieces) + "\\n")
"""


def python(program: str, **values: object) -> list[str]:
    return [sys.executable, "-c", program.format(**values)]


def segment(options: str) -> list[str]:
    return [*MORPHGRID, "segment", *options.split()]


def fastest(command: list[str]) -> Usage:
    """The best of three, unless one run is long enough to be steady."""
    first = measure(command, Path("output"))
    return first if first.seconds > 8 else min(first, *(measure(command, Path("output")) for _ in range(2)))


def race(title: str, ours: list[str], peers: dict[str, list[str]]) -> None:
    own = fastest(ours).seconds
    times = {name: fastest(command).seconds for name, command in peers.items()}
    others = ", ".join(f"{name} {seconds:.2f} s ({seconds / own:.1f}x)" for name, seconds in times.items())
    print(f"{title}: morphgrid {own:.2f} s, {others}", flush=True)


def bpe() -> None:
    race(
        "learn 10,000 merges",
        segment("learn bpe --input text --output large --merges 10000"),
        {
            "subword-nmt": [*SUBWORD_NMT, "learn-bpe", "-s", "10000", "-i", "text"],
            "tokenizers": python(TOKENIZERS_LEARN, size=10000),
            "SentencePiece": python(SENTENCEPIECE_LEARN, kind="bpe", size=10000),
        },
    )
    measure(segment("learn bpe --input text --output codes --merges 2000"))
    measure(python(TOKENIZERS_LEARN, size=2000))
    measure(python(SENTENCEPIECE_LEARN, kind="bpe", size=2000))
    for dropout in (0, 0.1):
        race(
            f"apply 2,000 merges, dropout {dropout}",
            segment(f"apply --model codes --input text --dropout {dropout}"),
            {
                "subword-nmt": [*SUBWORD_NMT, "apply-bpe", "-c", "codes", "-i", "text", "--dropout", str(dropout)],
                "tokenizers": python(TOKENIZERS_APPLY, dropout=dropout),
                "SentencePiece": python(SENTENCEPIECE_APPLY, kind="bpe", dropout=dropout),
            },
        )


def scale() -> None:
    """Each copy has its letters rotated, so that ten times the text has ten times the word types too."""
    text, letters = Path("text").read_text(), "abcdefghijklmnopqrstuvwxyz"
    with open("tenfold", "w") as file:
        for shift in range(10):
            file.write(text.translate(str.maketrans(letters, letters[shift:] + letters[:shift])))
    for options in (
        "learn bpe --output large --merges 10000",
        "apply --model codes",
        "apply --model codes --dropout 0.1",
    ):
        measure(segment("learn bpe --input text --output codes --merges 2000"))
        once, tenfold = (fastest(segment(f"{options} --input {name}")) for name in ("text", "tenfold"))
        print(
            f"{options}: {once.seconds:.2f} s and {once.megabytes:.0f} MB, tenfold {tenfold.seconds:.2f} s"
            f" ({tenfold.seconds / once.seconds:.1f}x) and {tenfold.megabytes:.0f} MB",
            flush=True,
        )


def morfessor() -> None:
    ours = fastest(segment("learn morfessor --input text --output ours --format json"))
    cost = json.loads(Path("output").read_text())["cost"]
    program = str(Path(sys.executable).with_name("morfessor-train"))
    theirs = measure([program, *["text", "-S", "theirs", "-d", "ones", "-e", "utf-8", "-r", "1", "--logfile", "log"]])
    their_cost = float(re.findall(r"Final cost: (\S+)", Path("log").read_text())[0])
    print(
        f"morphgrid {ours.seconds:.2f} s, cost {cost:,.0f}; Morfessor {theirs.seconds:.1f} s"
        f" ({theirs.seconds / ours.seconds:.1f}x), cost {their_cost:,.0f} ({cost / their_cost - 1:+.2%})"
    )


def unigram() -> None:
    race(
        "learn 2,000 pieces",
        segment("learn unigram --input text --output ours --pieces 2000"),
        {"SentencePiece": python(SENTENCEPIECE_LEARN, kind="unigram", size=2000)},
    )
    race(
        "apply",
        segment("apply --model ours --input text"),
        {"SentencePiece": python(SENTENCEPIECE_APPLY, kind="unigram", dropout=0)},
    )
    measure(segment("compare --model ours unigram2000.vocab --input text"), Path("output"))
    print(Path("output").read_text())


def main() -> None:
    benchmarks = {function.__name__: function for function in (bpe, scale, morfessor, unigram)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("texts", type=Path, nargs="+")
    arguments = parser.parse_args()
    text = b"".join(gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in arguments.texts)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("text").write_bytes(text)
        benchmarks[arguments.benchmark]()


if __name__ == "__main__":
    main()
