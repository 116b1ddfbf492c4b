"""If a figure here changes, stores hold stale results: raise that model's version in models.ts, and pin the new one.

A change to what all models share raises the version of the train step, or of the tagger step.
"""

import json

import pytest

from helpers import run
from test_devices import MODELS

# The sum of the training losses over three epochs.
PINNED = {
    "transformer": 4.2846,
    "recurrent": 4.3710,
    "interleave-all": 7.1578,
    "interleave-outputs": 4.7709,
    "interleave-decoders": 4.6115,
    "multitask-all": 6.5482,
    "multitask-outputs": 4.7366,
    "multitask-decoders": 4.8206,
    "recurrent-tags": 4.8617,
    "hierarchical": 3.0195,
    "latent": 5.9199,
    "wake-sleep": 44.8372,
    "prior-vae": 36.0245,
    "tagger": 5.0194,
    "encoder-decoder": 1.8219,
    "hardkuma-vae": 38.8852,
    "concrete-vae": 33.2460,
    "bernoulli": 3.0990,
    "hardkuma": 7.2673,
    "concrete": 2.2608,
}


@pytest.mark.parametrize("name", MODELS)
def test_training_goes_as_this_version_always_has(tmp_path, request, name):
    path = MODELS[name](tmp_path, request.getfixturevalue) / "job.json"
    spec = json.loads(path.read_text())
    spec["training"] |= {"maxEpochs": 3, "precision": "fp32"}
    path.write_text(json.dumps(spec))
    last = run(tmp_path)[-1]["result"]["curve"][-1]
    loss = sum(value for key, value in last.items() if key.startswith("train"))
    assert loss == pytest.approx(PINNED[name], rel=1e-3)
