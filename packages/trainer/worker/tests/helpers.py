import json

import numpy as np
import pytest
import torch

from morphgrid_worker.data import Ragged
from morphgrid_worker.dispatch import run_job, start_training
from morphgrid_worker.errors import Stopped
from morphgrid_worker.job import Job, ModelSettings
from morphgrid_worker.parts.layers import Residual
from morphgrid_worker.synthetic import save_ragged, write_job
from morphgrid_worker.tensor_files import load_tensors
from morphgrid_worker.translation.corpus import Pairs
from morphgrid_worker.translation.translator import Translator, Vocabulary

MODEL = {"encoderLayers": 1, "decoderLayers": 1, "width": 32, "feedForward": 64, "heads": 2, "dropout": 0.1}
MODEL |= {"activation": "swiglu", "rotary": True, "fixNorm": True, "wordDropout": 0}
TRAINING = {"maxEpochs": 3, "batchWords": 60, "optimizer": "adamw", "learningRate": 0.005, "warmup": 10}


def make_job(folder, data, seed=1, spec=None, **changes):
    model_keys = [*MODEL, "architecture"]
    model = MODEL | {key: value for key, value in changes.items() if key in model_keys}
    training = TRAINING | {key: value for key, value in changes.items() if key not in model_keys}
    return write_job(folder, data, model, training, seed, **(spec or {}))


def run(folder, device="cpu", **options):
    events = []
    run_job(Job(folder, events.append, device, **options))
    return events


def start(folder, device="cpu", send=lambda event: None, **options):
    job = Job(folder, send, **options)
    return start_training(job, job.read(), torch.device(device))


def stop_at(folder, updates):
    training = start(folder)
    while training.progress.updates < updates - 1:
        training.update()
    training.job.stop.set()
    with pytest.raises(Stopped):
        training.run()


def outcome(folder):
    """All that a finished job produced, less its timings."""
    result = json.loads((folder / "result.json").read_text())
    curve = [{key: value for key, value in point.items() if key != "seconds"} for point in result["curve"]]
    weights, _ = load_tensors(folder / "model.safetensors")
    return result["updates"], curve, {name: tensor.tolist() for name, tensor in weights.items()}


ragged = Ragged.of
lists = Ragged.lists


def random_pairs(count, longest, seed=0, pieces=20):
    random = np.random.default_rng(seed)
    sides = [[random.integers(3, pieces, random.integers(1, longest + 1)) for _ in range(count)] for _ in range(2)]
    return Pairs(*map(ragged, sides))


def wake_residuals(model, seed=0):
    """Gives random weights to the layers that start at zero, so that every layer shows in the output."""
    generator = torch.Generator().manual_seed(seed + 1)
    for layer in model.modules():
        if isinstance(layer, Residual):
            torch.nn.init.normal_(layer.weight, std=0.15, generator=generator)


def small_model(pieces=20, seed=0, **settings):
    settings = {"activation": "swiglu", "rotary": True} | settings
    model = Translator(ModelSettings(2, 2, 16, 24, 2, 0.0, **settings), Vocabulary(pieces + 5, pieces))
    model.initialise(seed)
    wake_residuals(model, seed)
    with torch.no_grad():
        model.embeddings *= 4
    return model


def make_tagger_job(folder, **training):
    """A treebank of 40 words, of 1 to 20 characters, whose last character gives the tag set and the script."""
    random, data = np.random.default_rng(0), folder / "data"
    data.mkdir(parents=True)
    words = [random.integers(1, 5, 1 + i // 2) for i in range(40)]
    classes, zeros = np.array([word[-1] - 1 for word in words]), np.zeros(40, np.int64)
    for part, count in (("train", 200), ("dev", 30)):
        lengths = random.integers(1, 8, count)
        save_ragged(data, part, random.integers(40, size=lengths.sum()), lengths)
        save_ragged(data, f"{part}.characters", np.concatenate(words), np.array([len(word) for word in words]))
        for name in ("set", "script"):
            save_ragged(data, f"{part}.{name}.hints", random.integers(32, size=40), zeros + 1)
        for name, column in {
            "word": zeros,
            "stem": zeros,
            "vector": zeros + 1,
            "set": classes,
            "script": classes,
        }.items():
            np.save(data / f"{part}.{name}.npy", column)
    save_ragged(data, "members", np.array([0, 4, 1, 4, 2, 4, 3, 4]), np.full(4, 2))
    np.save(data / "vectors.npy", np.ones(4, np.float32))
    (data / "lexicon.json").write_text("{}")
    model = {"width": 16, "characterWidth": 8, "layers": 2, "dropout": 0.1, "wordDropout": 0.1}
    inventory = {"characters": 5, "words": 1, "tags": 4, "categories": 1, "sets": 4, "scripts": 4}
    inventory |= {"vectors": 2, "vectorWidth": 2}
    training = TRAINING | {"maxEpochs": 6, "learningRate": 0.02} | training
    return write_job(folder, data, model, training, task="trainTagger", inventory=inventory)


HIERARCHICAL = {"kind": "hierarchical", "spellingWidth": 24}
LATENT = {"kind": "latent", "spellingWidth": 24, "lemmaWidth": 8, "features": 4, "discreteness": 0.4}
INTERLEAVED = {"approach": "interleave", "sharing": "all", "weight": 0.5}
VAE = {"kind": "vae", "distribution": "hardkuma", "classifier": "made", "lemmaWidth": 16, "lemmaFrom": "source"}
VAE |= {"constraint": "rate", "rate": 6}
MSVED = VAE | {"distribution": "concrete", "constraint": "annealing", "klWeight": 0.2}


def make_prior_job(folder, data, kind, labelled, **changes):
    spec = {"tagging": INTERLEAVED, "variant": {"kind": kind, "wordWidth": 24, "labelled": labelled}}
    return make_job(folder, data, spec=spec, **changes)


def write_examples(folder, unlabelled=0):
    """Stems of two letters (ids 3 to 6), an optional plural (7), and one of three cases (8 to 10).

    Attributes 0 and 1 are the numbers, and 2 to 4 the cases.
    """
    folder.mkdir(parents=True)
    random = np.random.default_rng(0)
    for part, count in (("train", 600), ("dev", 60), ("input", 60)):
        rows = {"source": [], "target": [], "attributes": []}
        for i in range(count):
            stem = random.integers(3, 7, 2).tolist()
            for side in ("source", "target"):
                plural, case = int(random.integers(2)), int(random.integers(3))
                rows[side].append([*stem, *[7] * plural, 8 + case])
            rows["attributes"].append([] if part == "train" and i < unlabelled else [plural, 2 + case])
        for name, sequences in rows.items():
            save_ragged(folder, f"{part}.{name}", ragged(sequences).values, ragged(sequences).lengths)
    (folder / "data.json").write_text(json.dumps({"characters": 11, "types": [0, 0, 1, 1, 1]}))
    return folder


def make_word_job(folder, data, variant, **changes):
    settings = {"dropout": 0, "batchWords": 200, "optimizer": "muon", "learningRate": 0.02} | changes
    return make_job(folder, data, spec={"task": "trainInflector", "variant": variant}, **settings)
