import json
import math
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from helpers import lists, make_job, outcome, run, start, stop_at
from morphgrid_worker.errors import JobError
from morphgrid_worker.job import DecodingSettings
from morphgrid_worker.synthetic import write_corpus
from morphgrid_worker.training.batches import BatchStream
from morphgrid_worker.training.optimizer import EMBEDDING_NORM
from morphgrid_worker.training.schedule import AVERAGING_POWER, Schedule
from morphgrid_worker.translation.corpus import Corpus
from morphgrid_worker.translation.decode import translate_all
from morphgrid_worker.translation.task import load_translator

WORKER = Path(__file__).parents[1]


@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
def test_learns_a_cipher(tmp_path, plain_data, optimizer):
    run(make_job(tmp_path, plain_data, maxEpochs=20, width=64, dropout=0, batchWords=150, optimizer=optimizer))
    model, ratio = load_translator(tmp_path / "model.safetensors")
    dev = Corpus(plain_data, "dev").take(np.arange(100))
    outputs = translate_all(model, dev.source, DecodingSettings(4, 1), ratio)
    assert sum(a == b for a, b in zip(outputs, lists(dev.target), strict=True)) > 40


def test_batches_cover_each_epoch_and_ignore_the_segmentation(tmp_path, pooled_data):
    write_corpus(tmp_path, pairs=200, types=30, pieces=9, mean_words=5)
    streams = [BatchStream(Corpus(folder, "train"), 60, 2, seed=1) for folder in (pooled_data, tmp_path)]
    count = streams[0].updates_per_epoch
    first, second = ([np.concatenate(stream.sentences(i)).tolist() for i in range(2 * count)] for stream in streams)
    assert first == second
    assert sorted(np.concatenate(first[:count])) == sorted(np.concatenate(first[count:])) == list(range(200))
    assert first[:count] != first[count:]


def test_adamw_and_clipping_match_pytorch_with_no_decay_of_vectors(tmp_path, pooled_data):
    learner = start(make_job(tmp_path, pooled_data, weightDecay=0.1, fixNorm=False)).learner
    weights = learner.weights
    expected = [each.clone().requires_grad_() for each in weights.by_name(weights.master).values()]
    groups = [{"params": [each], "weight_decay": 0.1 * (each.dim() > 1)} for each in expected]
    reference = torch.optim.AdamW(groups, lr=0.01, betas=(0.9, 0.98))
    generator = torch.Generator().manual_seed(0)
    for scale in (5, 0.01, 0.2):
        gradients = weights.by_name(weights.gradient.normal_(std=scale, generator=generator) / 10)
        for parameter, gradient in zip(expected, gradients.values(), strict=True):
            parameter.grad = gradient
        torch.nn.utils.clip_grad_norm_(expected, 1)
        reference.step()
        learner.optimizer.step(torch.tensor(0.01), torch.tensor(10.0))
    torch.testing.assert_close(list(weights.by_name(weights.master).values()), expected)


@pytest.mark.parametrize("fix_norm", [True, False])
def test_fix_norm_keeps_every_embedding_at_one_length(tmp_path, pooled_data, fix_norm):
    training = start(make_job(tmp_path, pooled_data, fixNorm=fix_norm, precision="fp32"))
    for _ in range(9):
        training.update()
    lengths = training.learner.model.embeddings.norm(dim=1)
    assert torch.allclose(lengths, torch.tensor(EMBEDDING_NORM)) == fix_norm


def test_schedules():
    linear, root = (Schedule(kind, 0.005, 10, 109) for kind in ("linear", "inverseSqrt"))
    assert [linear.rate(i) for i in (5, 10, 60, 109)] == pytest.approx([0.0025, 0.005, 0.0025, 5e-5])
    assert root.rate(40) == pytest.approx(0.0025)


def test_the_average_weighs_each_update_by_a_power_of_its_number(tmp_path, pooled_data):
    training, seen = start(make_job(tmp_path, pooled_data)), []
    for _ in range(20):
        training.update()
        seen.append(training.learner.weights.master.clone())
    shares = torch.tensor([math.comb(update + AVERAGING_POWER - 1, AVERAGING_POWER) for update in range(1, 21)])
    torch.testing.assert_close(training.learner.average, shares / shares.sum() @ torch.stack(seen))


def test_automatic_regularisation_is_stronger_for_less_data_whatever_the_pieces(tmp_path):
    def rates(pairs, pieces):
        write_corpus(tmp_path / "data", pairs, types=30, pieces=pieces, mean_words=9)
        training = start(make_job(tmp_path, tmp_path / "data", dropout="auto", wordDropout="auto", weightDecay="auto"))
        model = training.learner.model
        return np.array([model.dropout.rate, model.word_dropout.rate, training.settings.weight_decay])

    assert all(rates(400, 20) == rates(400, 90))
    assert all(rates(400, 20) > rates(4000, 20))


def momentum_after_one_update(training, batches):
    training.learner.update(batches, 0.01, (1,))
    return training.learner.optimizer.state["momentum"]


def test_bf16_gives_nearly_the_gradient_of_fp32(tmp_path, pooled_data):
    pairs = Corpus(pooled_data, "train").take(np.arange(40))
    exact, rough = (
        momentum_after_one_update(start(make_job(tmp_path, pooled_data, dropout=0, precision=precision)), [pairs])
        for precision in ("fp32", "bf16")
    )
    assert 0 < (rough - exact).norm() < 0.05 * exact.norm()


def test_accumulating_and_running_out_of_memory_keep_the_update(tmp_path, pooled_data):
    events = []
    folder = make_job(tmp_path, pooled_data, dropout=0, precision="fp32")
    whole, accumulated, cramped = start(folder), start(folder), start(folder, send=events.append)
    pairs = Corpus(pooled_data, "train").take(np.arange(40))
    calls = []

    def limit(model, arguments):
        calls.append(1)
        # The fourth and sixth calls fail after a part of the batch has added its gradient.
        if len(arguments[0]["labels0"]) > 0.7 * pairs.target_tokens or len(calls) in (4, 6):
            raise torch.OutOfMemoryError

    cramped.learner.model.register_forward_pre_hook(limit)
    expected = momentum_after_one_update(whole, [pairs])
    torch.testing.assert_close(momentum_after_one_update(accumulated, pairs.split(3)), expected, rtol=1e-3, atol=1e-8)
    torch.testing.assert_close(momentum_after_one_update(cramped, [pairs]), expected, rtol=1e-3, atol=1e-8)
    assert "cut into 4 parts" in events[-1]["message"]


def test_a_nan_loss_fails_naming_its_update_and_saves_nothing_after_it(tmp_path, pooled_data):
    training = start(make_job(tmp_path, pooled_data))
    training.learner.model.register_forward_hook(
        lambda model, inputs, out: ([out[0][0] * torch.nan], out[1]) if training.progress.updates >= 12 else out
    )
    with pytest.raises(JobError, match="training loss became nan at update 12"):
        training.run()
    assert [path.name for path in tmp_path.iterdir()] == ["job.json"]


def test_a_figure_that_is_not_a_number_fails_and_is_never_sent(tmp_path, pooled_data):
    events = []
    training = start(make_job(tmp_path, pooled_data), send=events.append)
    training.learner.balance.describe = lambda names: {"tagWeight": math.nan}
    with pytest.raises(JobError, match="tagWeight became nan"):
        training.run()
    json.dumps(events, allow_nan=False)


# Kills the worker at an update, or halfway through writing that update's checkpoint.
KILLER = """
import os, sys
from pathlib import Path
import torch
from morphgrid_worker import dispatch
from morphgrid_worker.job import Job
torch.set_num_threads(1)
folder, at, while_writing = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "True"
training = dispatch.start_training(job := Job(folder, lambda event: None), job.read(), dispatch.choose_device("cpu"))
def die(file=None):
    if file: os.ftruncate(file, 1000)
    os.kill(os.getpid(), 9)
update = training.update
def update_and_die():
    done = training.progress.updates
    if done == at and not while_writing: die()
    if done == at: os.fsync = die
    if done and done % 7 == 0: training.save_checkpoint()
    update()
training.update = update_and_die
training.run()
"""


@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
def test_killed_twice_it_ends_as_if_unbroken(tmp_path, pooled_data, optimizer):
    settings = {"optimizer": optimizer, "averageCheckpoints": 2, "maxEpochs": 12}
    run(make_job(tmp_path / "whole", pooled_data, **settings))
    folder = make_job(tmp_path / "broken", pooled_data, **settings)
    last = outcome(tmp_path / "whole")[0]
    late = (last - 1) // 7 * 7
    for at, while_writing in ((31, False), (late, True)):
        killed = subprocess.run([sys.executable, "-c", KILLER, folder, str(at), str(while_writing)], cwd=WORKER)
        assert killed.returncode == -signal.SIGKILL
    assert len(list(folder.glob("checkpoints/*.partial"))) == 1
    assert late - 14 <= run(folder)[0]["updates"] < late
    assert outcome(folder) == outcome(tmp_path / "whole")


@pytest.mark.parametrize("damage", [lambda data: data[:500], lambda data: data[:-9] + b"\xff" + data[-8:]])
def test_a_damaged_checkpoint_is_named_and_the_one_before_it_used(tmp_path, pooled_data, damage):
    run(make_job(tmp_path / "whole", pooled_data))
    folder = make_job(tmp_path / "broken", pooled_data)
    for updates in (3, 5):
        stop_at(folder, updates)
    newest = folder / "checkpoints" / "000000005.safetensors"
    newest.write_bytes(damage(newest.read_bytes()))
    warning, started, *_ = run(folder)
    assert f"{newest} is damaged" in warning["message"]
    assert started["updates"] == 3
    assert outcome(folder) == outcome(tmp_path / "whole")


def test_rounds_with_equal_weights_end_as_one_training_and_other_weights_do_not(tmp_path, pooled_data):
    run(make_job(tmp_path / "whole", pooled_data))
    first = run(make_job(tmp_path / "first", pooled_data, spec={"round": {"index": 1, "of": 2}}))[-1]["result"]
    assert (first["epochs"], first["stoppedEarly"], first["stillImproving"]) == (1, False, False)
    for name, weights in (("equal", np.full(200, 1000)), ("uneven", np.arange(200) * 10)):
        spec = {"round": {"index": 2, "of": 2}, "previous": "../first", "weights": "."}
        np.save(make_job(tmp_path / name, pooled_data, spec=spec) / "weights.npy", weights)
        assert run(tmp_path / name)[0]["updates"] == first["updates"]
    assert outcome(tmp_path / "equal") == outcome(tmp_path / "whole") != outcome(tmp_path / "uneven")


def test_a_sentence_of_weight_two_counts_as_two(tmp_path, pooled_data):
    model = start(make_job(tmp_path, pooled_data, dropout=0, precision="fp32")).learner.model
    weighted = Corpus(pooled_data, "train", weights=np.array([2000, 0, 1000])).take(np.arange(3))
    repeated = Corpus(pooled_data, "train").take(np.array([0, 0, 2]))
    losses = [model(model.pack(pairs, False, False).unpack(), 0.1)[0][0] for pairs in (weighted, repeated)]
    torch.testing.assert_close(*(torch.autograd.grad(loss, model.embeddings) for loss in losses))


def test_will_not_resume_under_other_settings(tmp_path, pooled_data):
    stop_at(make_job(tmp_path, pooled_data), 2)
    assert "other settings (training.warmup)" in run(make_job(tmp_path, pooled_data, warmup=3))[-1]["message"]


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_asking_for_a_gpu_that_is_not_there_fails(tmp_path, pooled_data):
    assert "a GPU was asked for" in run(make_job(tmp_path, pooled_data), "cuda")[-1]["message"]


def test_sigterm_saves_a_checkpoint(tmp_path, pooled_data):
    command = [sys.executable, "-m", "morphgrid_worker", make_job(tmp_path, pooled_data, maxEpochs=999)]
    with subprocess.Popen(command, cwd=WORKER, stdout=subprocess.PIPE) as worker:
        assert json.loads(worker.stdout.readline())["event"] == "started"
        worker.terminate()
        events = [json.loads(line)["event"] for line in worker.stdout]
    assert (events[-2:], worker.returncode) == (["checkpoint", "stopped"], 75)
