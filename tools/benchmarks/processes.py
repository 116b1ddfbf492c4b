"""Times whole processes on one core."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MORPHGRID = ["node", str(Path(__file__).resolve().parents[2] / "bin" / "morphgrid.js")]
SUBWORD_NMT = [str(Path(sys.executable).with_name("subword-nmt"))]
ONE_THREAD = {"RAYON_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false", "OMP_NUM_THREADS": "1"}


@dataclass(frozen=True, order=True)
class Usage:
    seconds: float
    """Of the CPU, in all threads."""
    wall_seconds: float
    megabytes: float


def measure(command: list[str], stdout: Path | None = None) -> Usage:
    core = max(os.sched_getaffinity(0))
    with open(stdout or os.devnull, "wb") as output, tempfile.TemporaryFile() as errors:
        started = time.monotonic()
        process = subprocess.Popen(
            ["taskset", "-c", str(core), *command], stdout=output, stderr=errors, env=os.environ | ONE_THREAD
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            errors.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read().decode()[-2000:]}")
    return Usage(usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss / 1024)
