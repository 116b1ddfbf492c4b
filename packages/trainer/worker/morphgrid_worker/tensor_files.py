"""safetensors files that appear whole or not at all, and are checked when read."""

import json
import os
import uuid
import zlib
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
from torch import Tensor

from .errors import JobError

FORMAT = 2


class DamagedFile(JobError):
    pass


def checksum(tensors: dict[str, Tensor], notes: str) -> str:
    total = zlib.crc32(notes.encode())
    for name in sorted(tensors):
        total = zlib.crc32(tensors[name].reshape(-1).numpy().data, total)
    return f"{total:08x}"


def write_atomically(path: Path, data: bytes) -> None:
    partial = path.with_name(f"{path.name}.{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


def save_tensors(path: Path, tensors: dict[str, Tensor], notes: dict[str, Any]) -> None:
    tensors = {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
    text = json.dumps({"format": FORMAT, **notes})
    write_atomically(path, safetensors.torch.save(tensors, {"morphgrid": text, "crc32": checksum(tensors, text)}))


def load_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in list(file.keys())}
    except safetensors.SafetensorError as error:
        raise DamagedFile(f"{path} is damaged ({error})") from None
    if metadata.get("crc32") != checksum(tensors, metadata.get("morphgrid", "")):
        raise DamagedFile(f"{path} is damaged (its checksum is wrong)")
    notes: dict[str, Any] = json.loads(metadata["morphgrid"])
    if notes.pop("format") > FORMAT:
        raise JobError(f"{path} was written by a newer morphgrid")
    return tensors, notes
