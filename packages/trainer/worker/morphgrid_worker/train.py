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
from .data import Corpus, Vocabulary
from .device import choose_dtype, describe_platform
from .errors import JobError, Stopped
from .job import Job, ModelSettings, TrainingSettings, parse_settings
from .learner import Learner
from .model_file import save_model
from .optimizer import learning_rate
from .tensor_files import write_atomically
from .transformer import Transformer

# Losses are read this many updates at a time, since reading one makes the host wait for the GPU.
UPDATES_IN_FLIGHT = 32
# Saving a checkpoint may take at most one part in this many of the time.
CHECKPOINT_SHARE = 20


def validation_points(updates_per_epoch: int, epochs: int) -> set[int]:
    """Every epoch's end; and in a short run, enough more to see its last quarter."""
    parts = math.ceil(4 / epochs)
    return {math.ceil(updates_per_epoch * i / parts) for i in range(1, epochs * parts + 1)}


class Training:
    def __init__(self, job: Job, spec: dict[str, Any], device: torch.device) -> None:
        self.job = job
        self.seed: int = spec["seed"]
        self.settings = parse_settings(TrainingSettings, spec["training"])
        data = job.folder / spec["data"]
        self.stream = BatchStream(Corpus(data, "train"), self.settings.batch_words, self.settings.accumulate, self.seed)
        self.total = self.stream.updates_per_epoch * self.settings.max_epochs
        dev = Corpus(data, "dev")
        self.dev_batches = [dev.pairs(i) for i in cut_batches(dev, np.arange(len(dev)), self.settings.batch_words)]
        self.dev_words = len(dev.target.sentences.values)

        model = Transformer(parse_settings(ModelSettings, spec["model"]), Vocabulary.load(data))
        model.initialise(self.seed)
        dtype = choose_dtype(self.settings.precision, device)
        self.platform = describe_platform(device, dtype)
        self.learner = Learner(model, self.settings, device, dtype, job.warn)
        settings = {f"{group}.{key}": value for group in ("model", "training") for key, value in spec[group].items()}
        self.checkpoints = Checkpoints(job.folder, {"seed": self.seed, **settings}, job.warn)
        self.progress, self.best = self.checkpoints.restore(self.learner)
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
        while progress.updates < self.total and progress.validations_without_gain < self.settings.patience:
            self.update()
            if progress.updates in validations:
                self.validate()
            if self.job.stop.is_set():
                self.save_checkpoint()
                raise Stopped
            if time.monotonic() >= self._next_checkpoint:
                self.save_checkpoint()
            self.job.progress(progress.updates, self.total)

    def update(self) -> None:
        progress = self.progress
        started = time.monotonic()
        batches = self.stream.batches(progress.updates)
        progress.batching_seconds += time.monotonic() - started
        progress.updates += 1
        rate = learning_rate(self.settings, progress.updates, self.total)
        self._unread_losses.append(self.learner.update(batches, rate, (self.seed, progress.updates)))
        progress.batching_seconds += self.learner.packing_seconds
        for pairs in batches:
            progress.source_tokens += len(pairs.source.values) + len(pairs)
            progress.target_tokens += pairs.target_tokens
            progress.tokens_since_validation += pairs.target_tokens
        if len(self._unread_losses) >= UPDATES_IN_FLIGHT:
            self.catch_up()

    def catch_up(self) -> None:
        """Waits for the device, and brings `progress` up to date."""
        losses: list[float] = torch.stack(self._unread_losses).tolist() if self._unread_losses else []
        self._unread_losses.clear()
        for update, loss in enumerate(losses, self.progress.updates - len(losses) + 1):
            require_finite(loss, "training", update)
            self.progress.loss_since_validation += loss
        self.progress.seconds += time.monotonic() - self._clock
        self._clock = time.monotonic()

    def dev_loss(self) -> float:
        """Per word, not per piece."""
        losses = []
        for pairs in self.dev_batches:
            losses.append(self.learner.evaluate(pairs))
            self.job.progress(self.progress.updates, self.total)
        return torch.stack(losses).double().sum().item() / self.dev_words

    def validate(self) -> None:
        progress = self.progress
        self.catch_up()
        loss = self.dev_loss()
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
            "trainLoss": progress.loss_since_validation / progress.tokens_since_validation,
            "devLoss": loss,
        }
        progress.curve.append(point)
        progress.loss_since_validation, progress.tokens_since_validation = 0.0, 0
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
            loss = self.dev_loss()
            if loss < self.best[0].dev_loss:
                return Candidate(loss, self.best[0].updates, average), len(self.best)
        return self.best[0], 1

    def finish(self) -> dict[str, Any]:
        progress = self.progress
        chosen, averaged = self.choose_model()
        self.catch_up()
        weights = self.learner.weights.by_name(chosen.weights)
        ratio = progress.target_tokens / progress.source_tokens
        path = self.job.folder / "model.safetensors"
        save_model(path, self.learner.model, weights, ratio)
        result = {
            **self.platform,
            "modelSha256": hashlib.sha256(path.read_bytes()).hexdigest(),
            "parameters": chosen.weights.numel(),
            "updates": progress.updates,
            "epochs": progress.updates / self.stream.updates_per_epoch,
            "stoppedEarly": progress.updates < self.total,
            "stillImproving": still_improving(progress.curve),
            "bestUpdate": chosen.updates,
            "averaged": averaged,
            "devLoss": chosen.dev_loss,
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
