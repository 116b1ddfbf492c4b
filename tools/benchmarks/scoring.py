"""BLEU, chrF and chrF++ with the paired bootstrap, against sacreBLEU's command: REFERENCE OUTPUT OUTPUT..."""

import sys
from pathlib import Path

from processes import MORPHGRID, measure

SACREBLEU = str(Path(sys.executable).with_name("sacrebleu"))
REPEATS = 3


def main() -> None:
    if len(sys.argv) < 4:
        raise SystemExit(__doc__)
    reference, *outputs = sys.argv[1:]
    commands = {
        "morphgrid: BLEU, chrF, chrF++": [*MORPHGRID, "score", "--ref", reference, "--hyp", *outputs],
        "sacreBLEU: BLEU, chrF++": [
            *(SACREBLEU, reference, "--input", *outputs, "--metrics", "bleu", "chrf", "--chrf-word-order", "2"),
            *("--paired-bs", "--format", "text"),
        ],
    }
    seconds = {name: min(measure(command) for _ in range(REPEATS)).seconds for name, command in commands.items()}
    ours = next(iter(seconds.values()))
    for name, taken in seconds.items():
        print(f"{name:32}{taken:6.2f} s {taken / ours:5.1f}x")


if __name__ == "__main__":
    main()
