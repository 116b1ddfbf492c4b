"""The training loop: updates, validation, early stopping, checkpoints and the choice of the model."""

import hashlib
import json
import math
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..device import choose_dtype, describe_platform
from ..errors import JobError, Stopped
from ..job import Job, TrainingSettings, parse_settings
from ..task import Task
from ..tensor_files import save_tensors, write_atomically
from .batches import BatchStream
from .checkpoints import Candidate, Checkpoints
from .continuing import RESULT_FILE, STATE_FILE, furthest_state, read_result
from .convergence import StoppingRule, earliest_end, expected_gain, latest_end, merit, next_validation, pause_at
from .learner import Learner
from .regularisation import VALUES, fit_to_data
from .schedule import Schedule
from .validation import Validator

# Losses are read this many updates at a time, since reading one makes the host wait for the GPU.
UPDATES_IN_FLIGHT = 32
# Saving a checkpoint may take at most one part in this many of the time.
CHECKPOINT_SHARE = 20
# Settings that say only when to stop. A checkpoint serves whatever they are.
STOPPING = ("training.maxEpochs", "training.tolerance", "training.patience")


class Training:
    def __init__(self, job: Job, spec: dict[str, Any], task: Task, device: torch.device) -> None:
        self.job = job
        self.task = task
        self.seed: int = spec["seed"]
        training = fit_to_data(spec, "training", task.train)
        self.settings = settings = parse_settings(TrainingSettings, training)
        given = fit_to_data(spec, "model", task.train) | training
        self._regularisation = {name: given[name] for name in VALUES if name in given}
        self.stream = BatchStream(task.train, settings.batch_words, settings.accumulate, self.seed)
        per_epoch = task.balance.updates_per_epoch = self.stream.updates_per_epoch
        self.total = math.ceil(settings.max_epochs * per_epoch) if settings.max_epochs else latest_end(per_epoch)
        self.schedule = Schedule.of(settings, self.total)

        # Rounds share one schedule. Each has its share of a budget, or else twice the tolerance of the next.
        part = spec.get("round", {"index": 1, "of": 1})
        self.last_round = part["index"] == part["of"]
        self._hands_on = not self.last_round or (part["of"] == 1 and not self.schedule.has_horizon)
        share = per_epoch * (self.total // per_epoch * part["index"] // part["of"])
        self.end = self.total if self.last_round else share
        earliest = earliest_end(per_epoch, max(self.schedule.warmup, task.balance.rising_epochs * per_epoch))
        self.rule = StoppingRule(
            tolerance=(settings.tolerance or 1) * 2 ** (part["of"] - part["index"]),
            earliest=earliest,
            stops=not self.schedule.has_horizon and (settings.max_epochs is None or settings.tolerance is not None),
            patience=settings.patience,
            pause=pause_at(earliest, spec["pause"]) if "pause" in spec else None,
        )

        task.check(device)
        task.initialise(self.seed)
        dtype = choose_dtype(settings.precision, device, job.gpu_path)
        self.platform = describe_platform(device, dtype)
        self.validator = Validator(task, settings.batch_words, device)
        self.learner = Learner(task.model, task.balance, settings, device, dtype, job)
        self._gap = self.validator.gap(settings.batch_words * settings.accumulate)
        self.checkpoints = Checkpoints(job.folder, self._identity(spec), job.warn)
        self._round_start = read_result(job.folder / spec["previous"])["updates"] if "previous" in spec else 0
        self.progress, self.best = self.checkpoints.restore(
            self.learner, self._starting_state(spec), "previous" in spec
        )
        self._unread_losses: list[Tensor] = []
        self._clock = time.monotonic()
        self._next_checkpoint = self._clock + job.checkpoint_seconds

    def _identity(self, spec: dict[str, Any]) -> dict[str, Any]:
        """All that the updates so far depend on."""
        groups = ("model", "variant", "training", "tagging")
        settings = {f"{group}.{key}": value for group in groups for key, value in spec.get(group, {}).items()}
        ignored = () if self.schedule.has_horizon else STOPPING
        kept = {name: value for name, value in settings.items() if name not in ignored}
        return {"seed": self.seed, "metric": spec.get("metric"), **kept, "training.warmup": self.schedule.warmup}

    def _starting_state(self, spec: dict[str, Any]) -> Path | None:
        if "previous" in spec:
            return self.job.folder / spec["previous"] / STATE_FILE
        alike = {"warmup": self.schedule.warmup, **{key: self.platform[key] for key in ("device", "precision")}}
        return furthest_state([self.job.folder / path for path in spec.get("shorter", [])], self.end, self.rule, alike)

    def run(self) -> dict[str, Any]:
        try:
            self.train()
            return self.finish()
        finally:
            self.learner.release()

    def _should_stop(self) -> bool:
        curve, updates = self.progress.curve, self.progress.updates
        just_validated = bool(curve) and curve[-1]["update"] == updates > self._round_start
        return updates >= self.end or (just_validated and self.rule.is_met(curve))

    def train(self) -> None:
        progress = self.progress
        self.job.emit("started", updates=progress.updates, total=self.total, **self.platform)
        while not self._should_stop():
            self.update()
            if progress.updates == next_validation(
                int(progress.curve[-1]["update"]) if progress.curve else 0, self._gap
            ):
                self.validate()
            if self.job.stop.is_set():
                self.save_checkpoint()
                raise Stopped
            if time.monotonic() >= self._next_checkpoint:
                self.save_checkpoint()
            self.report_progress()

    def report_progress(self) -> None:
        progress = self.progress
        if self.job.is_due():
            expected = self.rule.expected_end(progress.curve, progress.updates) if self.rule.stops else self.end
            expected = min(expected, max(self.rule.pause or expected, progress.updates))
            score = {"devScore": progress.curve[-1]["devScore"]} if progress.curve else {}
            epoch = progress.updates / self.stream.updates_per_epoch
            self.job.progress(progress.updates, max(1, min(self.end, expected)), epoch=epoch, **score)

    def update(self) -> None:
        progress = self.progress
        started = time.monotonic()
        batches = self.stream.batches(progress.updates)
        progress.batching_seconds += time.monotonic() - started
        progress.updates += 1
        rate = self.schedule.rate(progress.updates)
        self._unread_losses.append(self.learner.update(batches, rate, (self.seed, progress.updates)))
        self.learner.average.lerp_(self.learner.weights.master, self.schedule.share_of_average(progress.updates))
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
            require_finite(sum(totals[0]), "training loss", update)
            self.progress.since_validation = np.add(self.progress.since_validation or 0, totals).tolist()
        self.progress.seconds += time.monotonic() - self._clock
        self._clock = time.monotonic()

    def measure_dev(self, weights: Tensor) -> dict[str, float]:
        started = time.monotonic()
        measures = self.validator.measure(weights, self.learner.parts, self.report_progress)
        self.progress.validation_seconds += time.monotonic() - started
        require_finite(measures["devLoss"], "dev loss", self.progress.updates)
        return measures

    def validate(self) -> None:
        progress = self.progress
        self.catch_up()
        measures = self.measure_dev(self.learner.average)
        candidate = Candidate(measures, progress.updates, self.learner.average.to("cpu", copy=True))
        # Weights from while a loss was still rising are not of the model asked for, so later ones replace them.
        risen = self.task.balance.rising_epochs * self.stream.updates_per_epoch
        rivals = [each for each in self.best if each.updates >= risen]
        ranked = sorted([*rivals, candidate], key=lambda each: merit(each.measures), reverse=True)
        self.best = ranked[: self.settings.average_checkpoints]
        point = {
            "update": progress.updates,
            "epoch": progress.updates / self.stream.updates_per_epoch,
            "seconds": round(progress.seconds, 2),
            "learningRate": self.schedule.rate(progress.updates),
            **{
                f"train{name}Loss": total / max(1, count)
                for name, total, count in zip(self.task.model.losses, *progress.since_validation, strict=True)
            },
            **measures,
            **self.learner.balance.describe(self.task.model.losses),
        }
        for name, value in point.items():
            require_finite(value, f"figure {name}", progress.updates)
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
        """The best checkpoint, or the average of the best few if dev prefers that. A round gives its latest."""
        if not self.last_round:
            return Candidate(self.measure_dev(self.learner.average), self.progress.updates, self.learner.average), 1
        if len(self.best) > 1:
            average = torch.stack([candidate.weights for candidate in self.best]).mean(0)
            measures = self.measure_dev(average)
            if merit(measures) > merit(self.best[0].measures):
                return Candidate(measures, self.best[0].updates, average), len(self.best)
        return self.best[0], 1

    def finish(self) -> dict[str, Any]:
        progress = self.progress
        self.catch_up()
        # The state is saved first, since a longer run would not validate here.
        if self._hands_on:
            self.checkpoints.write(self.job.folder / STATE_FILE, self.learner, progress, self.best)
        if progress.since_validation:
            self.validate()
        chosen, averaged = self.choose_model()
        self.catch_up()
        path = self.job.folder / "model.safetensors"
        notes = self.task.notes(progress.target_tokens / progress.source_tokens)
        save_tensors(path, self.validator.load(chosen.weights).saved(), notes)
        gain = expected_gain(progress.curve)
        result = {
            **self.platform,
            "modelSha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            "parameters": chosen.weights.numel(),
            "updates": progress.updates,
            "epochs": progress.updates / self.stream.updates_per_epoch,
            "warmup": self.schedule.warmup,
            **self._regularisation,
            "stoppedEarly": progress.updates < self.end,
            **({"paused": True} if progress.updates < self.end and not self.rule.ends(progress.curve) else {}),
            "stillImproving": self.last_round and not self.rule.has_converged(progress.curve),
            **({} if gain is None else {"expectedGain": gain}),
            "bestUpdate": chosen.updates,
            "averaged": averaged,
            **chosen.measures,
            **({"collapsed": True} if self.task.model.has_collapsed(chosen.measures) else {}),
            "examples": len(self.task.train.sizes),
            "targetTokens": progress.target_tokens,
            "seconds": round(progress.seconds, 2),
            "batchingSeconds": round(progress.batching_seconds, 2),
            "validationSeconds": round(progress.validation_seconds, 2),
            "curve": progress.curve,
        }
        write_atomically(self.job.folder / RESULT_FILE, json.dumps(result, indent=1).encode())
        self.checkpoints.remove()
        return result


def require_finite(value: float, name: str, update: int) -> None:
    if not math.isfinite(value):
        raise JobError(f"the {name} became {value} at update {update}; try a lower training.learningRate")
