"""Runs one job, and turns however it ends into one last event."""

import errno
import traceback

from .device import choose_device
from .errors import JobError, Stopped
from .graphs import own_stream
from .job import Job
from .train import Training
from .translate import translate


def run_job(job: Job) -> str:
    """Gives the name of the last event: finished, stopped or failed."""
    try:
        spec = job.read()
        device = choose_device(job.device)
        with own_stream(device):
            result = Training(job, spec, device).run() if spec["task"] == "train" else translate(job, spec, device)
    except Stopped:
        job.emit("stopped")
        return "stopped"
    except Exception as error:
        job.emit("failed", **explain(error))
        return "failed"
    job.emit("finished", result=result)
    return "finished"


def explain(error: Exception) -> dict[str, str]:
    if isinstance(error, JobError):
        return {"message": str(error)}
    if isinstance(error, OSError) and error.filename:
        cause = "the disk is full" if error.errno == errno.ENOSPC else error.strerror
        return {"message": f"{error.filename}: {cause}"}
    summary = f"{type(error).__name__}: {error}".split("\n")[0]
    return {"message": summary, "traceback": "".join(traceback.format_exception(error))}
