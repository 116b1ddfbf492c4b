"""Text files of ids, with one sequence a line."""

from collections.abc import Iterable
from pathlib import Path

from .data import Ragged
from .tensor_files import write_atomically


def read_ids(path: Path) -> Ragged:
    return Ragged.of([[int(piece) for piece in line.split()] for line in path.read_bytes().split(b"\n")[:-1]])


def write_ids(path: Path, sequences: Iterable[Iterable[int]]) -> None:
    write_atomically(path, "".join(" ".join(map(str, ids)) + "\n" for ids in sequences).encode())
