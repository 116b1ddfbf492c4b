import math

import numpy as np
import pytest
import torch

from helpers import make_job, outcome, run, start
from morphgrid_worker.task import Task
from morphgrid_worker.training import convergence
from morphgrid_worker.training.convergence import StoppingRule, expected_gain, next_validation
from morphgrid_worker.translation.task import load_translator

RULE = StoppingRule(tolerance=1, earliest=1000, stops=True, patience=None)


def follow(score, loss=lambda update: 5.0, rule=RULE, noise=0.0, seed=0):
    """The curve up to where the rule stops it."""
    random, curve, update = np.random.default_rng(seed), [], 0
    while not rule.is_met(curve) and update < 10**7:
        update = next_validation(update, 50)
        curve.append({"update": update, "devScore": score(update) + random.normal(0, noise), "devLoss": loss(update)})
    return curve


@pytest.mark.parametrize("pace", [300, 1000, 5000])
@pytest.mark.parametrize("power", [0.8, 1.2])
def test_fast_and_slow_learners_stop_where_doubling_gains_less_than_the_tolerance(pace, power):
    def score(update):
        return 45 * (1 - (1 + update / pace) ** -power)

    def loss(update):
        return 4 + 6 * (1 + update / pace) ** -power

    ends = [follow(score, loss, noise=0.25, seed=seed)[-1]["update"] for seed in range(40)]
    gains = [score(2 * end) - score(end) for end in ends]
    assert 0.3 < np.median(gains) < 1
    assert max(gains) < 1.5


def test_a_flat_score_is_no_convergence_while_the_loss_falls_fast():
    def score(update):
        return 8 + 30 / (1 + (9000 / update) ** 4)

    assert follow(score, lambda update: 4 + 80 * update**-0.3)[-1]["devScore"] > 37
    assert follow(score)[-1]["devScore"] < 9


def test_a_rising_loss_does_not_stop_a_rising_score():
    curve = follow(lambda update: 3 * math.log2(min(update, 5000)), lambda update: math.log(update))
    assert 5000 < curve[-1]["update"] < 12_000


def test_a_perfect_score_has_converged_although_its_loss_halves():
    assert follow(lambda update: 99.9, lambda update: 1 / update)[-1]["update"] < 1200


def test_a_lower_tolerance_trains_longer():
    ends = [
        follow(lambda update: 45 - 4000 / (update + 100), rule=StoppingRule(tolerance, 60, True, None))[-1]["update"]
        for tolerance in (4, 1, 0.25)
    ]
    assert 3 * ends[0] < ends[1] < ends[2] / 3


def test_too_few_validations_show_no_gain_and_no_convergence():
    curve = [{"update": update, "devScore": 30, "devLoss": 5} for update in (100, 200)]
    assert expected_gain(curve) is None
    assert not RULE.has_converged(curve)


def finish(folder, data, **changes):
    events = run(make_job(folder, data, **({"optimizer": "muon", "batchWords": 150, "dropout": 0} | changes)))
    return events[0], events[-1]["result"]


def test_without_a_budget_a_run_converges_and_with_a_short_one_it_is_still_improving(tmp_path, spelt_data):
    _, whole = finish(tmp_path / "whole", spelt_data, maxEpochs=None)
    _, short = finish(tmp_path / "short", spelt_data, maxEpochs=1.5)
    assert (whole["stoppedEarly"], whole["stillImproving"]) == (True, False)
    assert (short["stoppedEarly"], short["stillImproving"]) == (False, True)
    assert short["epochs"] == pytest.approx(1.5, abs=0.1)
    assert short["devScore"] < 80 < 95 < whole["devScore"]


def test_a_run_that_reaches_the_cap_is_still_improving(tmp_path, spelt_data, monkeypatch):
    monkeypatch.setattr(convergence, "MOST_EPOCHS", 2)
    monkeypatch.setattr(convergence, "MOST_UPDATES", 40)
    _, result = finish(tmp_path, spelt_data, maxEpochs=None)
    assert (result["updates"], result["stoppedEarly"], result["stillImproving"]) == (40, False, True)


@pytest.mark.parametrize(
    ("shorter", "longer"),
    [
        ({"maxEpochs": 5}, {"maxEpochs": 11}),
        ({"maxEpochs": None, "tolerance": 60}, {"maxEpochs": 30, "tolerance": 0.01}),
    ],
)
def test_a_longer_run_goes_on_from_a_finished_one_and_ends_as_if_fresh(
    tmp_path, pooled_data, monkeypatch, shorter, longer
):
    monkeypatch.setattr(convergence, "FEWEST_EPOCHS", 1)
    monkeypatch.setattr(Task, "training_per_validation", 4)
    settings = {"dropout": 0.1, "wordDropout": 0.1}
    _, first = finish(tmp_path / "short", pooled_data, **settings, **shorter)
    finish(tmp_path / "fresh", pooled_data, **settings, **longer)
    started, second = finish(tmp_path / "long", pooled_data, **settings, **longer, spec={"shorter": ["../short"]})
    assert 0 < started["updates"] == first["updates"] < second["updates"]
    assert outcome(tmp_path / "long") == outcome(tmp_path / "fresh")


@pytest.mark.parametrize("wanted", [{"maxEpochs": 9}, {"maxEpochs": 99, "tolerance": 60}])
def test_a_run_that_went_past_our_end_is_not_continued(tmp_path, pooled_data, wanted):
    finish(tmp_path / "long", pooled_data, maxEpochs=30)
    started, _ = finish(tmp_path / "short", pooled_data, **wanted, spec={"shorter": ["../long"]})
    assert started["updates"] == 0


def test_a_damaged_state_of_a_shorter_run_is_named_and_passed_over(tmp_path, pooled_data):
    finish(tmp_path / "short", pooled_data, maxEpochs=4)
    (tmp_path / "short" / "state.safetensors").write_bytes(b"cut short")
    warning, result = finish(tmp_path / "long", pooled_data, maxEpochs=5, spec={"shorter": ["../short"]})
    assert ("state.safetensors is damaged" in warning["message"], result["epochs"]) == (True, 5)


def test_a_run_whose_warmup_was_cut_short_is_not_continued(tmp_path, pooled_data):
    finish(tmp_path / "short", pooled_data, maxEpochs=1)
    started, _ = finish(tmp_path / "long", pooled_data, maxEpochs=5, spec={"shorter": ["../short"]})
    assert started["updates"] == 0


def test_patience_stops_early_and_the_weights_with_the_best_score_are_kept(tmp_path, pooled_data):
    training = start(make_job(tmp_path, pooled_data, maxEpochs=999, patience=2, precision="fp32"))
    scores, seen = iter([10, 30, 20, 25]), []

    def score(model, *arguments):
        seen.append(model.embeddings.clone())
        return next(scores)

    training.task.score = score
    result = training.run()
    losses = [point["devLoss"] for point in result["curve"]]
    assert (result["stoppedEarly"], result["devScore"], len(losses)) == (True, 30, 4)
    assert result["devLoss"] == losses[1] > min(losses)
    assert torch.equal(load_translator(tmp_path / "model.safetensors")[0].embeddings, seen[1])


def test_weights_from_before_a_loss_has_risen_are_not_kept(tmp_path, pooled_data):
    training = start(make_job(tmp_path, pooled_data, maxEpochs=20))
    training.task.balance.rising_epochs = 8
    training.task.score = lambda *arguments: 1000 / training.progress.updates
    result = training.run()
    risen = [point["update"] for point in result["curve"] if point["epoch"] >= 8]
    assert result["curve"][0]["update"] < result["bestUpdate"] == risen[0]


@pytest.mark.parametrize("opposite", [True, False])
def test_the_average_of_checkpoints_is_taken_only_if_dev_prefers_it(tmp_path, plain_data, opposite):
    training = start(make_job(tmp_path, plain_data, averageCheckpoints=2, batchWords=200, optimizer="muon"))
    training.run()
    good = training.best[0].weights
    noise = torch.randn(good.shape, generator=torch.Generator().manual_seed(0)) * 0.1
    training.best = []
    for weights in (good + noise, good - noise) if opposite else (good, good + 9 * noise):
        training.learner.average.copy_(weights)
        training.progress.since_validation = [[1.0], [1.0]]
        training.validate()
    chosen, averaged = training.choose_model()
    assert averaged == (2 if opposite else 1)
    torch.testing.assert_close(chosen.weights, good)
