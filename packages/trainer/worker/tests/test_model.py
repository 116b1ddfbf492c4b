import itertools

import numpy as np
import pytest
import torch
from torch import nn

from helpers import lists, ragged, random_pairs, small_model
from morphgrid_worker.data import END, START
from morphgrid_worker.job import DecodingSettings
from morphgrid_worker.parts.lstm import BiLSTM
from morphgrid_worker.parts.randomness import Dropout, WordDropout
from morphgrid_worker.training.optimizer import orthogonalise
from morphgrid_worker.translation.corpus import Pairs
from morphgrid_worker.translation.decode import translate_all
from morphgrid_worker.translation.transformer import sinusoids


def textbook_logits(model, source, target):
    """One sentence through PyTorch's own attention, with no packing and no rotary positions."""

    def embed(ids):
        return model.embeddings[torch.tensor(ids)] * 4 + sinusoids(torch.arange(len(ids)), 16)

    def attend(queries, keys, weight, output, causal=False):
        mask = nn.Transformer.generate_square_subsequent_mask(len(queries)) if causal else None
        arguments = (16, 2, weight, None, None, None, False, 0, output.weight, None)
        return nn.functional.multi_head_attention_forward(queries, keys, keys, *arguments, attn_mask=mask)[0]

    def attend_to_self(layer, states, causal):
        normed = layer.norm(states)
        return states + attend(normed, normed, layer.attention.project.weight, layer.attention.output, causal)

    memory = embed([*source, END])
    for layer in model.encoder:
        memory = attend_to_self(layer, memory, False)
        memory = memory + layer.feed_forward(memory)
    memory, states = model.encoder_norm(memory), embed([START, *target])
    for layer in model.decoder:
        states, cross = attend_to_self(layer, states, True), layer.cross_attention
        weight = torch.cat([cross.query.weight, cross.key_value.weight])
        states = states + attend(layer.cross_norm(states), memory, weight, cross.output)
        states = states + layer.feed_forward(states)
    return model.decoder_norm(states) @ model.embeddings[: model.vocabulary.target_size].T


@pytest.mark.parametrize(("few_shapes", "on_gpu"), [(False, False), (True, False), (True, True)])
@pytest.mark.parametrize("longest", [1, 9, 70])
def test_packed_loss_and_gradients_equal_those_of_single_sentences(few_shapes, on_gpu, longest):
    model, pairs = small_model(rotary=False), random_pairs(23, longest)
    sentences = list(zip(lists(pairs.source), lists(pairs.target), strict=True))
    logits = torch.cat([textbook_logits(model, source, target) for source, target in sentences])
    labels = torch.tensor([piece for _, target in sentences for piece in [*target, END]])
    smoothed = nn.functional.cross_entropy(logits, labels, reduction="sum", label_smoothing=0.1)

    (loss,), _ = model(model.pack(pairs, few_shapes, on_gpu).unpack(), 0.1)
    torch.testing.assert_close(loss, nn.functional.cross_entropy(logits, labels, reduction="sum"))
    ours, expected = (torch.autograd.grad(value, list(model.parameters())) for value in (loss, smoothed))
    torch.testing.assert_close(ours, expected, rtol=1e-3, atol=1e-3)


def log_probability(model, source, target):
    return -model.measure(model.pack(Pairs(ragged([source]), ragged([target])), False, False).unpack()).item()


@pytest.mark.parametrize(("beam", "penalty"), [(1, 1), (4, 0), (4, 0.6), (50, 1)])
@pytest.mark.parametrize("architecture", ["transformer", "recurrent"])
def test_search_scores_are_teacher_forced_scores_whatever_the_batch(beam, penalty, architecture):
    model = small_model(architecture=architecture).eval()
    sources, settings = random_pairs(12, 9).source, DecodingSettings(beam, penalty)
    for source, found in zip(lists(sources), model.search(sources, settings, 1), strict=True):
        expected = log_probability(model, source, found.pieces) / (len(found.pieces) + 1) ** penalty
        assert found.score == pytest.approx(expected, rel=1e-4)
        assert model.search(ragged([source]), settings, 1)[0].pieces == found.pieces


@pytest.mark.parametrize("few_shapes", [False, True])
@pytest.mark.parametrize("architecture", ["transformer", "recurrent"])
def test_a_batch_has_the_loss_and_gradients_of_its_single_sentences(few_shapes, architecture):
    model, pairs = small_model(architecture=architecture), random_pairs(11, 9)
    whole = model(model.pack(pairs, few_shapes, False).unpack())[0][0]
    single = sum(model(model.pack(one, False, False).unpack())[0][0] for one in pairs.split(11))
    torch.testing.assert_close(whole, single)
    ours, expected = (torch.autograd.grad(loss, list(model.parameters())) for loss in (whole, single))
    torch.testing.assert_close(ours, expected, rtol=1e-3, atol=1e-3)


def test_the_bidirectional_lstm_equals_pytorchs_on_packed_sequences():
    ours, theirs = BiLSTM(5, 3), nn.LSTM(5, 3, batch_first=True, bidirectional=True)
    leftward = {f"{name}_reverse": value for name, value in ours.leftward.state_dict().items()}
    theirs.load_state_dict(ours.rightward.state_dict() | leftward)
    rows, lengths = torch.randn(3, 6, 5), torch.tensor([6, 4, 1])
    states, (last, _) = theirs(nn.utils.rnn.pack_padded_sequence(rows, lengths, batch_first=True))
    present = torch.arange(6) < lengths[:, None]
    expected = nn.utils.rnn.pad_packed_sequence(states, batch_first=True)[0]
    torch.testing.assert_close(torch.cat(ours(rows, lengths), dim=2)[present], expected[present])
    torch.testing.assert_close(ours.summarise(rows, lengths), torch.cat(list(last), dim=1))


def test_a_wide_beam_finds_the_best_output():
    for seed in range(5):
        model = small_model(pieces=5, seed=seed).eval()
        model.limits = lambda sources, ratio: torch.tensor([5])
        outputs = [list(ids) for size in range(1, 5) for ids in itertools.product([0, 3, 4], repeat=size)]
        best = max(outputs, key=lambda ids, model=model: log_probability(model, [3, 4], ids))
        assert model.search(ragged([[3, 4]]), DecodingSettings(100, 0), 1)[0].pieces == best


def test_a_beam_of_one_is_greedy():
    model, output = small_model(rotary=False).eval(), []
    (found,) = model.search(ragged([[5, 6, 7]]), DecodingSettings(1, 1), 1)
    while len(output) < len(found.pieces):
        logits = textbook_logits(model, [5, 6, 7], output)[-1]
        logits[[START, END]] = -1e9
        output.append(int(logits.argmax()))
    assert found.pieces == output


def test_outputs_keep_their_lines_and_only_empty_ones_stay_empty():
    model, settings = small_model().eval(), DecodingSettings(2, 1)
    sources = [[3], [], [4, 5, 6, 7, 8], []]
    outputs = translate_all(model, ragged(sources), settings, 1)
    assert [bool(output) for output in outputs] == [True, False, True, False]
    assert outputs == [translate_all(model, ragged([source]), settings, 1)[0] for source in sources]


def test_dropout_drops_its_share_and_keeps_the_mean():
    values = Dropout(0.3)(torch.ones(999, 101))
    assert (values == 0).float().mean().item() == pytest.approx(0.3, abs=0.01)
    assert values.mean().item() == pytest.approx(1, abs=0.01)


def test_word_dropout_blanks_whole_words_in_training_and_leaves_the_rest_as_they_are():
    dropout, words = WordDropout(0.3), torch.rand(9999, 8) + 1
    dropped = dropout(words)
    blank = (dropped == 0).all(1)
    assert blank.float().mean().item() == pytest.approx(0.3, abs=0.02)
    assert torch.equal(dropped[~blank], words[~blank])
    assert torch.equal(dropout.eval()(words), words)


@pytest.mark.parametrize("shape", [(3, 16, 48), (3, 48, 16)])
def test_muon_keeps_singular_vectors_and_levels_singular_values(shape):
    matrices = torch.from_numpy(np.random.default_rng(0).normal(size=shape))
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    values = left.mT @ orthogonalise(matrices, matrices.dtype) @ right.mT
    torch.testing.assert_close(values, torch.eye(16).double().expand(3, 16, 16), rtol=0.35, atol=1e-6)
