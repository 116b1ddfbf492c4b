"""Runs VOLT's own program and morphgrid on the same text, and compares sizes and merges.

    .venv/bin/python tools/benchmarks/volt.py VOLT_CHECKOUT SOURCE_FILE TARGET_FILE

The checkout is of github.com/Jingjing-NLP/VOLT. The program needs tqdm, NumPy and SciPy.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from processes import MORPHGRID, SUBWORD_NMT, measure


def make_solver(checkout: Path, folder: Path) -> None:
    """The program uses only the Sinkhorn solver of its changed copy of POT, which needs no compiling."""
    package = folder / "ot"
    package.mkdir()
    for name in ("bregman.py", "utils.py"):
        shutil.copy(checkout / "POT" / "ot" / name, package)
    (package / "plot.py").touch()
    (package / "__init__.py").write_text("from .bregman import sinkhorn\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("texts", type=Path, nargs=2)
    arguments = parser.parse_args()
    checkout, texts = arguments.checkout.resolve(), [str(path.resolve()) for path in arguments.texts]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.chdir(folder)
        make_solver(checkout, folder)
        os.environ["PYTHONPATH"] = name
        # These are subword-nmt's codes, byte for byte, and come much sooner.
        measure([*MORPHGRID, "segment", "learn", "bpe", "--merges", "30000", "--output", "codes", "--input", *texts])
        for text, output in zip(texts, ("source", "target"), strict=True):
            subprocess.run([*SUBWORD_NMT, "apply-bpe", "-c", "codes", "-i", text, "-o", output], check=True)
        options = "--source_file source --target_file target --token_candidate_file codes --vocab_file theirs"
        theirs = measure([sys.executable, str(checkout / "ot_run.py"), *options.split(), "--interval", "400"])
        ours = measure(
            [*MORPHGRID, "segment", "learn", "volt", "--format", "json", "--output", "ours", "--input", *texts],
            stdout=folder / "facts",
        )
        their_merges, our_merges = (Path(file).read_text().split("\n")[:-1] for file in ("theirs", "ours"))
        their_size, our_size = int(Path("size.txt").read_text()), json.loads(Path("facts").read_text())["size"]
        print(f"program:   size {their_size}, {len(their_merges)} merges, {theirs.seconds:.0f} s")
        print(f"morphgrid: size {our_size}, {len(our_merges) - 1} merges, {ours.seconds:.0f} s")
        print("The merges are the same." if their_merges == our_merges[1:] else "The merges differ.")


if __name__ == "__main__":
    main()
