"""Finds a finished run from whose end this one can go on, with the same result as if it had started afresh."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .convergence import StoppingRule

# What a finished run hands to a longer one, and a round of a curriculum to the next.
STATE_FILE = "state.safetensors"
RESULT_FILE = "result.json"


def read_result(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / RESULT_FILE).read_text(encoding="utf-8")))


def furthest_state(folders: Sequence[Path], end: int, rule: StoppingRule, alike: dict[str, object]) -> Path | None:
    """The folders' runs differ from ours only in when they stop. `alike` is what their results must agree in."""
    states = {}
    for folder in [folder for folder in folders if (folder / STATE_FILE).exists()]:
        result = read_result(folder)
        would_have_stopped = any(rule.is_met(result["curve"][:count]) for count in range(len(result["curve"])))
        if result["updates"] <= end and not would_have_stopped and all(result[key] == alike[key] for key in alike):
            states[result["updates"]] = folder / STATE_FILE
    return states[max(states)] if states else None
