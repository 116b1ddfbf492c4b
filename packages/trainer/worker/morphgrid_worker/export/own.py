"""Our Transformer, in CTranslate2's terms."""

import json
from pathlib import Path
from typing import Any

import torch
from ctranslate2 import specs
from ctranslate2.specs.attention_spec import MultiHeadAttentionSpec
from torch import Tensor

from ..data import END
from ..errors import JobError
from ..job import Job
from ..translation.attention import ROTARY_BASE
from ..translation.task import load_translator
from ..translation.transformer import sinusoids
from ..translation.translator import Translator

POSITIONS = 8192


def fill(spec: Any, weight: Tensor, bias: Tensor | None = None) -> None:
    if bias is None:
        spec.weight = weight.detach().numpy()
    else:
        spec.gamma, spec.beta = weight.detach().numpy(), bias.detach().numpy()


def fill_layer(spec: Any, layer: Any, rotary: bool, gated: bool) -> None:
    turns = {"rotary_dim": layer.attention.head_width, "rotary_base": ROTARY_BASE} if rotary else {}
    spec.self_attention = attention = MultiHeadAttentionSpec(self_attention=True, **turns)
    fill(attention.layer_norm, *layer.norm.parameters())
    fill(attention.linear[0], layer.attention.project.weight)
    fill(attention.linear[1], layer.attention.output.weight)
    if hasattr(layer, "cross_attention"):
        fill(spec.attention.layer_norm, *layer.cross_norm.parameters())
        for linear, name in zip(spec.attention.linear, ("query", "key_value", "output"), strict=True):
            fill(linear, getattr(layer.cross_attention, name).weight)
    norm, inner, _, outer = layer.feed_forward
    fill(spec.ffn.layer_norm, *norm.parameters())
    linears = [spec.ffn.linear_0, spec.ffn.linear_0_noact] if gated else [spec.ffn.linear_0]
    for linear, weight in zip(linears, inner.weight.chunk(len(linears)), strict=True):
        fill(linear, weight)
    fill(spec.ffn.linear_1, outer.weight)


def save(model: Translator, tokens: list[str], folder: Path) -> None:
    settings, targets = model.settings, model.embeddings[: model.vocabulary.target_size]
    gated = settings.activation == "swiglu"
    activation = specs.Activation.SWISH if gated else specs.Activation.RELU
    layers = (settings.encoder_layers, settings.decoder_layers)
    spec = specs.TransformerSpec.from_config(layers, settings.heads, activation=activation, ffn_glu=gated)
    for part, stack, norm in (
        (spec.encoder, model.encoder, model.encoder_norm),
        (spec.decoder, model.decoder, model.decoder_norm),
    ):
        part.position_encodings.encodings = sinusoids(torch.arange(POSITIONS), settings.width).numpy()
        fill(part.layer_norm, *norm.parameters())
        for index, layer in enumerate(stack):
            fill_layer(part.layer[index], layer, settings.rotary and index > 0, gated)
    fill(spec.encoder.embeddings[0], model.embeddings)
    fill(spec.decoder.embeddings, targets)
    fill(spec.decoder.projection, targets)
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens[: len(targets)])
    spec.config.add_source_eos, spec.config.layer_norm_epsilon = True, 1e-5
    spec.validate()
    folder.mkdir(exist_ok=True)
    spec.save(str(folder))


def export(job: Job, spec: dict[str, Any], _: torch.device) -> dict[str, Any]:
    folder = job.folder / spec["model"]
    model, length_ratio = load_translator(folder / "model.safetensors")
    if type(model) is not Translator or model.settings.architecture != "transformer":
        raise JobError("CTranslate2 has no such model; it takes a transformer of the kind subwords or characters")
    if model.plan.interleaved:
        raise JobError("its search alternates between tags and words, which CTranslate2's cannot")
    tokens = json.loads((folder / "codec.json").read_bytes())["tokens"]
    # Text that spells a special token has an id of its own, which CTranslate2 cannot tell apart by name.
    named = [f" {token}" if id > END and token in tokens[: END + 1] else token for id, token in enumerate(tokens)]
    save(model, named, job.folder / spec["out"] / "model")
    return {"lengthRatio": length_ratio, "tokens": named}
