"""Runs one job, and turns however it ends into one last event."""

import errno
import importlib
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from .command import run_command
from .device import choose_device
from .errors import CaptureFailed, JobError, Stopped
from .gpu.graphs import own_stream
from .job import Job
from .reinflection.apply import inflect
from .reinflection.task import ReinflectionTask
from .tagger.apply import apply_tagger
from .tagger.task import TaggerTask
from .task import Task
from .training.loop import Training
from .translation.task import TranslationTask
from .translation.translate import translate


def optional(module: str, name: str) -> Callable[..., Any]:
    """What needs libraries that are installed only on demand."""
    return lambda *arguments: getattr(importlib.import_module(module, __package__), name)(*arguments)


# By a job's `task`: what there is to train, and what to do with a trained model.
TRAININGS: dict[str, Callable[[Path, dict[str, Any]], Task]] = {
    "train": TranslationTask,
    "trainTagger": TaggerTask,
    "trainInflector": ReinflectionTask,
    "trainPretrained": optional(".pretrained.task", "PretrainedTask"),
}
USES: dict[str, Callable[[Job, dict[str, Any], torch.device], dict[str, Any]]] = {
    "translate": translate,
    "tag": apply_tagger,
    "inflect": inflect,
    "command": run_command,
    "export": optional(".export.own", "export"),
    "exportPretrained": optional(".export.pretrained", "export"),
    "describePretrained": optional(".pretrained.source", "describe"),
    "adaptPretrained": optional(".pretrained.vocabulary", "adapt"),
    "translatePretrained": optional(".pretrained.task", "translate_text"),
}


def start_training(job: Job, spec: dict[str, Any], device: torch.device) -> Training:
    return Training(job, spec, TRAININGS[spec["task"]](job.folder, spec), device)


def run_job(job: Job) -> str:
    """Gives the name of the last event: finished, stopped, failed or captureFailed."""
    try:
        spec = job.read()
        device = choose_device(job.device)
        with own_stream(device):
            use = USES.get(spec["task"])
            result = use(job, spec, device) if use else start_training(job, spec, device).run()
    except Stopped:
        job.emit("stopped")
        return "stopped"
    except CaptureFailed as error:
        job.emit("captureFailed", message=str(error), traceback="".join(traceback.format_exception(error)))
        return "captureFailed"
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
