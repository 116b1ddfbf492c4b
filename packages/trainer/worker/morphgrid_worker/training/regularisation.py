"""What `auto` stands for in a job's settings: regularisation that follows the amount of data.

Data is counted in words and the model without its embeddings, so cells that differ in segmentation get the same values.
"""

import math
from typing import Any

import numpy as np

from ..task import Dataset

# The values for the `tiny` model at these sizes. Between them they go with the logarithm, and beyond them stay level.
WORDS = [10_000, 70_000, 500_000, 5_000_000]
VALUES = {
    "dropout": [0.22, 0.12, 0.04, 0],
    "wordDropout": [0.1, 0.1, 0.03, 0],
    "weightDecay": [0.35, 0.3, 0.1, 0.03],
}
# Layers times the square of the width. A model that is twice as large counts as having half the data.
TINY = 4 * 128**2


def fit_to_data(spec: dict[str, Any], group: str, train: Dataset) -> dict[str, Any]:
    """A job's `model` or `training` settings, with a number for each `auto` rate."""
    model, settings = spec["model"], dict(spec[group])
    for name in [name for name in VALUES if settings.get(name) == "auto"]:
        capacity = (model["encoderLayers"] + model["decoderLayers"]) * model["width"] ** 2 / TINY
        settings[name] = round(float(np.interp(math.log(train.sizes.sum() / capacity), np.log(WORDS), VALUES[name])), 3)
    return settings
