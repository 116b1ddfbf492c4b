"""Training and beam search against Joey NMT 2.3: one thread, the same model and the same pieces.

    PYTHONPATH=packages/trainer/worker python tools/benchmarks/joey.py JOB

JOB is a folder from `morphgrid job write`. all.sh installs Joey NMT.
"""

import argparse
import json
import logging
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from joeynmt.config import parse_global_args, set_validation_args
from joeynmt.prediction import predict, prepare
from joeynmt.training import TrainManager

from morphgrid_worker.data import Ragged
from morphgrid_worker.device import choose_device
from morphgrid_worker.dispatch import start_training
from morphgrid_worker.job import DecodingSettings, Job
from morphgrid_worker.translation.corpus import Corpus, Pairs
from morphgrid_worker.translation.decode import translate_all
from morphgrid_worker.translation.task import load_translator
from morphgrid_worker.translation.transformer import sinusoids
from morphgrid_worker.translation.translator import Translator

# Without a length penalty, since the two toolkits define it differently.
BEAM = 5
SEARCH_SENTENCES = 500
# Our ids for Joey's unknown, padding, start and end symbols.
SPECIAL_ROWS = [0, 1, 1, 2]


def as_lines(sentences: Ragged) -> list[str]:
    return [" ".join(map(str, ids)) for ids in np.split(sentences.values, sentences.offsets[1:-1])]


def read_pairs(data: Path, part: str) -> Pairs:
    """The dev sentences come sorted by length, which spares Joey's search most of its padding."""
    corpus = Corpus(data, part)
    if part == "train":
        return corpus.take(np.arange(len(corpus)))
    sample = np.arange(min(len(corpus), SEARCH_SENTENCES))
    return corpus.take(np.argsort(corpus.take(sample).source.lengths))


def write_text(data: Path, folder: Path) -> None:
    """Joey gets its text already segmented, as ids, so none of its time goes into BPE."""
    for part in ("train", "dev"):
        pairs = read_pairs(data, part)
        for side, sentences in (("src", pairs.source), ("trg", pairs.target)):
            (folder / f"{part}.{side}").write_text("\n".join(as_lines(sentences)) + "\n")
    sizes = json.loads((data / "data.json").read_text())
    for side, size in (("src", sizes["vocabulary"]), ("trg", sizes["targetVocabulary"])):
        (folder / f"vocabulary.{side}").write_text("".join(f"{piece}\n" for piece in range(3, size)))


def joey_config(folder: Path, spec: dict[str, Any], batch_sentences: int) -> dict[str, Any]:
    model = spec["model"]
    stack = {
        "type": "transformer",
        "num_heads": model["heads"],
        "embeddings": {"embedding_dim": model["width"], "scale": True, "dropout": model["dropout"]},
        "hidden_size": model["width"],
        "ff_size": model["feedForward"],
        "dropout": model["dropout"],
        "layer_norm": "pre",
    }
    sides = {
        side: {"lang": side, "level": "word", "normalize": False, "voc_file": str(folder / f"vocabulary.{side}")}
        for side in ("src", "trg")
    }
    return {
        "name": "benchmark",
        "joeynmt_version": "2.3.0",
        "model_dir": str(folder),
        "use_cuda": False,
        "data": {"train": str(folder / "train"), "dev": str(folder / "dev"), "dataset_type": "plain", **sides},
        "testing": {"beam_size": BEAM, "beam_alpha": 0.0, "batch_type": "sentence", "eval_metrics": []},
        "training": {
            "optimizer": "adam",
            "learning_rate": 0.001,
            "scheduling": "warmupinversesquareroot",
            "learning_rate_min": 0.0,
            "label_smoothing": spec["training"]["labelSmoothing"],
            "clip_grad_norm": spec["training"]["clip"],
            "normalization": "tokens",
            "batch_type": "sentence",
            "batch_size": batch_sentences,
            "epochs": 1,
            "validation_freq": 10**9,
            "logging_freq": 10**9,
            "early_stopping_metric": "loss",
        },
        "model": {
            "initializer": "xavier_uniform",
            "embed_initializer": "xavier_uniform",
            "tied_softmax": True,
            "encoder": {**stack, "num_layers": model["encoderLayers"]},
            "decoder": {**stack, "num_layers": model["decoderLayers"]},
        },
    }


@torch.no_grad()
def copy_weights(ours: Translator, joey: Any) -> None:
    """Makes Joey's model compute what ours does, so that both searches have the same work to do."""
    weights = ours.state_dict()
    for parameter in joey.parameters():
        parameter.zero_()
    rows = SPECIAL_ROWS + list(range(3, ours.vocabulary.size))
    for embed in (joey.src_embed, joey.trg_embed):
        embed.lut.weight.copy_(weights["embeddings"][rows[: len(embed.lut.weight)]])

    def copy_norm(target: Any, name: str) -> None:
        target.load_state_dict({key: weights[f"{name}.{key}"] for key in ("weight", "bias")})
        target.eps = 1e-5

    def copy_attention(target: Any, name: str, inputs: list[str]) -> None:
        projections = torch.cat([weights[f"{name}.{part}.weight"] for part in inputs]).chunk(3)
        for layer, matrix in zip((target.q_layer, target.k_layer, target.v_layer), projections, strict=True):
            layer.weight.copy_(matrix)
        target.output_layer.weight.copy_(weights[f"{name}.output.weight"])

    for name, stack in (("encoder", joey.encoder), ("decoder", joey.decoder)):
        stack.pe.pe[0] = sinusoids(torch.arange(stack.pe.pe.shape[1]), ours.settings.width)
        copy_norm(stack.layer_norm, f"{name}_norm")
        for i, layer in enumerate(stack.layers):
            decoding = name == "decoder"
            copy_norm(layer.x_layer_norm if decoding else layer.layer_norm, f"{name}.{i}.norm")
            copy_attention(layer.trg_trg_att if decoding else layer.src_src_att, f"{name}.{i}.attention", ["project"])
            if decoding:
                copy_norm(layer.dec_layer_norm, f"{name}.{i}.cross_norm")
                copy_attention(layer.src_trg_att, f"{name}.{i}.cross_attention", ["query", "key_value"])
            copy_norm(layer.feed_forward.layer_norm, f"{name}.{i}.feed_forward.0")
            layer.feed_forward.pwff_layer[0].weight.copy_(weights[f"{name}.{i}.feed_forward.1.weight"])
            layer.feed_forward.pwff_layer[3].weight.copy_(weights[f"{name}.{i}.feed_forward.3.weight"])


def train_ours(folder: Path, spec: dict[str, Any], optimizer: str) -> tuple[float, dict[str, Any]]:
    """One epoch. The time includes validation, which Joey is spared."""
    folder.mkdir()
    spec = {**spec, "training": {**spec["training"], "maxEpochs": 1, "optimizer": optimizer}}
    training = start_training(Job(folder, lambda event: None), spec, choose_device("cpu"))
    started = time.process_time()
    result = training.run()
    return result["targetTokens"] / (time.process_time() - started), result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", type=Path)
    job = parser.parse_args().job.resolve()
    spec = json.loads((job / "job.json").read_text())
    spec["data"] = data = job / spec["data"]
    torch.set_num_threads(1)
    logging.disable(logging.WARNING)

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        speeds = {name: train_ours(folder / name, spec, name) for name in ("adamw", "muon")}
        write_text(data, folder)
        batch_sentences = round(len(Corpus(data, "train")) / speeds["adamw"][1]["updates"])
        args = parse_global_args(joey_config(folder, spec, batch_sentences), rank=0, mode="train")
        joey, train, dev, _ = prepare(args, rank=0, mode="train")
        manager = TrainManager(
            model=joey,
            model_dir=folder,
            device=args.device,
            n_gpu=0,
            rank=0,
            autocast=args.autocast,
            seed=args.seed,
            train_args=args.train,
            dev_args=set_validation_args(args.test),
        )
        started = time.process_time()
        manager.train_and_validate(train, dev)
        rival = manager.stats.total_tokens / (time.process_time() - started)
        print(f"training, target tokens a CPU second: Joey NMT (Adam) {rival:,.0f}")
        for name, (speed, result) in speeds.items():
            share = result["batchingSeconds"] / result["seconds"]
            print(f"  morphgrid ({name}) {speed:,.0f}: {speed / rival:.2f}x; making batches takes {share:.1%}")

        model, ratio = load_translator(folder / "muon" / "model.safetensors")
        copy_weights(model, joey)
        sources = read_pairs(data, "dev").source
        started = time.process_time()
        ours = translate_all(model, sources, DecodingSettings(BEAM, 0), ratio)
        speed = len(ours) / (time.process_time() - started)
        print(f"beam search, sentences a CPU second: morphgrid {speed:,.0f}")
        for size in (4, 16, 64):
            settings = args.test._replace(batch_size=size)
            started = time.process_time()
            theirs = predict(joey, dev, args.device, 0, args=settings, autocast=args.autocast)[3]
            rival = len(theirs) / (time.process_time() - started)
            ended = [[*map(str, ids), "</s>"] for ids in ours]
            same = np.mean([a == list(b) for a, b in zip(ended, theirs, strict=True)])
            print(f"  Joey NMT, {size} a batch, {rival:,.0f}: {speed / rival:.2f}x; {same:.0%} of outputs are the same")


if __name__ == "__main__":
    main()
