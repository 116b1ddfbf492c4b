import re

import numpy as np
import pytest
import torch

from helpers import lists, make_job, outcome, ragged, run, start, wake_residuals
from morphgrid_worker.data import END, START
from morphgrid_worker.errors import Stopped
from morphgrid_worker.job import DecodingSettings
from morphgrid_worker.parts.search import FORCED_END
from morphgrid_worker.synthetic import write_tagged_corpus
from morphgrid_worker.training.balance import GradNorm
from morphgrid_worker.translation.corpus import Corpus, Pairs
from morphgrid_worker.translation.decode import translate_all
from morphgrid_worker.translation.task import load_translator

FIRST_TAG = 21
SHARING = ["all", "outputs", "decoders"]
architectures = pytest.mark.parametrize("architecture", ["transformer", "recurrent"])
sharings = pytest.mark.parametrize("sharing", SHARING)
approaches = pytest.mark.parametrize("approach", ["interleave", "multitask"])


def tagged_job(folder, data, approach, sharing, weight=0.5, **changes):
    spec = {"tagging": {"approach": approach, "sharing": sharing, "weight": weight}}
    return make_job(folder, data, spec=spec, **{"dropout": 0, "precision": "fp32", **changes})


def first_batch(training, count=30):
    model = training.task.model
    return model.pack(training.task.train.take(np.arange(count)), False, False).unpack()


def kinds(ids):
    """`u` for an unfinished piece, `w` for one that ends a word, and a digit for a tag's layer."""
    return "".join("u" if 3 <= i < 9 else "w" if i < FIRST_TAG else str((i - FIRST_TAG) // 4) for i in ids)


@pytest.fixture(scope="module")
def two_layers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers")
    write_tagged_corpus(folder, pairs=100, layers=2)
    return folder


@architectures
@sharings
@approaches
def test_which_parameters_each_loss_reaches(tmp_path, tagged_data, approach, sharing, architecture):
    training = start(tagged_job(tmp_path, tagged_data, approach, sharing, architecture=architecture))
    wake_residuals(training.task.model)
    parameters = dict(training.task.model.named_parameters())

    def part_of(name):
        return re.match(r"(tag_outputs\.0\.)?\w+", name)[0].replace("tag_outputs.0.", "tag ")

    def reached(loss):
        gradients = torch.autograd.grad(loss, list(parameters.values()), retain_graph=True, allow_unused=True)
        return {name for name, grad in zip(parameters, gradients, strict=True) if grad is not None and grad.any()}

    words, tags = map(reached, training.task.model(first_batch(training))[0])
    reading = {"embeddings", "encoder", "encoder_norm"}
    word_parts = reading | {"decoder", "decoder_norm"}
    tag_parts = {
        "all": word_parts,
        "outputs": reading | {"decoder", "tag norm", "tag classes"},
        "decoders": reading | {"tag decoder", "tag norm", "tag classes"},
    }[sharing]
    assert words == {name for name in parameters if part_of(name) in word_parts}
    assert tags == {name for name in parameters if part_of(name) in tag_parts}
    assert words | tags == set(parameters)


@architectures
@sharings
@approaches
def test_learns_words_and_tags(tmp_path, tagged_data, approach, sharing, architecture):
    settings = {"maxEpochs": 14, "batchWords": 200, "optimizer": "muon", "learningRate": 0.02}
    folder = tagged_job(tmp_path, tagged_data, approach, sharing, architecture=architecture, **settings)
    result = run(folder)[-1]["result"]
    first, last = result["curve"][0], result["curve"][-1]
    assert result["devTagAccuracy"] > 0.8
    for name in ("trainLoss", "trainTagLoss", "devLoss", "devTagLoss"):
        assert last[name] < 0.5 * first[name]
    model, ratio = load_translator(folder / "model.safetensors")
    dev = Corpus(tagged_data, "dev", model.plan).take(np.arange(100))
    outputs = translate_all(model, dev.source, DecodingSettings(3, 1), ratio)
    assert sum(a == b for a, b in zip(outputs, lists(dev.target), strict=True)) > 50


@architectures
@sharings
def test_multitask_models_decode_without_computing_tags(tmp_path, tagged_data, sharing, architecture):
    model = start(tagged_job(tmp_path, tagged_data, "multitask", sharing, architecture=architecture)).task.model.eval()
    sources = ragged([[9, 10, 11], [12]])
    before = model.search(sources, DecodingSettings(3, 1), 1)
    with torch.no_grad():
        for parameter in (model.embeddings[FIRST_TAG:], *model.tag_outputs.parameters()):
            parameter.fill_(torch.nan)
    for module in model.tag_outputs.modules():
        module.register_forward_pre_hook(lambda *_: pytest.fail("a layer of the tags ran"))
    assert model.search(sources, DecodingSettings(3, 1), 1) == before
    assert all(piece < FIRST_TAG for found in before for piece in found.pieces)


@architectures
@sharings
def test_a_barely_trained_search_alternates_and_scores_as_training_does(tmp_path, two_layers, sharing, architecture):
    run(tagged_job(tmp_path, two_layers, "interleave", sharing, architecture=architecture))
    model, _ = load_translator(tmp_path / "model.safetensors")
    sources = Corpus(two_layers, "dev").source.interleaved(np.arange(20), None)
    whole = 0
    for source, found in zip(lists(sources), model.search(sources, DecodingSettings(6, 0), 1), strict=True):
        assert START not in found.pieces
        assert END not in found.pieces
        assert re.fullmatch(r"(01u*w)*(0|01u*)?", kinds(found.pieces))
        if found.score > FORCED_END:
            whole += 1
            assert re.fullmatch(r"(01u*w)+", kinds(found.pieces))
            losses, _ = model(model.pack(Pairs(ragged([source]), ragged([found.pieces])), False, False).unpack())
            assert found.score == pytest.approx(-sum(losses).item(), rel=1e-4)
    assert whole > 0


def test_a_search_that_never_finishes_a_word_still_gives_its_output(tmp_path, tagged_data):
    model = start(tagged_job(tmp_path, tagged_data, "interleave", "all")).task.model.eval()
    model.expected[3:FIRST_TAG] = 0
    (found,) = model.search(ragged([[9]]), DecodingSettings(2, 0), 1)
    assert len(found.pieces) == 13
    assert found.score < FORCED_END


@sharings
@approaches
def test_losses_count_each_piece_and_each_tag_once_however_a_batch_is_padded(tmp_path, two_layers, approach, sharing):
    training = start(tagged_job(tmp_path, two_layers, approach, sharing))
    model, pairs = training.task.model, training.task.train.take(np.arange(25))
    words = np.load(two_layers / "train.target.npy")[: np.load(two_layers / "train.target.offsets.npy")[25]]
    ends = {"interleave": [0, 25, 0], "multitask": [25, 25, 25] if sharing == "all" else [25, 0, 0]}[approach]
    losses, predictions = model(model.pack(pairs, True, False).unpack())
    assert predictions.tolist() == np.add([len(words) + (words % 2).sum(), len(words), len(words)], ends).tolist()
    singly = sum(torch.stack(model(model.pack(one, False, False).unpack())[0]) for one in pairs.split(25))
    torch.testing.assert_close(torch.stack(losses), singly)


def test_stripping_tags_gives_the_untagged_pieces_with_dropout_too(pooled_data):
    side, indices, salt = Corpus(pooled_data, "train").target, np.arange(50), np.uint64(7)
    plain = lists(side.interleaved(indices, salt))
    assert plain != lists(side.interleaved(indices, None))
    side.tags = [100 + side.sentences.values]
    pieces, (beside,) = side.in_parallel(indices, salt)
    assert lists(pieces) == plain
    for tagged, words, row, tags in zip(
        lists(side.interleaved(indices, salt)), lists(side.sentences.take(indices)), plain, lists(beside), strict=True
    ):
        assert [i - 100 for i in tagged if i >= 100] == words
        assert tagged == [i for tag, piece in zip(tags, row, strict=True) for i in (tag, piece) if i >= 0]


def test_the_weight_shares_the_gradient_out(tmp_path, tagged_data):
    training = start(tagged_job(tmp_path, tagged_data, "multitask", "outputs", weight=0.2, labelSmoothing=0, clip=1e9))
    (words, tags), predictions = training.task.model(first_batch(training))
    parts = torch.autograd.grad((1.6 * words + 0.4 * tags) / predictions.sum(), training.learner.weights.parameters)
    training.learner.update([training.task.train.take(np.arange(30))], 0.0, (1,))
    expected = 0.1 * torch.cat([part.flatten() for part in parts])
    torch.testing.assert_close(training.learner.optimizer.state["momentum"], expected, rtol=1e-3, atol=1e-7)


@pytest.mark.parametrize(("left", "ratio"), [((1.0, 1.0), 5), ((1.0, 0.9), 5 / 0.9**1.5)])
def test_gradnorm_evens_out_gradients_and_favours_the_slower_loss(left, ratio):
    shared = torch.ones(3, requires_grad=True)
    balance = GradNorm(2, lambda: shared).to(torch.device("cpu"))
    for step in range(300):
        balance.clear()
        balance.observe([shared.sum(), 5 * shared.sum()])
        balance.step(torch.tensor([3.0, 7.0]) * torch.tensor(left if step else (1, 1)))
    assert (balance.weights[0] / balance.weights[1]).item() == pytest.approx(ratio, rel=0.03)
    assert balance.weights.sum().item() == pytest.approx(2)


@sharings
def test_gradnorm_is_recorded_and_resumes_exactly(tmp_path, two_layers, sharing):
    whole, broken = (tagged_job(tmp_path / name, two_layers, "multitask", sharing, "gradnorm") for name in "ab")
    assert run(whole)[-1]["result"]["curve"][-1]["tagWeight"] != 0.5
    training = start(broken)
    for _ in range(2):
        training.update()
    training.job.stop.set()
    with pytest.raises(Stopped):
        training.run()
    run(broken)
    assert outcome(broken) == outcome(whole)
