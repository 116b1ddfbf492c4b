"""The default Transformer must be one that CTranslate2 runs. That also makes it an oracle for rotary and SwiGLU."""

import ctranslate2
import pytest
import torch
from ctranslate2 import specs
from ctranslate2.specs.attention_spec import MultiHeadAttentionSpec

from helpers import lists, random_pairs, small_model
from morphgrid_worker.translation.attention import ROTARY_BASE
from morphgrid_worker.translation.transformer import sinusoids


def fill(spec, weight, bias=None):
    if bias is None:
        spec.weight = weight.detach().numpy()
    else:
        spec.gamma, spec.beta = weight.detach().numpy(), bias.detach().numpy()


def fill_layer(spec, layer, index):
    rotary = {"rotary_dim": layer.attention.head_width, "rotary_base": ROTARY_BASE} if index > 0 else {}
    spec.self_attention = attention = MultiHeadAttentionSpec(self_attention=True, **rotary)
    fill(attention.layer_norm, *layer.norm.parameters())
    fill(attention.linear[0], layer.attention.project.weight)
    fill(attention.linear[1], layer.attention.output.weight)
    if hasattr(layer, "cross_attention"):
        fill(spec.attention.layer_norm, *layer.cross_norm.parameters())
        for linear, name in zip(spec.attention.linear, ("query", "key_value", "output"), strict=True):
            fill(linear, getattr(layer.cross_attention, name).weight)
    norm, inner, _, outer = layer.feed_forward
    fill(spec.ffn.layer_norm, *norm.parameters())
    for linear, weight in zip((spec.ffn.linear_0, spec.ffn.linear_0_noact), inner.weight.chunk(2), strict=True):
        fill(linear, weight)
    fill(spec.ffn.linear_1, outer.weight)


def test_ctranslate2_gives_the_same_log_probabilities(tmp_path):
    model = small_model().eval()
    tokens = ["<unk>", "<s>", "</s>", *map(str, range(3, model.vocabulary.size))]
    targets = model.embeddings[: model.vocabulary.target_size]
    spec = specs.TransformerSpec.from_config(2, 2, activation=specs.Activation.SWISH, ffn_glu=True)
    for part, layers, norm in (
        (spec.encoder, model.encoder, model.encoder_norm),
        (spec.decoder, model.decoder, model.decoder_norm),
    ):
        part.position_encodings.encodings = sinusoids(torch.arange(100), 16).numpy()
        fill(part.layer_norm, *norm.parameters())
        for index, layer in enumerate(layers):
            fill_layer(part.layer[index], layer, index)
    fill(spec.encoder.embeddings[0], model.embeddings)
    fill(spec.decoder.embeddings, targets)
    fill(spec.decoder.projection, targets)
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens[: len(targets)])
    spec.config.add_source_eos, spec.config.layer_norm_epsilon = True, 1e-5
    spec.validate()
    spec.save(str(tmp_path))

    pairs = random_pairs(9, 40)
    sides = [[list(map(str, ids)) for ids in lists(side)] for side in (pairs.source, pairs.target)]
    # More threads would stay on for PyTorch too, since the two share OpenMP.
    theirs = [
        sum(result.log_probs) for result in ctranslate2.Translator(str(tmp_path), intra_threads=1).score_batch(*sides)
    ]
    ours = [-model.measure(model.pack(pair, False, False).unpack()).item() for pair in pairs.split(9)]
    assert ours == pytest.approx(theirs, rel=1e-4)
