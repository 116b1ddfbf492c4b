import json

import numpy as np
import torch

from morphgrid_worker.data import Pairs, Ragged, Vocabulary, offsets_of
from morphgrid_worker.job import Job, ModelSettings
from morphgrid_worker.synthetic import write_job
from morphgrid_worker.tasks import run_job
from morphgrid_worker.tensor_files import load_tensors
from morphgrid_worker.train import Training
from morphgrid_worker.transformer import Transformer

MODEL = {"encoderLayers": 1, "decoderLayers": 1, "width": 32, "feedForward": 64, "heads": 2, "dropout": 0.1}
TRAINING = {"maxEpochs": 3, "batchWords": 60, "optimizer": "adamw", "learningRate": 0.005, "warmup": 10}


def make_job(folder, data, seed=1, **changes):
    model = MODEL | {key: value for key, value in changes.items() if key in MODEL}
    training = TRAINING | {key: value for key, value in changes.items() if key not in MODEL}
    return write_job(folder, data, model, training, seed)


def run(folder, device="cpu", **options):
    events = []
    run_job(Job(folder, events.append, device, **options))
    return events


def start(folder, device="cpu", send=lambda event: None):
    job = Job(folder, send)
    return Training(job, job.read(), torch.device(device))


def outcome(folder):
    """All that a finished job produced, less its timings."""
    result = json.loads((folder / "result.json").read_text())
    curve = [{key: value for key, value in point.items() if key != "seconds"} for point in result["curve"]]
    weights, _ = load_tensors(folder / "model.safetensors")
    return result["updates"], curve, {name: tensor.tolist() for name, tensor in weights.items()}


def ragged(sequences):
    values = np.array([piece for sequence in sequences for piece in sequence], np.int64)
    return Ragged(values, offsets_of(np.array([len(sequence) for sequence in sequences])))


def lists(sequences):
    return [part.tolist() for part in np.split(sequences.values, sequences.offsets[1:-1])]


def random_pairs(count, longest, seed=0, pieces=20):
    random = np.random.default_rng(seed)
    sides = [[random.integers(3, pieces, random.integers(1, longest + 1)) for _ in range(count)] for _ in range(2)]
    return Pairs(*map(ragged, sides))


def small_model(pieces=20, seed=0):
    model = Transformer(ModelSettings(2, 2, 16, 24, 2, 0.0), Vocabulary(pieces + 5, pieces))
    model.initialise(seed)
    with torch.no_grad():
        model.embeddings *= 4
    return model
