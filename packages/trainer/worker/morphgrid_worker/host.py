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

from .job import Job

EXIT_FAILED = 1
EXIT_STOPPED = 75


class Host:
    def __init__(self, device: str, checkpoint_seconds: float) -> None:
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
                from .dispatch import run_job
        except Exception as error:
            job.emit("failed", message=f"{sys.executable} cannot load the worker's libraries: {error}")
        else:
            self._endings[name] = run_job(job)

    def run(self, folders: list[Path]) -> int:
        for thread in [self._start(name) for name in dict.fromkeys(map(str, folders))]:
            thread.join()
        endings = self._endings.values()
        return EXIT_FAILED if "failed" in endings else EXIT_STOPPED if "stopped" in endings else 0

    def serve(self) -> NoReturn:
        """Requests are `{"start": FOLDER}` and `{"stop": FOLDER}`, one a line."""
        for line in sys.stdin.buffer:
            request = json.loads(line)
            if "start" in request:
                self._start(request["start"])
            else:
                self._jobs[request["stop"]].stop.set()
        # The driver is done or was killed. A later one may take these folders over at any moment.
        os._exit(0)
