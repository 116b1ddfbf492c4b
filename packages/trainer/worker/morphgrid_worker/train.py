"""The training loop: updates, validation, early stopping, checkpoints and the choice of the model."""

import hashlib
import json
import math
import time
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .batches import BatchStream, cut_batches
from .checkpoints import Candidate, Checkpoints
from .device import choose_dtype, describe_platform
from .errors import JobError, Stopped
from .job import Job, TrainingSettings, parse_settings
from .learner import Learner
from .optimizer import learning_rate
from .task import Task
from .tensor_files import save_tensors, write_atomically

# Losses are read this many updates at a time, since reading one makes the host wait for the GPU.
UPDATES_IN_FLIGHT = 32
# Saving a checkpoint may take at most one part in this many of the time.
CHECKPOINT_SHARE = 20
# What a round of a curriculum hands to the next.
STATE_FILE = "state.safetensors"


def validation_points(updates_per_epoch: int, epochs: int) -> set[int]:
    """Every epoch's end; and in a short run, enough more to see its last quarter."""
    parts = math.ceil(4 / epochs)
    return {math.ceil(updates_per_epoch * i / parts) for i in range(1, epochs * parts + 1)}


class Training:
    def __init__(self, job: Job, spec: dict[str, Any], task: Task, device: torch.device) -> None:
        self.job = job
        self.task = task
        self.seed: int = spec["seed"]
        self.settings = parse_settings(TrainingSettings, spec["training"])
        self.stream = BatchStream(task.train, self.settings.batch_words, self.settings.accumulate, self.seed)
        self.total = self.stream.updates_per_epoch * self.settings.max_epochs
        # Rounds share one schedule, and each ends with an epoch.
        part = spec.get("round", {"index": 1, "of": 1})
        self.end = self.stream.updates_per_epoch * (self.settings.max_epochs * part["index"] // part["of"])
        dev_order = np.arange(len(task.dev.sizes))
        self.dev_batches = [task.dev.take(i) for i in cut_batches(task.dev, dev_order, self.settings.batch_words)]

        task.model.initialise(self.seed)
        dtype = choose_dtype(self.settings.precision, device, job.gpu_path)
        self.platform = describe_platform(device, dtype)
        task.balance.total = self.total
        self.learner = Learner(task.model, task.balance, self.settings, device, dtype, job)
        groups = ("model", "variant", "training", "tagging")
        settings = {f"{group}.{key}": value for group in groups for key, value in spec.get(group, {}).items()}
        self.checkpoints = Checkpoints(job.folder, {"seed": self.seed, **settings}, job.warn)
        earlier_round = job.folder / spec["previous"] / STATE_FILE if "previous" in spec else None
        self.progress, self.best = self.checkpoints.restore(self.learner, earlier_round)
        self._unread_losses: list[Tensor] = []
        self._clock = time.monotonic()
        self._next_checkpoint = self._clock + job.checkpoint_seconds

    def run(self) -> dict[str, Any]:
        try:
            self.train()
            return self.finish()
        finally:
            self.learner.release()

    def train(self) -> None:
        progress = self.progress
        self.job.emit("started", updates=progress.updates, total=self.total, **self.platform)
        validations = validation_points(self.stream.updates_per_epoch, self.settings.max_epochs)
        while progress.updates < self.end and progress.validations_without_gain < self.settings.patience:
            self.update()
            if progress.updates in validations:
                self.validate()
            if self.job.stop.is_set():
                self.save_checkpoint()
                raise Stopped
            if time.monotonic() >= self._next_checkpoint:
                self.save_checkpoint()
            self.job.progress(progress.updates, self.end)

    def update(self) -> None:
        progress = self.progress
        started = time.monotonic()
        batches = self.stream.batches(progress.updates)
        progress.batching_seconds += time.monotonic() - started
        progress.updates += 1
        rate = learning_rate(self.settings, progress.updates, self.total)
        self._unread_losses.append(self.learner.update(batches, rate, (self.seed, progress.updates)))
        progress.batching_seconds += self.learner.packing_seconds
        progress.source_tokens += sum(examples.source_tokens for examples in batches)
        progress.target_tokens += sum(examples.target_tokens for examples in batches)
        if len(self._unread_losses) >= UPDATES_IN_FLIGHT:
            self.catch_up()

    def catch_up(self) -> None:
        """Waits for the device, and brings `progress` up to date."""
        unread = torch.stack(self._unread_losses).tolist() if self._unread_losses else []
        self._unread_losses.clear()
        for update, totals in enumerate(unread, self.progress.updates - len(unread) + 1):
            require_finite(sum(totals[0]), "training", update)
            self.progress.since_validation = np.add(self.progress.since_validation or 0, totals).tolist()
        self.progress.seconds += time.monotonic() - self._clock
        self._clock = time.monotonic()

    def measure_dev(self) -> dict[str, float]:
        sums = []
        for examples in self.dev_batches:
            sums.append(self.learner.evaluate(examples))
            self.job.progress(self.progress.updates, self.end)
        return self.task.describe_dev(torch.stack(sums).double().sum(0).tolist())

    def validate(self) -> None:
        progress = self.progress
        self.catch_up()
        measures = self.measure_dev()
        loss = measures["devLoss"]
        require_finite(loss, "dev", progress.updates)
        gained = not self.best or loss < self.best[0].dev_loss
        progress.validations_without_gain = 0 if gained else progress.validations_without_gain + 1
        candidates = [*self.best, Candidate(loss, progress.updates, self.learner.weights.snapshot())]
        self.best = sorted(candidates, key=lambda candidate: candidate.dev_loss)[: self.settings.average_checkpoints]
        point = {
            "update": progress.updates,
            "epoch": progress.updates / self.stream.updates_per_epoch,
            "seconds": round(progress.seconds, 2),
            "learningRate": learning_rate(self.settings, progress.updates, self.total),
            **{
                f"train{name}Loss": total / max(1, count)
                for name, total, count in zip(self.task.model.losses, *progress.since_validation, strict=True)
            },
            **measures,
            **self.learner.balance.describe(self.task.model.losses),
        }
        progress.curve.append(point)
        progress.since_validation = []
        self.job.emit("validation", **point)

    def save_checkpoint(self) -> None:
        self.catch_up()
        started = time.monotonic()
        self.checkpoints.save(self.learner, self.progress, self.best)
        self.job.emit("checkpoint", updates=self.progress.updates)
        now = time.monotonic()
        self._next_checkpoint = now + max(self.job.checkpoint_seconds, CHECKPOINT_SHARE * (now - started))

    def choose_model(self) -> tuple[Candidate, int]:
        """The best checkpoint, or the average of the best few if dev loss prefers that."""
        if len(self.best) > 1:
            average = torch.stack([candidate.weights for candidate in self.best]).mean(0)
            self.learner.weights.load(average)
            loss = self.measure_dev()["devLoss"]
            if loss < self.best[0].dev_loss:
                return Candidate(loss, self.best[0].updates, average), len(self.best)
        return self.best[0], 1

    def finish(self) -> dict[str, Any]:
        progress = self.progress
        last_round = self.end == self.total
        if last_round:
            chosen, averaged = self.choose_model()
        else:
            self.checkpoints.write(self.job.folder / STATE_FILE, self.learner, progress, self.best)
            chosen = Candidate(progress.curve[-1]["devLoss"], progress.updates, self.learner.weights.snapshot())
            averaged = 1
        self.learner.weights.load(chosen.weights)
        measures = self.measure_dev()
        self.catch_up()
        path = self.job.folder / "model.safetensors"
        tensors = dict(self.task.model.state_dict()) | self.learner.weights.by_name(chosen.weights)
        save_tensors(path, tensors, self.task.notes(progress.target_tokens / progress.source_tokens))
        result = {
            **self.platform,
            "modelSha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            "parameters": chosen.weights.numel(),
            "updates": progress.updates,
            "epochs": progress.updates / self.stream.updates_per_epoch,
            "stoppedEarly": progress.updates < self.end,
            "stillImproving": last_round and still_improving(progress.curve),
            "bestUpdate": chosen.updates,
            "averaged": averaged,
            **measures,
            **({"collapsed": True} if self.task.model.has_collapsed(measures) else {}),
            "examples": len(self.task.train.sizes),
            "targetTokens": progress.target_tokens,
            "seconds": round(progress.seconds, 2),
            "batchingSeconds": round(progress.batching_seconds, 2),
            "curve": progress.curve,
        }
        write_atomically(self.job.folder / "result.json", json.dumps(result, indent=1).encode())
        self.checkpoints.remove()
        return result


def require_finite(loss: float, kind: str, update: int) -> None:
    if not math.isfinite(loss):
        raise JobError(f"the {kind} loss became {loss} at update {update}; try a lower training.learningRate")


def still_improving(curve: list[dict[str, float]]) -> bool:
    """Whether the best dev loss fell by over 1% in the last quarter of the run."""
    earlier = [point["devLoss"] for point in curve if point["update"] <= math.ceil(0.75 * curve[-1]["update"])]
    return not earlier or min(point["devLoss"] for point in curve) < 0.99 * min(earlier)
