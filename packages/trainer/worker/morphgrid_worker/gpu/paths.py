"""The ways to train on a GPU, and the choice of the fastest that passes its self-check."""

import contextlib
import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import JobError
from .probe import find_gpus, nvidia_driver_version

PACKAGE = Path(__file__).parents[1]
# A check takes seconds, once PyTorch has loaded from however slow a file system.
CHECK_SECONDS = 300
# A fault with these words may lie in what else the card was doing, so it is not remembered.
PASSING_FAULTS = ("out of memory", "busy", "no answer")


@dataclass(frozen=True)
class GpuPath:
    graphs: bool
    bf16: bool

    @staticmethod
    def named(name: str) -> "GpuPath":
        return GpuPath(name.startswith("graphs"), name.endswith("bf16"))

    @property
    def name(self) -> str:
        return f"{'graphs' if self.graphs else 'eager'}-{'bf16' if self.bf16 else 'fp32'}"


# Fastest first: a small model's time goes into launching kernels, not into arithmetic.
PATHS = ["graphs-bf16", "graphs-fp32", "eager-bf16", "eager-fp32"]


def check_in_own_process(name: str) -> str | None:
    """The path's fault, if it has one. A failed capture can leave CUDA unusable in the process that tried it."""
    command = [sys.executable, "-m", "morphgrid_worker.gpu.self_check", name]
    try:
        ended = subprocess.run(
            command, cwd=PACKAGE.parent, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=CHECK_SECONDS
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {CHECK_SECONDS} s"
    if ended.returncode == 0:
        return None
    said = (ended.stdout.strip() or ended.stderr.strip()).split("\n")[-1]
    return said or f"it crashed with exit code {ended.returncode}"


def memory_file(card: str, torch_version: str) -> Path:
    """The answer holds for one card, driver, PyTorch and worker."""
    digest = hashlib.sha256(f"{card} {nvidia_driver_version()} {torch_version}".encode())
    for source in sorted(PACKAGE.rglob("*.py")):
        digest.update(source.read_bytes())
    shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("MORPHGRID_CACHE") or shared / "morphgrid") / f"gpu-{digest.hexdigest()[:16]}.json"


def choose_path(afresh: bool = False, check: Callable[[str], str | None] = check_in_own_process) -> dict[str, Any]:
    """Gives the first visible card's `path`, the `faults` of faster ones, and a `summary` for the user."""
    import torch

    card = torch.cuda.get_device_name(0)
    file = memory_file(card, torch.__version__)
    with contextlib.suppress(OSError, ValueError):
        if not afresh:
            return dict(json.loads(file.read_text(encoding="utf-8")))
    faults: dict[str, str] = {}
    has_bf16 = bool(torch.version.hip) or torch.cuda.get_device_capability(0) >= (8, 0)
    for name in [name for name in PATHS if has_bf16 or not GpuPath.named(name).bf16]:
        fault = check(name)
        if fault is None:
            break
        faults[name] = fault
    else:
        plainly = f"{card} fails its self-check even without CUDA graphs or bf16: {fault}. --device cpu goes on."
        raise JobError(find_gpus(1).fault or plainly)
    path = GpuPath.named(name)
    how = f"{'with' if path.graphs else 'without'} CUDA graphs, in {'bf16' if path.bf16 else 'fp32'}"
    failed = "".join(f" The self-check of {other} failed: {fault}." for other, fault in faults.items())
    choice = {"path": name, "faults": faults, "summary": f"{card} trains {how}.{failed}"}
    with contextlib.suppress(OSError):
        file.unlink(missing_ok=True)
        if not any(words in fault for fault in faults.values() for words in PASSING_FAULTS):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(choice), encoding="utf-8")
    return choice


if __name__ == "__main__":
    try:
        print(json.dumps(choose_path(afresh="--afresh" in sys.argv)))
    except JobError as error:
        sys.exit(str(error))
