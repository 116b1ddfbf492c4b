"""Finds a pretrained model, on the hub or in a folder, and says what it is. Its own code is never run."""

import os
import re
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import HfApi, errors, snapshot_download

from ..errors import JobError
from ..job import Job

FAMILIES = {"m2m_100": "NLLB, M2M-100", "mbart": "mBART", "marian": "Marian", "t5": "T5, ByT5", "mt5": "mT5"}
# As NLLB, M2M-100, mBART and Marian write them.
LANGUAGE_TOKEN = re.compile(r"[a-z]{3}_[A-Z][a-z]{3}|__[a-z]{2,3}__|[a-z]{2}_[A-Z]{2}|>>\w+<<")

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def locate(source: dict[str, Any], weights: bool = True) -> str:
    """The model's folder. One from the hub is fetched into Hugging Face's cache, unless it is there."""
    if "folder" in source:
        return str(source["folder"])
    name, revision = source["name"], source.get("revision")
    small = ["*.json", "*.model", "*.spm"]
    try:
        if weights and revision:
            folder = snapshot_download(name, revision=revision, allow_patterns=small)
            if any(Path(folder).glob("*.safetensors")) or any(Path(folder).glob("pytorch_model*.bin")):
                return folder
        safe = weights and any(
            file.endswith(".safetensors") for file in HfApi().list_repo_files(name, revision=revision)
        )
        large = ["*.safetensors" if safe else "pytorch_model*.bin"] if weights else []
        return snapshot_download(name, revision=revision, allow_patterns=small + large, ignore_patterns=["*/*"])
    except errors.GatedRepoError:
        raise JobError(f"{name} is gated: accept its terms at huggingface.co/{name}, and set HF_TOKEN") from None
    except errors.RevisionNotFoundError:
        raise JobError(f"{name} has no revision {revision}") from None
    except (errors.HfHubHTTPError, errors.LocalEntryNotFoundError, errors.HFValidationError) as error:
        cause = str(error).split("\n")[0]
        raise JobError(f"{name} is no folder, and the Hugging Face hub gives no such model ({cause})") from None


def load_tokenizer(folder: str) -> Any:
    return transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)


def load_model(folder: str) -> Any:
    return transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, trust_remote_code=False, dtype=torch.float32)


def memory_of(device: torch.device) -> int:
    if device.type == "cuda":
        return int(torch.cuda.get_device_properties(device).total_memory)
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def require_memory(needed: float, device: torch.device, advice: str) -> None:
    if needed > (present := memory_of(device)):
        place = "the GPU" if device.type == "cuda" else "this machine"
        raise JobError(f"the model needs about {needed / 1e9:.0f} GB, and {place} has {present / 1e9:.0f}; {advice}")


def describe(job: Job, spec: dict[str, Any], _: torch.device) -> dict[str, Any]:
    """Fetches a model, once its small files have shown that it is of a known family."""
    source = spec["source"]
    folder = locate(source, weights=False)
    if "folder" not in source:
        source = {**source, "revision": Path(folder).name}
    family = transformers.PretrainedConfig.get_config_dict(folder)[0].get("model_type")
    if family not in FAMILIES:
        raise JobError(f"{spec['name']} is a model of the type {family}, and not one of {', '.join(FAMILIES.values())}")
    config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if not getattr(config, "share_encoder_decoder_embeddings", True):
        raise JobError(f"{spec['name']} has a vocabulary for each language, which morphgrid cannot use")
    with torch.device("meta"):
        parameters = transformers.AutoModelForSeq2SeqLM.from_config(config).num_parameters()
    with job.waiting():
        locate(source)
    languages = sorted(filter(LANGUAGE_TOKEN.fullmatch, vocabulary_of(load_tokenizer(folder))))
    return {"family": family, "revision": source.get("revision"), "parameters": parameters, "languages": languages}


def vocabulary_of(tokenizer: Any) -> dict[str, int]:
    """M2M-100 keeps its language tokens apart."""
    return {**tokenizer.get_vocab(), **getattr(tokenizer, "lang_token_to_id", {})}
