import numpy as np
import pytest
import torch

from helpers import lists, make_prior_job, outcome, run, start
from morphgrid_worker.data import END, Ragged
from morphgrid_worker.job import DecodingSettings
from morphgrid_worker.priors.inflecting import shorten
from morphgrid_worker.translation.corpus import Corpus
from morphgrid_worker.translation.decode import translate_all
from morphgrid_worker.translation.tags import TagPlan
from morphgrid_worker.translation.task import load_translator

kinds = pytest.mark.parametrize("kind", ["wake-sleep", "vae"])


def first_batch(folder):
    training = start(folder)
    model = training.task.model
    for writer in (model.form_writer, model.analysis_writer):
        torch.nn.init.normal_(writer.output.weight, generator=torch.Generator().manual_seed(0))
    return model, model.pack(training.task.train.take(np.arange(20)), False, False).unpack()


def test_with_full_labels_both_are_the_same_supervised_training(tmp_path, inflected_data):
    for kind in ("wake-sleep", "vae"):
        run(make_prior_job(tmp_path / kind, inflected_data, kind, 1, maxEpochs=1, batchWords=200))
    assert outcome(tmp_path / "vae") == outcome(tmp_path / "wake-sleep")
    assert {point["trainUnlabelledLoss"] for point in outcome(tmp_path / "vae")[1]} == {0}


@kinds
@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_unlabelled_sentences_teach_all_three_parts_without_their_analyses(tmp_path, inflected_data, kind, precision):
    model, batch = first_batch(make_prior_job(tmp_path, inflected_data, kind, 0.5, precision=precision))
    assert len(batch["unlabelled.forms"]) > 0 == len(batch["unlabelled.analyses"])
    parts = [model.decoder_norm.weight, model.form_writer.merge.weight, model.analysis_writer.merge.weight]
    gradients = torch.autograd.grad(model(batch)[0][-1], parts)
    assert all(gradient.isfinite().all() and gradient.abs().sum() > 0 for gradient in gradients)


def test_the_priors_symbols_line_up_with_its_loss(tmp_path, inflected_data):
    model, batch = first_batch(make_prior_job(tmp_path, inflected_data, "vae", 1, dropout=0, precision="fp32"))
    gold = model.part_of(batch, "labelled")
    log_probs, ends = model.prior_log_probs(gold, torch.zeros(*gold.analyses.shape, model.plan.end))
    total = log_probs.gather(1, gold.analyses[gold.analyses >= 0][:, None]).sum() + ends.sum()
    torch.testing.assert_close(-total, sum(model.prior_losses(gold, 0)))


@kinds
def test_learns_to_translate_and_inflect(tmp_path, inflected_data, kind):
    training = {"optimizer": "muon", "learningRate": 0.02, "batchWords": 120, "maxEpochs": 10, "dropout": 0}
    result = run(make_prior_job(tmp_path, inflected_data, kind, 0.6, **training))[-1]["result"]
    assert result["devReconstructionAccuracy"] > 0.9
    model, ratio = load_translator(tmp_path / "model.safetensors")
    dev = Corpus(inflected_data, "dev", TagPlan(21, (4,), "interleave")).take(np.arange(50))
    forms = [[symbol for word in words for symbol in (3 + (word - 9) % 4, word)] for words in lists(dev.source)]
    expected = [[*own, END, *analyses] for own, analyses in zip(forms, lists(dev.target), strict=True)]
    outputs = translate_all(model, dev.source, DecodingSettings(2, 1), ratio)
    assert sum(a == b for a, b in zip(outputs, expected, strict=True)) > 20


def test_a_very_long_word_is_shortened_and_still_ends():
    assert lists(shorten(Ragged.of([[4, 9], [3] * 900 + [10], [11]]))) == [[4, 9], [3] * 63 + [10], [11]]
