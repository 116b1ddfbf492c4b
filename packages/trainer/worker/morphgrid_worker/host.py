"""A process that runs jobs, each on a thread.

Separate processes would take turns on a GPU. Jobs in one process run on it at the same time.
"""

import json
import os
import signal
import sys
import threading
from pathlib import Path
from typing import Any, NoReturn

from .errors import JobError
from .gpu.paths import GpuPath, choose_path
from .job import Job

EXIT_FAILED = 1
EXIT_STOPPED = 75


class Host:
    def __init__(self, device: str, checkpoint_seconds: float, threads: int, gpu_path: str | None) -> None:
        self._threads = threads
        self._gpu_path = gpu_path
        self._serving = False
        self._folders: list[str] = []
        self._device = device
        self._checkpoint_seconds = checkpoint_seconds
        self._jobs: dict[str, Job] = {}
        self._endings: dict[str, str] = {}
        self._stopping = False
        self._output = threading.Lock()
        self._importing = threading.Lock()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop_all)

    def _stop_all(self, *_: object) -> None:
        self._stopping = True
        for job in list(self._jobs.values()):
            job.stop.set()

    def _send(self, name: str, event: dict[str, Any]) -> None:
        with self._output:
            sys.stdout.write(json.dumps({"job": name, **event}) + "\n")
            sys.stdout.flush()

    def _start(self, name: str) -> threading.Thread:
        job = Job(Path(name), lambda event: self._send(name, event), self._device, self._checkpoint_seconds)
        self._jobs[name] = job
        if self._stopping:
            job.stop.set()
        thread = threading.Thread(target=self._work, args=(name, job))
        thread.start()
        return thread

    def _work(self, name: str, job: Job) -> None:
        self._endings[name] = "failed"
        try:
            # Loading PyTorch takes seconds, during which signals and requests must still be heard.
            with self._importing:
                from .device import choose_device
                from .dispatch import run_job

                self._choose_path(job)
                # The first job tries the card, and the others wait until it has.
                choose_device(self._device)
        except JobError as error:
            job.emit("failed", message=str(error))
        except Exception as error:
            job.emit("failed", message=f"{sys.executable} cannot load the worker's libraries: {error}")
        else:
            self._endings[name] = run_job(job)
        if self._endings[name] == "captureFailed" and not self._serving:
            self._start_afresh_without_graphs(job.gpu_path)

    def _choose_path(self, job: Job) -> None:
        """A driver runs the self-check itself. Here it comes first, since a card may allow only one process."""
        import torch

        if self._device != "cpu" and self._gpu_path is None and not self._serving and torch.cuda.is_available():
            choice = choose_path()
            self._gpu_path = choice["path"]
            job.warn(choice["summary"])
        if self._gpu_path:
            job.gpu_path = GpuPath.named(self._gpu_path)

    def _start_afresh_without_graphs(self, path: GpuPath) -> NoReturn:
        """Becomes a new process, in which every unfinished job goes on from its checkpoint."""
        folders = [name for name in self._folders if self._endings.get(name) != "finished"]
        flags = [
            f"--device={self._device}",
            f"--threads={self._threads}",
            f"--gpu-path={GpuPath(False, path.bf16).name}",
        ]
        flags.append(f"--checkpoint-every={self._checkpoint_seconds}")
        for name in folders:
            self._send(name, {"event": "warning", "message": "going on without CUDA graphs, in a fresh process"})
        with self._output:
            os.execv(sys.executable, [sys.executable, "-m", "morphgrid_worker", *flags, "--", *folders])

    def run(self, folders: list[Path]) -> int:
        self._folders = list(dict.fromkeys(map(str, folders)))
        for thread in [self._start(name) for name in self._folders]:
            thread.join()
        endings = self._endings.values()
        return EXIT_FAILED if "failed" in endings else EXIT_STOPPED if "stopped" in endings else 0

    def serve(self) -> NoReturn:
        """Requests are `{"start": FOLDER}` and `{"stop": FOLDER}`, one a line."""
        self._serving = True
        for line in sys.stdin.buffer:
            request = json.loads(line)
            if "start" in request:
                self._start(request["start"])
            else:
                self._jobs[request["stop"]].stop.set()
        # The driver is done or was killed. A later one may take these folders over at any moment.
        os._exit(0)
