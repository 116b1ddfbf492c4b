"""Training speed on one GPU. Needs only Python, PyTorch, NumPy and safetensors.

PYTHONPATH=packages/trainer/worker python tools/benchmarks/gpu.py
"""

import argparse
import json
import re
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch

from morphgrid_worker.device import choose_device
from morphgrid_worker.dispatch import start_training
from morphgrid_worker.graphs import own_stream
from morphgrid_worker.job import Job
from morphgrid_worker.synthetic import write_corpus, write_job

CONFIGS = Path(__file__).parents[2] / "configs"
UPDATES_PER_EPOCH = 100
MEAN_WORDS = 16


def read_preset(name: str) -> dict[str, dict[str, Any]]:
    """Presets are two levels of plain keys, so this needs no YAML library."""
    text = (CONFIGS / f"{name}.yaml").read_text()
    return {
        group: {
            key: value if value.isalpha() else json.loads(value) for key, value in re.findall(r"(\w+): (\S+)", body)
        }
        for group, body in re.findall(r"^(\w+):\n((?:  .*\n)+)", text, re.MULTILINE)
    }


def tokens_per_second(preset: str, runs: int, precision: str, graphs: bool, seconds: float) -> float:
    """Target tokens of all runs together, after two epochs in which the graphs are captured."""
    settings = read_preset(preset)
    device = choose_device("cuda")
    ready = threading.Barrier(runs)

    def train(folder: Path) -> float:
        with own_stream(device):
            job = Job(folder, lambda event: None)
            training = start_training(job, job.read(), device)
            if not graphs:
                training.learner.graphs = None
            for _ in range(2 * UPDATES_PER_EPOCH if graphs else 30):
                training.update()
            training.catch_up()
            ready.wait(timeout=300)
            started, before = time.monotonic(), training.progress.target_tokens
            while time.monotonic() - started < seconds:
                training.update()
            training.catch_up()
            return (training.progress.target_tokens - before) / (time.monotonic() - started)

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(runs) as pool:
        data = Path(scratch) / "data"
        pairs = UPDATES_PER_EPOCH * settings["training"]["batchWords"] // (MEAN_WORDS + 1)
        write_corpus(data, pairs, types=20_000, pieces=4000, mean_words=MEAN_WORDS)
        training = settings["training"] | {"precision": precision, "maxEpochs": 1000}
        folders = [
            write_job(Path(scratch) / str(seed), data, settings["model"], training, seed) for seed in range(runs)
        ]
        return sum(pool.map(train, folders))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=4, help="how long to time each line")
    arguments = parser.parse_args()
    print(f"{torch.cuda.get_device_name(choose_device('cuda'))}, PyTorch {torch.__version__}")
    plans = {
        "base": [(1, "fp32", False), (1, "bf16", False), (1, "bf16", True), (2, "bf16", True)],
        "small": [(1, "bf16", True), (1, "fp32", False), (2, "bf16", True), (4, "bf16", True), (8, "bf16", True)],
    }
    for preset, lines in plans.items():
        first = None
        for runs, precision, graphs in lines:
            speed = tokens_per_second(preset, runs, precision, graphs, arguments.seconds)
            first = first or speed
            mode = f"{precision}, {'graphs' if graphs else 'eager'}, {runs} at once"
            print(f"{preset:6}{mode:26}{speed:12,.0f} target tokens/s {speed / first:6.2f}x", flush=True)
            torch.cuda.empty_cache()


if __name__ == "__main__":
    main()
