"""Runs another toolkit's command, with the device and the threads that this worker was given."""

import os
import subprocess
import time
from typing import Any

import torch

from .errors import JobError
from .job import Job

LOG_FILE = "toolkit.log"


def run_command(job: Job, spec: dict[str, Any], device: torch.device) -> dict[str, Any]:
    """The files `input` and `output` are its standard streams, if the job has the first. All else goes to its log."""
    threads = str(torch.get_num_threads())
    # Our own modules are first on the path. The user's stay.
    path = os.environ.get("PYTHONPATH", "").split(os.pathsep)[1:]
    environment = {**os.environ, "PYTHONSAFEPATH": "", "PYTHONPATH": os.pathsep.join(path), **spec["environment"]}
    environment |= {"THREADS": threads, "OMP_NUM_THREADS": threads, "DEVICE": device.type}
    filters = (job.folder / "input").exists()
    with (
        open(job.folder / "input" if filters else os.devnull, "rb") as source,
        (job.folder / LOG_FILE).open("wb") as log,
        open(job.folder / "output" if filters else os.devnull, "wb") as output,
    ):
        command = subprocess.Popen(
            spec["command"],
            shell=True,
            cwd=job.folder,
            env=environment,
            stdin=source,
            stdout=output if filters else log,
            stderr=log,
            start_new_session=True,
        )
    # Its pipe closes however this process ends, and it then ends all that the command has started.
    watcher = ["sh", "-c", f"read _; kill -TERM -{command.pid} 2>/dev/null"]
    with subprocess.Popen(watcher, stdin=subprocess.PIPE, start_new_session=True):
        while command.poll() is None:
            job.proceed(0, 1)
            time.sleep(0.05)
    if command.returncode != 0:
        last = "\n".join((job.folder / LOG_FILE).read_bytes()[-1000:].decode(errors="replace").strip().split("\n")[-5:])
        raise JobError(f'the command "{spec["command"]}" failed with exit code {command.returncode}:\n{last}')
    return {"device": device.type}
