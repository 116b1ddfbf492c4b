"""HardKuma against sums over a fine grid of its density, in NumPy."""

import numpy as np
import pytest
import torch

from morphgrid_worker.parts.hardkuma import HardKuma
from morphgrid_worker.parts.randomness import Noise

SHAPES = [(0.5, 0.5), (0.1, 3.0), (4.0, 0.3), (2.0, 2.0), (12.0, 60.0)]


def kuma(a, b, **options):
    return HardKuma(*(torch.tensor(value, dtype=torch.float64, **options) for value in (a, b)))


def density(a, b, k):
    return a * b * k ** (a - 1) * (1 - k**a) ** (b - 1)


def integrate(function, start, end):
    """The substitution packs the grid at both ends, where densities go to infinity."""
    t = (np.arange(200_000) + 0.5) / 200_000
    edge = np.minimum(t, 1 - t) ** 12 * 2**11
    slope = 12 * np.minimum(t, 1 - t) ** 11 * 2**11
    k = np.where(t < 0.5, start + (end - start) * edge, end - (end - start) * edge)
    inside = (k > 0) & (k < 1 - 1e-15)
    return (function(k[inside]) * slope[inside]).sum() / len(t) * (end - start)


def masses(a, b):
    ranges = [(0, 1 / 12), (1 / 12, 11 / 12), (11 / 12, 1)]
    return [integrate(lambda k: density(a, b, k), *ends) for ends in ranges]


def mean(a, b):
    return integrate(lambda k: density(a, b, k) * (1.2 * k - 0.1), 1 / 12, 11 / 12) + masses(a, b)[2]


def divergence(own, other):
    ends = sum(p * np.log(p / q) for p, q in zip(masses(*own)[::2], masses(*other)[::2], strict=True))
    return ends + integrate(lambda k: density(*own, k) * np.log(density(*own, k) / density(*other, k)), 1 / 12, 11 / 12)


def slopes(function, a, b):
    return [(function(a + da, b + db) - function(a - da, b - db)) / 2e-3 for da, db in ((1e-3, 0), (0, 1e-3))]


def test_the_published_point_masses():
    own = kuma(0.5, 0.5)
    assert [own.log_zero.exp().item(), own.log_one.exp().item()] == pytest.approx([0.1566, 0.2063], abs=1e-4)


@pytest.mark.parametrize(("a", "b"), SHAPES)
def test_point_masses_and_samples_follow_the_density(a, b):
    own = kuma(a, b)
    assert [own.log_zero.exp(), own.between, own.log_one.exp()] == pytest.approx(masses(a, b), abs=1e-4)
    samples = HardKuma(torch.full((40_000,), a), torch.full((40_000,), b)).sample(Noise())
    shares = [(samples == 0).float().mean(), (samples == 1).float().mean(), samples.mean()]
    assert shares == pytest.approx([*masses(a, b)[::2], mean(a, b)], abs=0.01)


@pytest.mark.parametrize(("a", "b"), SHAPES)
def test_gradients_through_samples_are_those_of_the_mean(a, b):
    own = kuma(a, b, requires_grad=True)
    own.at((torch.arange(100_000, dtype=torch.float64) + 0.5) / 100_000).mean().backward()
    assert [own.a.grad, own.b.grad] == pytest.approx(slopes(mean, a, b), rel=0.01, abs=1e-5)


@pytest.mark.parametrize(("a", "b"), SHAPES)
def test_the_divergence_and_its_gradients(a, b):
    own = kuma(a, b, requires_grad=True)
    found = own.divergence_from(kuma(0.7, 0.9))
    found.backward()
    assert found.item() == pytest.approx(divergence((a, b), (0.7, 0.9)), abs=3e-3)
    expected = slopes(lambda *shapes: divergence(shapes, (0.7, 0.9)), a, b)
    assert [own.a.grad, own.b.grad] == pytest.approx(expected, rel=0.02, abs=1e-3)


def test_the_likeliest_value():
    expected = [0, 1, integrate(lambda k: k * density(2.0, 2.0, k), 0, 1)]
    assert [kuma(*shapes).likeliest().item() for shapes in SHAPES[1:4]] == pytest.approx(expected)


def test_extreme_shapes_give_finite_values_and_gradients():
    outputs = torch.tensor([-40.0, -13, -5, 0, 5, 99, 200])
    raw = torch.cartesian_prod(outputs, outputs).requires_grad_()
    own = HardKuma.of(raw)
    samples = [own.at(torch.tensor(uniform)) for uniform in (0.001, 0.5, 0.999)]
    for values in (own.log_zero, own.log_one, own.between, own.divergence_from(kuma(0.02, 0.4)), *samples):
        assert values.isfinite().all()
        assert torch.autograd.grad(values.sum(), raw, retain_graph=True)[0].isfinite().all()
