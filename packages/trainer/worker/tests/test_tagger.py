import numpy as np
import pytest
import torch

from helpers import make_tagger_job, outcome, run, start
from morphgrid_worker.errors import Stopped
from morphgrid_worker.tagger.sentences import Treebank
from morphgrid_worker.tagger.task import load_tagger


def test_learns_from_characters_and_tags_a_sentence_alike_in_any_batch(tmp_path):
    result = run(make_tagger_job(tmp_path))[-1]["result"]
    assert min(result["devTagAccuracy"], result["devLemmaAccuracy"]) > 0.95
    model, sentences = (
        load_tagger(tmp_path / "model.safetensors"),
        Treebank(tmp_path / "data", "dev").take(np.arange(9)),
    )
    singly = zip(*(model.logits(one.pack().unpack()) for one in sentences.split(9)), strict=True)
    torch.testing.assert_close(
        model.logits(sentences.pack().unpack()), tuple(map(torch.cat, singly)), rtol=1e-4, atol=1e-4
    )


def test_resumes_exactly(tmp_path):
    whole, broken = (make_tagger_job(tmp_path / name, maxEpochs=1) for name in "ab")
    training = start(broken)
    training.job.stop.set()
    with pytest.raises(Stopped):
        training.run()
    assert run(broken)[0]["updates"] == 1
    run(whole)
    assert outcome(broken) == outcome(whole)
