"""Run on a machine with a GPU: tools/gpu-check"""

from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from helpers import (
    HIERARCHICAL,
    LATENT,
    MSVED,
    VAE,
    lists,
    make_job,
    make_prior_job,
    make_tagger_job,
    make_word_job,
    outcome,
    random_pairs,
    run,
    small_model,
    start,
    write_examples,
)
from morphgrid_worker.device import choose_device
from morphgrid_worker.dispatch import run_job
from morphgrid_worker.gpu.graphs import own_stream
from morphgrid_worker.gpu.paths import PATHS, GpuPath
from morphgrid_worker.gpu.self_check import find_fault
from morphgrid_worker.job import DecodingSettings, Job
from morphgrid_worker.synthetic import write_corpus
from morphgrid_worker.task import Task
from morphgrid_worker.translation.corpus import Corpus
from morphgrid_worker.translation.decode import translate_all
from morphgrid_worker.translation.task import load_translator

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(autouse=True)
def stream():
    with own_stream(choose_device("cuda")):
        yield


@pytest.fixture(autouse=True)
def frequent_validation(monkeypatch):
    """These runs are so short that they would have only one point on their curve."""
    monkeypatch.setattr(Task, "training_per_validation", 1)


def losses(training, updates):
    stream = training.stream
    values = [training.learner.update(stream.batches(i), 0.002, (1, i)) for i in range(updates)]
    return torch.stack(values).cpu()


def dev_losses(folder):
    return [point["devLoss"] for point in outcome(folder)[1]]


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-3), ("bf16", 3e-2)])
@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
def test_graphs_follow_the_cpu(tmp_path, pooled_data, precision, tolerance, optimizer):
    settings = {"dropout": 0, "optimizer": optimizer, "accumulate": 2}
    cpu = start(make_job(tmp_path / "cpu", pooled_data, precision="fp32", **settings))
    gpu = start(make_job(tmp_path / "gpu", pooled_data, precision=precision, **settings), "cuda")
    torch.testing.assert_close(losses(gpu, 30), losses(cpu, 30), rtol=tolerance, atol=0)
    assert 2 <= len(gpu.learner.graphs) < 40


@pytest.mark.parametrize("architecture", ["transformer", "recurrent"])
@pytest.mark.parametrize("sharing", ["all", "outputs", "decoders"])
@pytest.mark.parametrize("approach", ["interleave", "multitask"])
def test_tagged_models_follow_the_cpu(tmp_path, tagged_data, architecture, sharing, approach):
    spec = {"tagging": {"approach": approach, "sharing": sharing, "weight": "gradnorm"}}
    folder = make_job(tmp_path, tagged_data, spec=spec, architecture=architecture, dropout=0, precision="fp32")
    torch.testing.assert_close(losses(start(folder, "cuda"), 10), losses(start(folder), 10), rtol=1e-2, atol=0)


def test_recurrent_models_learn_in_bf16(tmp_path, plain_data):
    assert run(make_tagger_job(tmp_path / "tagger"), "cuda")[-1]["result"]["devTagAccuracy"] > 0.95
    run(make_job(tmp_path / "translator", plain_data, architecture="recurrent"), "cuda")
    assert dev_losses(tmp_path / "translator")[-1] < 0.8 * dev_losses(tmp_path / "translator")[0]


@pytest.mark.parametrize("variant", [HIERARCHICAL, LATENT], ids=lambda variant: variant["kind"])
def test_character_decoders_learn_and_search_as_on_the_cpu(tmp_path, spelt_data, variant):
    run(make_job(tmp_path, spelt_data, spec={"variant": variant}, maxEpochs=6), "cuda")
    assert dev_losses(tmp_path)[-1] < 0.8 * dev_losses(tmp_path)[0]
    model, ratio = load_translator(tmp_path / "model.safetensors")
    sources = Corpus(spelt_data, "dev").take(torch.arange(20).numpy()).source
    on_cpu = translate_all(model, sources, DecodingSettings(3, 1), ratio)
    assert translate_all(model.cuda(), sources, DecodingSettings(3, 1), ratio) == on_cpu


@pytest.mark.parametrize("kind", ["wake-sleep", "vae"])
def test_morphological_priors_learn(tmp_path, inflected_data, kind):
    run(make_prior_job(tmp_path, inflected_data, kind, 0.5, maxEpochs=6), "cuda")
    assert dev_losses(tmp_path)[-1] < 0.8 * dev_losses(tmp_path)[0]


@pytest.mark.parametrize("variant", [{"kind": "encoder-decoder"}, VAE, MSVED])
def test_inflectors_learn(tmp_path, variant):
    run(make_word_job(tmp_path, write_examples(tmp_path / "data", 100), variant, maxEpochs=8), "cuda")
    assert dev_losses(tmp_path)[-1] < 0.8 * dev_losses(tmp_path)[0]


@pytest.mark.parametrize("path", PATHS)
def test_every_path_passes_the_self_check(path):
    assert find_fault(GpuPath.named(path), choose_device("cuda")) is None


def test_a_step_never_waits_for_the_gpu(tmp_path, pooled_data):
    training = start(make_job(tmp_path, pooled_data), "cuda")
    losses(training, 2)
    for graphs in (training.learner.graphs, None):
        training.learner.graphs = graphs
        torch.cuda.set_sync_debug_mode("error")
        try:
            loss = training.learner.update(training.stream.batches(1), 0.001, (1, 1))
            with pytest.raises(RuntimeError, match="synchroniz"):
                loss[0].item()
        finally:
            torch.cuda.set_sync_debug_mode("default")


def test_dropout_masks_follow_the_seed_in_and_out_of_graphs(tmp_path, pooled_data):
    training = start(make_job(tmp_path, pooled_data, dropout=0.3), "cuda")
    batches = training.stream.batches(0)
    eager, captured, other, replayed = (training.learner.update(batches, 0, (seed,))[0].item() for seed in (1, 1, 2, 1))
    assert eager == captured == replayed != other


def test_learns_in_bf16_and_translates(tmp_path, plain_data):
    events = run(make_job(tmp_path, plain_data, maxEpochs=20, width=64, dropout=0, batchWords=150), "auto")
    assert events[-1]["result"]["precision"] == "bf16"
    model, ratio = load_translator(tmp_path / "model.safetensors")
    dev = Corpus(plain_data, "dev").take(torch.arange(100).numpy())
    outputs = translate_all(model.cuda(), dev.source, DecodingSettings(4, 1), ratio)
    assert sum(a == b for a, b in zip(outputs, lists(dev.target), strict=True)) > 40


def test_search_agrees_with_the_cpu():
    sources = random_pairs(30, 12).source
    on_cpu = translate_all(small_model().eval(), sources, DecodingSettings(3, 1), 1)
    assert translate_all(small_model().eval().cuda(), sources, DecodingSettings(3, 1), 1) == on_cpu


def test_resumes_where_it_stopped(tmp_path, pooled_data):
    run(make_job(tmp_path / "whole", pooled_data), "cuda")
    job = Job(
        make_job(tmp_path / "parts", pooled_data), lambda event: event["event"] == "validation" and job.stop.set()
    )
    assert run_job(job) == "stopped"
    assert run(job.folder, "cuda")[0]["updates"] > 0
    assert dev_losses(job.folder) == pytest.approx(dev_losses(tmp_path / "whole"), rel=1e-3)


def test_runs_that_share_the_gpu_do_not_affect_each_other(tmp_path, pooled_data):
    for seed in range(4):
        run(make_job(tmp_path / f"alone{seed}", pooled_data, seed), "cuda")
    folders = [make_job(tmp_path / f"packed{seed}", pooled_data, seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        endings = [events[-1] for events in pool.map(lambda folder: run(folder, "cuda"), folders)]
    assert [ending.get("traceback", ending["event"]) for ending in endings] == ["finished"] * 4
    for seed, folder in enumerate(folders):
        assert dev_losses(folder) == pytest.approx(dev_losses(tmp_path / f"alone{seed}"), rel=1e-3)


def test_finished_jobs_give_their_memory_back(tmp_path, pooled_data):
    held = []
    for seed in range(4):
        run(make_job(tmp_path / str(seed), pooled_data, seed, maxEpochs=1), "cuda")
        held.append(torch.cuda.memory_allocated())
    assert held[-1] <= held[0]


def test_running_out_of_memory_splits_the_batch_and_keeps_the_update(tmp_path):
    write_corpus(tmp_path / "data", pairs=6000, types=500, pieces=8000, mean_words=15)
    folder = make_job(tmp_path / "job", tmp_path / "data", dropout=0, batchWords=20_000, precision="fp32")
    expected = losses(start(folder, "cuda"), 6)
    torch.cuda.empty_cache()
    limit = torch.cuda.memory_reserved() + 1.2e9
    torch.cuda.set_per_process_memory_fraction(limit / torch.cuda.get_device_properties(0).total_memory)
    try:
        training = start(folder, "cuda")
        torch.testing.assert_close(losses(training, 6), expected, rtol=1e-3, atol=0)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert training.learner.parts.count > 1
