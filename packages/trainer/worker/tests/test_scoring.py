import numpy as np
import pytest
import sacrebleu

from helpers import lists, ragged
from morphgrid_worker.translation.scoring import score_texts, spell_out

ORACLES = {
    "chrf": sacrebleu.CHRF(),
    "chrf++": sacrebleu.CHRF(word_order=2),
    "chrf3+": sacrebleu.CHRF(word_order=1, beta=3),
    "chrf0.5": sacrebleu.CHRF(beta=0.5),
    "bleu": sacrebleu.BLEU(tokenize="none"),
    "bleu-characters": sacrebleu.BLEU(tokenize="char"),
}


def code_points(sentences):
    return ragged([[ord(character) for character in f"{sentence} "] if sentence else [] for sentence in sentences])


@pytest.mark.parametrize("metric", ORACLES)
def test_scores_equal_sacrebleus(metric):
    random = np.random.default_rng(0)
    for _ in range(40):
        words = ["".join(random.choice(list("aeç𐌰"), random.integers(1, 6))) for _ in range(random.integers(2, 9))]
        count, longest = random.integers(1, 12), random.integers(2, 12)
        outputs, references = (
            [" ".join(random.choice(words, random.integers(least, longest))) for _ in range(count)] for least in (0, 1)
        )
        expected = ORACLES[metric].corpus_score(outputs, [references]).score
        assert score_texts(metric, code_points(outputs), code_points(references)) == pytest.approx(expected)


def test_an_output_that_ends_in_mid_word_does_not_run_into_the_next():
    outputs = ragged([[ord(character) for character in text] for text in ("ab cd", "ef gh")])
    assert score_texts("chrf++", outputs, code_points(["ab cd", "ef gh"])) == pytest.approx(100)


def test_pieces_are_spelt_out_and_tags_leave_nothing():
    pieces = ragged([[1, 2], [], [3, 32]])
    assert lists(spell_out(ragged([[1, 0, 2], [], [2]]), pieces)) == [[1, 2, 3, 32], [], [3, 32]]
