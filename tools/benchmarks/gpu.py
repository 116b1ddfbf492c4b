"""Speed and memory on one GPU, on sentences as long as those of news. `tools/gpu-check` runs each part."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch

from morphgrid_worker.device import choose_device
from morphgrid_worker.dispatch import start_training
from morphgrid_worker.gpu.graphs import own_stream
from morphgrid_worker.gpu.paths import GpuPath
from morphgrid_worker.job import DecodingSettings, Job
from morphgrid_worker.synthetic import write_corpus, write_job
from morphgrid_worker.translation.decode import translate_all
from morphgrid_worker.translation.task import TranslationTask

CONFIGS = Path(__file__).parents[2] / "configs"
UPDATES_PER_EPOCH = 100
MEAN_WORDS = 22
PIECES = 4003


def read_preset(name: str) -> dict[str, dict[str, Any]]:
    """Presets are two levels of plain keys, so this needs no YAML library."""
    text = (CONFIGS / f"{name}.yaml").read_text()
    parent = re.search(r"^extends: (\w+)", text, re.MULTILINE)
    settings = read_preset(parent[1]) if parent else {}
    for group, body in re.findall(r"^(\w+):\n((?:  .*\n)+)", text, re.MULTILINE):
        for key, value in re.findall(r"(\w+): (\S+)", body):
            is_text = value.isalpha() and value not in ("true", "false")
            settings.setdefault(group, {})[key] = value if is_text else json.loads(value)
    return settings


def write_jobs(folder: Path, preset: str, runs: int, epochs: int = 1000, **model: object) -> list[Path]:
    settings = read_preset(preset)
    pairs = UPDATES_PER_EPOCH * settings["training"]["batchWords"] // (MEAN_WORDS + 1)
    write_corpus(folder / "data", pairs, types=20_000, pieces=PIECES, mean_words=MEAN_WORDS)
    training = settings["training"] | {"maxEpochs": epochs}
    return [
        write_job(folder / str(seed), folder / "data", settings["model"] | model, training, seed)
        for seed in range(runs)
    ]


def tokens_per_second(scratch: Path, preset: str, runs: int, path: GpuPath, seconds: float) -> float:
    """Target tokens of all runs together, after two epochs in which the graphs are captured."""
    device = choose_device("cuda")
    ready = threading.Barrier(runs)

    def train(folder: Path) -> float:
        with own_stream(device):
            job = Job(folder, lambda event: None, gpu_path=path)
            training = start_training(job, job.read(), device)
            for _ in range(2 * UPDATES_PER_EPOCH if path.graphs else 10):
                training.update()
            training.catch_up()
            ready.wait(timeout=100)
            started, before = time.monotonic(), training.progress.target_tokens
            while time.monotonic() - started < seconds:
                training.update()
            training.catch_up()
            speed = (training.progress.target_tokens - before) / (time.monotonic() - started)
            training.learner.release()
            return speed

    with ThreadPoolExecutor(runs) as pool:
        return sum(pool.map(train, write_jobs(scratch, preset, runs)))


def compare(scratch: Path, preset: str, lines: list[tuple[int, str]], wanted: float, seconds: float) -> bool:
    """Whether the last line is `wanted` times as fast as the first."""
    speeds: list[float] = []
    for runs, path in lines:
        speeds.append(tokens_per_second(scratch, preset, runs, GpuPath.named(path), seconds))
        figures = f"{speeds[-1]:,.0f} target tokens/s, {speeds[-1] / speeds[0]:.2f}x"
        print(f"{preset}, {path}, {runs} at once: {figures}", flush=True)
    print(f"wanted of the last: {wanted}x")
    return speeds[-1] >= wanted * speeds[0]


def fast_path(scratch: Path, seconds: float) -> bool:
    return compare(scratch, "base", [(1, "eager-fp32"), (1, "eager-bf16"), (1, "graphs-bf16")], 3, seconds)


def sharing(scratch: Path, seconds: float) -> bool:
    return compare(scratch, "small", [(runs, "graphs-bf16") for runs in (1, 2, 4)], 2, seconds)


def side_by_side(scratch: Path, seconds: float) -> bool:
    """Two captured runs in one worker and a recurrent one in another, as `morphgrid run` places them."""
    groups = {
        "captured": write_jobs(scratch / "captured", "small", 2, epochs=3),
        "recurrent": write_jobs(scratch / "recurrent", "small", 1, epochs=1, architecture="recurrent"),
    }
    command = [sys.executable, "-m", "morphgrid_worker", "--device=cuda", "--gpu-path=graphs-bf16"]

    def run(folders: list[Path]) -> list[dict[str, Any]]:
        said = subprocess.run([*command, *map(str, folders)], stdout=subprocess.PIPE, text=True).stdout
        events = map(json.loads, said.splitlines())
        return [event for event in events if event["event"] in ("finished", "failed", "captureFailed")]

    with ThreadPoolExecutor(len(groups)) as pool:
        endings = [(name, end) for name, own in zip(groups, pool.map(run, groups.values()), strict=True) for end in own]
    for name, ending in endings:
        result = ending.get("result")
        speed = result and f"{result['targetTokens'] / result['seconds']:,.0f} target tokens/s, with warming up"
        print(f"{name}: {speed or ending.get('traceback', ending['message'])}")
    return [ending["event"] for _, ending in endings] == ["finished"] * 3


def search_memory(scratch: Path, seconds: float) -> bool:
    """An untrained model seldom ends a sentence, so its search is as long as one can be."""
    job = Job(write_jobs(scratch, "base", 1)[0], lambda event: None)
    task = TranslationTask(job.folder, job.read())
    task.model.initialise(1)
    sources = task.dev.take(np.arange(len(task.dev))).source
    translate_all(task.model.eval().to(choose_device("cuda")), sources, DecodingSettings(5, 1), 1.3)
    used, reserved = torch.cuda.max_memory_allocated() / 1e9, torch.cuda.max_memory_reserved() / 1e9
    print(f"base, beam 5, {len(sources)} sentences: at most {used:.1f} GB in use, and {reserved:.1f} GB reserved")
    return reserved <= 2 * used + 1


PARTS = {"side-by-side": side_by_side, "search-memory": search_memory, "fast-path": fast_path, "sharing": sharing}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--seconds", type=float, default=4, help="how long to time each line")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if PARTS[arguments.part](Path(scratch), arguments.seconds) else 1


if __name__ == "__main__":
    sys.exit(main())
