"""A pretrained model, through CTranslate2's own converter."""

from typing import Any

import torch
from ctranslate2.converters import TransformersConverter

from ..errors import JobError
from ..job import Job
from ..pretrained.model import load_pretrained
from ..pretrained.source import locate
from ..pretrained.vocabulary import read_description


def export(job: Job, spec: dict[str, Any], _: torch.device) -> dict[str, Any]:
    folder, out = job.folder / spec["model"], job.folder / spec["out"]
    description = read_description(folder)
    model, vocabulary = load_pretrained(folder)
    tokenizer = vocabulary.tokenizer
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise JobError(f"its {type(tokenizer).__name__} is none that the library tokenizers can run")
    named = {id: token for token, id in vocabulary.ids.items()}
    tokens = [named.get(id, f" unused {id}") for id in range(vocabulary.size)]

    class Converter(TransformersConverter):  # type: ignore[misc]
        def load_model(self, *_: object, **__: object) -> Any:
            return model.inner

        def _load(self) -> Any:
            converted = super()._load()
            converted._vocabularies = {"source": [tokens], "target": [tokens]}
            converted.config.decoder_start_token = tokens[vocabulary.opening[0]]
            converted.config.bos_token = tokenizer.bos_token or tokenizer.pad_token
            return converted

    with job.waiting():
        Converter(locate(description["source"])).convert(str(out / "model"))
    tokenizer.backend_tokenizer.save(str(out / "tokenizer.json"))
    frame = [tokens[id] for id in vocabulary.framed([0])]
    middle = frame.index(tokens[0])
    return {
        "tokens": tokens,
        "pretrained": {
            "prefix": description["prefix"],
            "before": frame[:middle],
            "after": frame[middle + 1 :],
            "opening": [tokens[id] for id in vocabulary.opening[1:]],
            "skipped": [tokens[id] for id in {*tokenizer.all_special_ids, *vocabulary.opening}],
            "unknown": tokenizer.unk_token_id,
            "forcesEnd": model.inner.generation_config.forced_eos_token_id is not None,
            "extended": bool(vocabulary.added),
        },
    }
