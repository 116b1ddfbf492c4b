import itertools

import numpy as np
import pytest
import torch

from helpers import HIERARCHICAL, LATENT, lists, make_job, outcome, ragged, random_pairs, run, stop_at, wake_residuals
from morphgrid_worker.characters.columns import Columns, lay_in_columns
from morphgrid_worker.characters.latent import list_variants
from morphgrid_worker.characters.spelling import Gru
from morphgrid_worker.characters.word_search import spell
from morphgrid_worker.data import END, IGNORED
from morphgrid_worker.job import DecodingSettings, ModelSettings
from morphgrid_worker.packed import Packed
from morphgrid_worker.translation.corpus import Corpus, Pairs
from morphgrid_worker.translation.decode import translate_all
from morphgrid_worker.translation.tags import NO_TAGS
from morphgrid_worker.translation.task import kind_of, load_translator
from morphgrid_worker.translation.translator import Vocabulary

variants = pytest.mark.parametrize("variant", [HIERARCHICAL, LATENT], ids=lambda variant: variant["kind"])


def random_model(variant, architecture="transformer"):
    """Ids 3 to 5 are unfinished, and 6 to 8 end a word."""
    model = kind_of(variant)(ModelSettings(1, 2, 16, 24, 2, 0.0, architecture), Vocabulary(20, 9), NO_TAGS, variant)
    model.initialise(0)
    wake_residuals(model, 2)
    model.unfinished[3:6] = True
    model.longest_word.fill_(4)
    with torch.no_grad():
        model.speller.output.weight.normal_(generator=torch.Generator().manual_seed(0))
        model.speller.output.bias[:6] = torch.tensor([-30, 0, 0, 2, 2, 2])
    return model.eval()


def loss_of(model, pairs, few_shapes=False):
    return model(model.pack(pairs, few_shapes, False).unpack())[0][0].item()


@pytest.mark.parametrize("few_shapes", [False, True])
@pytest.mark.parametrize("backwards", [False, True])
def test_the_gru_in_columns_equals_pytorchs_word_by_word(few_shapes, backwards):
    words, table = random_pairs(37, 9).source, torch.randn(20, 5, generator=torch.Generator().manual_seed(0))
    ours, theirs = Gru(5, 7), torch.nn.GRU(5, 7)
    for layer, name in ((ours.inputs, "ih"), (ours.recurrent, "hh")):
        layer.weight, layer.bias = getattr(theirs, f"weight_{name}_l0"), getattr(theirs, f"bias_{name}_l0")
    columns = Columns.of(Packed.of(lay_in_columns("x", words, few_shapes, backwards)).unpack(), "x")
    states = ours.run(ours.inputs(table)[columns.symbols], torch.zeros(len(columns.order), 7), columns)
    expected = [theirs(table[word[::-1] if backwards else word])[0][-1] for word in lists(words)]
    torch.testing.assert_close(states[columns.last], torch.stack(expected))


@variants
@pytest.mark.parametrize("architecture", ["transformer", "recurrent"])
def test_beam_scores_equal_teacher_forced_scores_under_any_padding(variant, architecture):
    model, sources, settings = random_model(variant, architecture), random_pairs(9, 7).source, DecodingSettings(3, 0)
    found = model.search(sources, settings, 0.5)
    assert any(piece < 6 for each in found for piece in each.pieces)
    for source, together in zip(lists(sources), found, strict=True):
        (alone,) = model.search(ragged([source]), settings, 0.5)
        assert alone.pieces == together.pieces
        expected = -loss_of(model, Pairs(ragged([source]), ragged([together.pieces])))
        assert [alone.score, together.score] == pytest.approx([expected] * 2, abs=1e-3)
    for few_shapes in (False, True):
        total = loss_of(model, Pairs(sources, ragged([each.pieces for each in found])), few_shapes)
        assert total == pytest.approx(-sum(each.score for each in found), abs=1e-2)


def test_a_wide_character_beam_finds_the_best_of_all_words():
    model = random_model(HIERARCHICAL)
    model.longest_word.fill_(3)
    words = [[*start, end] for n in range(3) for start in itertools.product([3, 4, 5], repeat=n) for end in (6, 7, 8)]
    vector = torch.randn(1, 16, generator=torch.Generator().manual_seed(1))
    columns = Columns.of(Packed.of(lay_in_columns("x", ragged(words))).unpack(), "x")
    with torch.inference_mode():
        logits = model.speller(model.alphabet.vectors, vector.expand(len(words), -1), columns)
        found = spell(model.speller, model.alphabet, vector, torch.zeros(1, 1), 30)
    losses = torch.nn.functional.cross_entropy(logits, columns.symbols, reduction="none")
    best = torch.zeros(len(words)).index_add(0, columns.order[columns.rows], -losses).topk(10)
    torch.testing.assert_close(found.log_probs[0, :10], best.values)
    spelt = [[symbol for symbol in word if symbol != IGNORED] for word in found.symbols[0, :10].tolist()]
    assert spelt == [words[i] for i in best.indices]


@variants
def test_learns_and_keeps_lines_in_place(tmp_path, spelt_data, variant):
    training = {"optimizer": "muon", "learningRate": 0.02, "batchWords": 120, "maxEpochs": 10, "dropout": 0}
    run(make_job(tmp_path, spelt_data, spec={"variant": variant}, **training))
    model, ratio = load_translator(tmp_path / "model.safetensors")
    dev = Corpus(spelt_data, "dev").take(np.arange(60))
    sources = ragged([[], *lists(dev.source), [0] * 40])
    outputs = translate_all(model, sources, DecodingSettings(3, 1), ratio)
    assert outputs[0] == []
    assert sum(a == b for a, b in zip(outputs[1:-1], lists(dev.target), strict=True)) > 40
    if variant is LATENT:
        rows = list(list_variants(model, sources, outputs))
        assert {row.count(END) for row in rows} == {1 + LATENT["features"]}
        own = [symbol for row in rows for symbol in row[: row.index(END)]]
        assert np.mean(np.array(own[:50]) == [symbol for output in outputs for symbol in output][:50]) > 0.9


def test_a_very_long_word_is_only_a_long_word():
    assert np.isfinite(loss_of(random_model(HIERARCHICAL), Pairs(ragged([[9]]), ragged([[3] * 1000 + [0, 4]]))))


def test_a_heavier_regulariser_makes_features_discrete_without_freezing_them(tmp_path, spelt_data):
    results = []
    for weight in (0, 1):
        folder = make_job(
            tmp_path / str(weight),
            spelt_data,
            spec={"variant": LATENT | {"discreteness": weight}},
            maxEpochs=12,
            batchWords=80,
        )
        results.append(run(folder)[-1]["result"])
    free, regularised = results
    assert regularised["devFractionalFeatures"] < free["devFractionalFeatures"] / 2
    assert regularised["devActiveFeatures"] > 0


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_sampling_resumes_exactly(tmp_path, spelt_data, precision):
    settings = {"spec": {"variant": LATENT}, "maxEpochs": 1, "batchWords": 200, "precision": precision}
    run(make_job(tmp_path / "whole", spelt_data, **settings))
    folder = make_job(tmp_path / "parts", spelt_data, **settings)
    stop_at(folder, 4)
    run(folder)
    assert outcome(folder) == outcome(tmp_path / "whole")
