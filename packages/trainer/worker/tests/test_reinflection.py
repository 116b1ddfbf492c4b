import itertools
import json

import numpy as np
import pytest
import torch

from helpers import MSVED, VAE, lists, make_word_job, outcome, run, stop_at, write_examples
from morphgrid_worker.job import FORMAT
from morphgrid_worker.parts.randomness import Noise
from morphgrid_worker.reinflection.attributes import make_attributes
from morphgrid_worker.reinflection.examples import WordSet
from morphgrid_worker.reinflection.made import Made
from morphgrid_worker.reinflection.projection import project
from morphgrid_worker.training.balance import MinimumRate


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    return write_examples(tmp_path_factory.mktemp("words") / "data")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return write_examples(tmp_path_factory.mktemp("words") / "data", unlabelled=200)


def randomised(module):
    generator = torch.Generator().manual_seed(0)
    for parameter in module.parameters():
        torch.nn.init.normal_(parameter, std=0.3, generator=generator)
    return module


def use(model, data, wants):
    spec = {"format": FORMAT, "task": "inflect", "model": str(model / "model.safetensors"), "wants": wants}
    (data / "job.json").write_text(json.dumps(spec | {"decoding": {"beam": 2, "lengthPenalty": 1}}))
    assert run(data)[-1]["event"] == "finished"
    return json.loads((data / "output.json").read_text())


@pytest.mark.parametrize("ordered", [True, False])
def test_made_sees_exactly_the_attributes_before_each(ordered):
    made = randomised(Made(64, 6, 2, ordered))
    jacobian = torch.autograd.functional.jacobian(lambda values: made(torch.ones(1, 64), values), torch.ones(1, 6))
    seen = jacobian[0, :, :, 0].abs().sum(1) > 0
    assert seen.tolist() == [[ordered and before < own for before in range(6)] for own in range(6)]


@pytest.mark.parametrize(
    ("distribution", "rows"),
    [
        ("bernoulli", list(itertools.product([0, 1], repeat=4))),
        ("concrete", [[a == 1, a == 2, b == 1, b == 2] for a in range(3) for b in range(3)]),
    ],
)
def test_probabilities_of_all_attribute_sets_add_up_to_one(distribution, rows):
    head = randomised(make_attributes(8, [0, 0, 1, 1], distribution, "made"))
    total = sum((-head.loss(torch.ones(1, 8), torch.tensor([row]).float())).exp().item() for row in rows)
    assert total == pytest.approx(1)


@pytest.mark.parametrize("distribution", ["hardkuma", "concrete"])
def test_samples_are_sparse_and_pass_gradients(distribution):
    head, summary = randomised(make_attributes(8, [0, 0, 1], distribution, "made")), torch.ones(500, 8).requires_grad_()
    values, divergence = head.sample(summary, Noise())
    assert {0, 1} <= set(values.flatten().tolist())
    assert divergence > 0
    assert torch.autograd.grad(values[:, 2].sum(), summary)[0].abs().sum() > 0


@pytest.mark.parametrize(
    ("variant", "unlabelled"),
    [({"kind": "encoder-decoder"}, False), (VAE, True), (MSVED, True)],
    ids=["encoder-decoder", "hardkuma", "msved"],
)
def test_learns_to_inflect(tmp_path, labelled, mixed, variant, unlabelled):
    data = mixed if unlabelled else labelled
    result = run(make_word_job(tmp_path, data, variant, maxEpochs=20))[-1]["result"]
    assert "collapsed" not in result
    forms = use(tmp_path, data, ["forms"])["forms"]
    assert sum(a == b for a, b in zip(forms, lists(WordSet(data, "input").words.target), strict=True)) > 40


@pytest.mark.parametrize("distribution", ["bernoulli", "hardkuma"])
@pytest.mark.parametrize("classifier", ["independent", "made"])
def test_learns_the_attributes(tmp_path, labelled, distribution, classifier):
    variant = {"kind": "classifier", "distribution": distribution, "classifier": classifier}
    run(make_word_job(tmp_path, labelled, variant, maxEpochs=4))
    rows = use(tmp_path, labelled, ["attributes"])["attributes"]
    found = [[int(number) for number, value in row.items() if value > 0.5] for row in rows]
    assert found == lists(WordSet(labelled, "input").words.attributes)


@pytest.mark.parametrize(("rate", "settled"), [(5, 5), (0.1, 0.5)])
def test_the_divergence_settles_at_the_minimum_rate_or_above(rate, settled):
    """The loss (x - 2)^2 / 2 + weight * x^2 / 2 has its divergence, x^2 / 2, at 0.5 with a weight of 1."""
    balance = MinimumRate([1, 1], 1, rate).to(torch.device("cpu"))
    x = torch.tensor(0.0)
    for _ in range(2000):
        x -= 0.1 * (x - 2 + balance.weights[1] * x)
        divergence = x**2 / 2
        balance.step(torch.stack([divergence, divergence]))
    assert divergence.item() == pytest.approx(settled, rel=0.05)


def test_a_collapsed_posterior_is_reported(tmp_path, labelled):
    assert run(make_word_job(tmp_path, labelled, MSVED | {"klWeight": 1000}, maxEpochs=8))[-1]["result"]["collapsed"]


@pytest.mark.parametrize(("variant", "precision"), [(VAE, "fp32"), (MSVED, "bf16")])
def test_resumes_exactly(tmp_path, mixed, variant, precision):
    run(make_word_job(tmp_path / "whole", mixed, variant, maxEpochs=1, precision=precision))
    folder = make_word_job(tmp_path / "parts", mixed, variant, maxEpochs=1, precision=precision)
    stop_at(folder, 4)
    run(folder)
    assert outcome(folder) == outcome(tmp_path / "whole")


def test_the_projection_keeps_clusters_together():
    generator, clusters = torch.Generator().manual_seed(0), np.arange(80) % 8
    points = 3 * torch.randn(8, 30, generator=generator)[clusters] + torch.randn(80, 30, generator=generator)
    places = project(points)
    nearest = torch.cdist(places, places).topk(5, largest=False).indices
    assert (clusters[nearest] == clusters[:, None]).all()
    assert project(torch.ones(5, 4)).isfinite().all()
