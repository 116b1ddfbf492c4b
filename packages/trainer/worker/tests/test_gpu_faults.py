"""What happens when a GPU misbehaves, with the failures injected."""

import json
import os
import subprocess
import sys
import warnings
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from helpers import make_job, random_pairs, small_model, start
from morphgrid_worker.errors import CaptureFailed, JobError
from morphgrid_worker.gpu import graphs, paths, probe
from morphgrid_worker.gpu.paths import GpuPath
from morphgrid_worker.gpu.self_check import find_fault
from morphgrid_worker.job import DecodingSettings
from morphgrid_worker.packed import Packed
from morphgrid_worker.parts.loss import OutputLoss
from morphgrid_worker.synthetic import write_tagged_corpus
from morphgrid_worker.training import memory
from morphgrid_worker.training.batches import BatchStream
from morphgrid_worker.training.learner import Learner
from morphgrid_worker.translation.architecture import DecoderState
from morphgrid_worker.translation.corpus import Corpus
from morphgrid_worker.translation.packing import GPU_ROW, arrange
from morphgrid_worker.translation.tags import TagPlan
from simulated_gpu import CUDA, simulated_gpu

TESTS = Path(__file__).parent


def raising(error):
    return mock.Mock(side_effect=error)


@pytest.mark.parametrize(
    ("driver", "capability", "cause", "advice"),
    [
        (13_000, (7, 0), "no kernel image is available", "whl/cu126"),
        (13_000, (9, 0), "CUDA-capable device(s) is/are busy", "nvidia-smi"),
        (11_080, None, "driver on your system is too old", "Upgrade the NVIDIA driver"),
    ],
)
def test_a_card_that_runs_no_kernel_is_a_fault_with_its_remedy(monkeypatch, driver, capability, cause, advice):
    def is_available():
        warnings.warn(f"CUDA initialization: {cause} (Triggered internally at a.cpp)", stacklevel=1)
        return capability is not None

    monkeypatch.setattr(probe, "nvidia_driver_version", lambda: driver)
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch, "ones", raising(RuntimeError(f"CUDA error: {cause}\nmore")))
    answers = {
        "device_count": lambda: 1,
        "get_device_name": lambda i: "V",
        "get_device_capability": lambda i: capability,
    }
    with mock.patch.multiple(torch.cuda, is_available=is_available, **answers):
        found = probe.find_gpus()
    assert found.gpus == []
    assert f"{cause}.\n" in found.fault
    assert advice in found.fault


def test_the_self_check_passes_a_sound_card():
    with simulated_gpu():
        assert find_fault(GpuPath(graphs=True, bf16=True), CUDA) is None


def frozen_masks(run):
    def replay_with_one_seed(self, key, work, warm):
        if self.limit > 0:
            self.generator.manual_seed(0)
        return run(self, key, work, warm)

    return replay_with_one_seed


def stale_batches(upload):
    return lambda self, packed: self._inputs.get(packed.shape) or upload(self, packed)


def idle_optimiser(run):
    return lambda self, key, work, warm: None if warm and key == "optimizer" else run(self, key, work, warm)


@pytest.mark.parametrize(
    ("owner", "name", "fault", "whose"),
    [
        (graphs.Graphs, "run", frozen_masks, "eager ones"),
        (Learner, "_upload", stale_batches, "the CPU's"),
        (graphs.Graphs, "run", idle_optimiser, "the CPU's"),
    ],
)
def test_the_self_check_finds_a_graph_that_computes_something_else(monkeypatch, owner, name, fault, whose):
    monkeypatch.setattr(owner, name, fault(getattr(owner, name)))
    with simulated_gpu():
        assert find_fault(GpuPath(graphs=True, bf16=False), CUDA).endswith(whose)


def test_the_fastest_sound_path_is_chosen_and_remembered_unless_a_fault_may_pass(tmp_path, monkeypatch):
    monkeypatch.setenv("MORPHGRID_CACHE", str(tmp_path))
    with simulated_gpu():
        choice = paths.choose_path(check=lambda name: "it hangs" if "graphs" in name else None)
        assert (choice["path"], list(choice["faults"])) == ("eager-bf16", ["graphs-bf16", "graphs-fp32"])
        assert choice["summary"].startswith("Simulated trains without CUDA graphs, in bf16. The self-check of")
        assert paths.choose_path(check=raising(AssertionError)) == choice
        assert paths.choose_path(True, {"graphs-bf16": "CUDA out of memory"}.get)["path"] == "graphs-fp32"
        assert paths.choose_path(check=lambda name: None)["path"] == "graphs-bf16"
        monkeypatch.setattr(torch, "__version__", "9.0")
        with pytest.raises(JobError, match="even without CUDA graphs or bf16: wrong"):
            paths.choose_path(check=lambda name: "wrong")


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_the_self_check_runs_in_a_process_of_its_own():
    assert "a GPU was asked for" in paths.check_in_own_process("eager-fp32")


@pytest.mark.parametrize(
    ("in_work", "at_end", "raised", "message"),
    [
        (RuntimeError("the cause"), RuntimeError("a previous error"), CaptureFailed, "the cause"),
        (RuntimeError("the cause"), None, CaptureFailed, "the cause"),
        (None, RuntimeError("no end"), CaptureFailed, "no end"),
        (torch.OutOfMemoryError("full"), None, torch.OutOfMemoryError, "full"),
    ],
)
def test_a_failed_capture_shows_its_first_error(in_work, at_end, raised, message):
    capture = graphs.Graphs._capture
    graph = mock.Mock(capture_end=raising(at_end))
    with (
        simulated_gpu(),
        mock.patch.object(torch.cuda, "CUDAGraph", return_value=graph),
        pytest.raises(raised, match=message),
    ):
        capture(graphs.Graphs(CUDA), raising(in_work))


# Every process of the worker runs its jobs on the simulated GPU, where no capture succeeds.
FAILING_CAPTURES = """
from morphgrid_worker import device, dispatch
from morphgrid_worker.errors import CaptureFailed
from morphgrid_worker.gpu.probe import Gpus
from simulated_gpu import SimulatedGpu, simulated_gpu

def fail(*_):
    raise CaptureFailed("injected")

def run_job(job, run=dispatch.run_job):
    with simulated_gpu():
        return run(job)

SimulatedGpu.capture, dispatch.run_job, device.choose_device = fail, run_job, lambda name: None
"""


def test_a_worker_by_itself_goes_on_without_graphs_in_a_fresh_process(tmp_path, pooled_data):
    (tmp_path / "sitecustomize.py").write_text(FAILING_CAPTURES)
    folder = make_job(tmp_path / "job", pooled_data, maxEpochs=1, batchWords=600)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [tmp_path, TESTS, TESTS.parent]))}
    command = [sys.executable, "-m", "morphgrid_worker", "--gpu-path=graphs-fp32", folder]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True)
    events = [json.loads(line) for line in ended.stdout.splitlines()]
    names = [event["event"] for event in events if event["event"] not in ("progress", "validation")]
    assert (names, ended.returncode) == (["started", "captureFailed", "warning", "started", "finished"], 0)


def cut_counts(errors, batches):
    """Into how many parts each batch was cut, if `errors(batch, attempt, parts)` says when memory runs out."""
    parts, counts, freed = memory.BatchParts(lambda: freed.append(1), lambda message: None), [], []
    for batch in range(batches):

        def work(batch=batch, before=len(freed)):  # noqa: B008
            if errors(batch, len(freed) - before, parts.count):
                raise torch.OutOfMemoryError
            return parts.count

        counts.append(parts.run(work, 16))
    return counts


def test_passing_shortages_of_memory_leave_batches_whole():
    assert set(cut_counts(lambda batch, attempt, parts: batch in (3, 9, 20) and attempt == 0, 30)) == {1}


def test_batches_grow_back_once_a_shortage_has_passed():
    counts = cut_counts(lambda batch, attempt, parts: batch < 10 and parts < 4, 120)
    assert counts == [4] * 50 + [2] * 50 + [1] * 20


def test_a_lasting_shortage_is_tested_ever_more_seldom():
    tries = []
    cut_counts(lambda batch, attempt, parts: parts == 1 and not tries.append(batch), 400)
    assert sorted(set(tries)) == [0, 50, 150, 350]
    with pytest.raises(JobError, match="even for one sentence"):
        cut_counts(lambda *_: True, 1)


@pytest.mark.parametrize("architecture", ["transformer", "recurrent"])
def test_a_search_allocates_its_cache_once(monkeypatch, architecture):
    seen, advance = [], DecoderState.advance

    def watched(state, *arguments):
        advance(state, *arguments)
        # Holding them keeps a freed block's address from being used again.
        seen.extend(state.past)

    monkeypatch.setattr(DecoderState, "advance", watched)
    model, sources = small_model(architecture=architecture).eval(), random_pairs(9, 12).source
    model.search(sources, DecodingSettings(3, 1), 1)
    assert len(seen) > 20
    assert len({past.untyped_storage().data_ptr() for past in seen}) == 1
    assert seen[0].untyped_storage().nbytes() <= 1.05 * 9 * 3 * model.search_bytes(sources.lengths.max(), 1)


@pytest.mark.parametrize(
    ("approach", "sharing"), [("interleave", "all"), ("multitask", "all"), ("multitask", "outputs")]
)
def test_news_sentences_with_tags_come_in_few_shapes(tmp_path, approach, sharing):
    write_tagged_corpus(tmp_path, pairs=30_000, layers=2, mean_words=22)
    plan = TagPlan(21, (4, 4), approach, sharing)
    stream = BatchStream(Corpus(tmp_path, "train", plan), 1000, 1, seed=1)
    batches = [stream.batches(update)[0] for update in range(stream.updates_per_epoch)]
    packed = [Packed.of(arrange(pairs, True, GPU_ROW, plan, coarse=True)) for pairs in batches]
    shapes = {each.shape for each in packed}
    assert len(shapes) <= graphs.MOST_GRAPHS // 2
    assert {size[0] % 8 for shape in shapes for name, size in shape if name.endswith("tokens")} == {0}
    padded = sum(len(each.unpack()["target0.tokens"]) for each in packed)
    assert padded < 1.2 * sum(pairs.target_tokens for pairs in batches)


def test_shapes_past_the_limit_run_eagerly_with_the_same_result(tmp_path, pooled_data):
    totals = []
    with simulated_gpu():
        for limit in (2, 99):
            training = start(make_job(tmp_path, pooled_data), "cuda")
            training.learner.graphs.limit = limit
            batches = [training.task.train.take(np.arange(size)) for size in (5, 5, 20, 60)]
            totals.append([training.learner.update([pairs], 0.01, (1,)).tolist() for pairs in batches])
            assert len(training.learner.graphs) == min(limit, 4)
    assert totals[0] == totals[1]


def test_an_odd_vocabulary_is_multiplied_in_aligned_sizes():
    states, classes = torch.randn(16, 8, requires_grad=True), torch.randn(13, 8, requires_grad=True)
    sizes = []

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            sizes.extend(size for matrix in args if func is torch.ops.aten.mm.default for size in matrix.shape)
            return func(*args, **kwargs or {})

    with Watch():
        OutputLoss.apply(states, classes, torch.arange(16) % 13, torch.ones(16), 0.1).backward()
    assert (len(sizes), {size % 8 for size in sizes}) == (3 * 4, {0})
