"""Sentences trained in a CPU second, on one thread, by each of some job folders in turn: FOLDER..."""

import sys
import time
from pathlib import Path

import torch

from morphgrid_worker.device import choose_device
from morphgrid_worker.dispatch import start_training
from morphgrid_worker.job import Job

WARM_UPDATES = 3
UPDATES = 30


def main() -> None:
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    torch.set_num_threads(1)
    for folder in map(Path, sys.argv[1:]):
        job = Job(folder, lambda event: None)
        training = start_training(job, job.read(), choose_device("cpu"))
        for _ in range(WARM_UPDATES):
            training.update()
        started = time.process_time()
        for _ in range(UPDATES):
            training.update()
        seconds = time.process_time() - started
        batches = [batch for i in range(UPDATES) for batch in training.stream.sentences(WARM_UPDATES + i)]
        print(f"{folder.name:14}{sum(map(len, batches)) / seconds:6.0f} in {training.platform['precision']}")


if __name__ == "__main__":
    main()
