"""The default Transformer must be one that CTranslate2 runs. That also makes it an oracle for rotary and SwiGLU."""

import ctranslate2
import pytest

from helpers import lists, random_pairs, small_model
from morphgrid_worker.export.own import save


def test_ctranslate2_gives_the_same_log_probabilities(tmp_path):
    model = small_model().eval()
    tokens = ["<unk>", "<s>", "</s>", *map(str, range(3, model.vocabulary.size))]
    save(model, tokens, tmp_path)

    pairs = random_pairs(9, 40)
    sides = [[list(map(str, ids)) for ids in lists(side)] for side in (pairs.source, pairs.target)]
    # More threads would stay on for PyTorch too, since the two share OpenMP.
    theirs = [
        sum(result.log_probs) for result in ctranslate2.Translator(str(tmp_path), intra_threads=1).score_batch(*sides)
    ]
    ours = [-model.measure(model.pack(pair, False, False).unpack()).item() for pair in pairs.split(9)]
    assert ours == pytest.approx(theirs, rel=1e-4)
