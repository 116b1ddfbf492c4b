"""Every kind of model trains and is used on a simulated GPU, which refuses what a real one would."""

import json
import shutil

import pytest
import torch

from helpers import (
    HIERARCHICAL,
    LATENT,
    MSVED,
    VAE,
    make_job,
    make_prior_job,
    make_tagger_job,
    make_word_job,
    run,
    start,
    write_examples,
)
from morphgrid_worker.gpu.paths import GpuPath
from morphgrid_worker.id_files import write_ids
from morphgrid_worker.job import FORMAT
from morphgrid_worker.synthetic import write_tagged_corpus
from simulated_gpu import DeviceMistake, simulated_gpu

# Two updates: one that warms up, and one that is captured.
BRIEF = {"maxEpochs": 1, "batchWords": 1100, "optimizer": "muon"}


def translator(data, spec=None, **changes):
    return lambda folder, get: make_job(folder, get(data), spec=spec, **BRIEF | changes)


def tagged(approach, sharing, **changes):
    tagging = {"approach": approach, "sharing": sharing, "weight": "gradnorm"}
    return translator("tagged_data", {"tagging": tagging}, **changes)


def prior(kind):
    return lambda folder, get: make_prior_job(folder, get("inflected_data"), kind, 0.5, **BRIEF)


def word_model(variant):
    return lambda folder, get: make_word_job(folder, write_examples(folder / "data", 100), variant, **BRIEF)


def classifier(distribution):
    return word_model({"kind": "classifier", "distribution": distribution, "classifier": "made"})


MODELS = {
    "transformer": translator("pooled_data", batchWords=600),
    "recurrent": translator("pooled_data", batchWords=600, architecture="recurrent"),
    **{
        f"{approach}-{sharing}": tagged(approach, sharing)
        for approach in ("interleave", "multitask")
        for sharing in ("all", "outputs", "decoders")
    },
    "recurrent-tags": tagged("interleave", "decoders", architecture="recurrent"),
    "hierarchical": translator("spelt_data", {"variant": HIERARCHICAL}),
    "latent": translator("spelt_data", {"variant": LATENT}),
    "wake-sleep": prior("wake-sleep"),
    "prior-vae": prior("vae"),
    "tagger": lambda folder, get: make_tagger_job(folder, **BRIEF | {"batchWords": 500}),
    "encoder-decoder": word_model({"kind": "encoder-decoder"}),
    "hardkuma-vae": word_model(VAE),
    "concrete-vae": word_model(MSVED),
    **{distribution: classifier(distribution) for distribution in ("bernoulli", "hardkuma", "concrete")},
}


def write_use(folder, name):
    """A job that applies the model which was trained in `folder`."""
    task = json.loads((folder / "job.json").read_text())["task"]
    use = folder / "data" if task != "train" else folder / "use"
    use.mkdir(exist_ok=True)
    write_ids(use / "input.ids", [[9, 10], [], [11]])
    for path in [] if task != "trainTagger" else list(use.glob("dev.*")):
        shutil.copy(path, use / path.name.replace("dev", "input"))
    wants = ["attributes"] if name in ("bernoulli", "hardkuma", "concrete") else ["forms"]
    spec = {
        "format": FORMAT,
        "task": {"train": "translate", "trainTagger": "tag", "trainInflector": "inflect"}[task],
        "model": "../model.safetensors",
        "decoding": {"beam": 2, "lengthPenalty": 1},
        "switchFeatures": name == "latent",
        "wants": [*wants, "attributes", "places"] if name.endswith("-vae") else wants,
    }
    (use / "job.json").write_text(json.dumps(spec))
    return use


def expect_finished(events):
    assert events[-1]["event"] == "finished", events[-1].get("traceback", events[-1])
    assert events[-1]["result"]["device"] == "Simulated"


@pytest.mark.parametrize("name", MODELS)
def test_trains_and_is_used_without_a_device_mistake(tmp_path, request, name):
    folder = MODELS[name](tmp_path, request.getfixturevalue)
    with simulated_gpu():
        expect_finished(run(folder, "cuda"))
        expect_finished(run(write_use(folder, name), "cuda"))


def test_trains_without_graphs_and_resumes(tmp_path, request):
    folder = MODELS["transformer"](tmp_path, request.getfixturevalue)
    path = GpuPath(graphs=False, bf16=False)
    with simulated_gpu():
        training = start(folder, "cuda", gpu_path=path)
        training.update()
        training.save_checkpoint()
        events = run(folder, "cuda", gpu_path=path)
    expect_finished(events)
    assert (training.learner.graphs, events[0]["updates"], events[0]["precision"]) == (None, 1, "fp32")


@pytest.mark.parametrize("name", MODELS)
def test_a_planted_cpu_tensor_is_caught(tmp_path, request, name):
    folder = MODELS[name](tmp_path, request.getfixturevalue)
    with simulated_gpu():
        training = start(folder, "cuda")
        for layer in training.task.model.modules():
            if isinstance(layer, torch.nn.Linear):
                layer.register_forward_hook(lambda layer, inputs, output: output + torch.zeros(output.shape[-1]))
        with pytest.raises(DeviceMistake, match="on the card and on the CPU"):
            training.update()


@pytest.mark.parametrize(
    "mistake",
    [
        lambda output: output * output.sum().item(),
        lambda output: output + output.new_tensor([1.0]),
        lambda output: output + torch.ones(1).to(output),
        lambda output: output + output[output > 0].sum(),
    ],
)
def test_what_a_graph_cannot_hold_is_caught(tmp_path, mistake):
    write_tagged_corpus(tmp_path, 50, 0)
    with simulated_gpu():
        training = start(make_job(tmp_path / "job", tmp_path), "cuda")
        training.task.model.encoder_norm.register_forward_hook(lambda layer, inputs, output: mistake(output))
        training.update()
        with pytest.raises(DeviceMistake, match="inside a CUDA graph"):
            training.update()
