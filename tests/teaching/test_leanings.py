import numpy as np
import pytest

from absa_core.common import outputs
from absa_core.common.outputs import Pooled
from absa_core.teaching.leanings import Leanings, leaning_logits
from absa_core.text.sentences import split
from absa_core.training.distillation import leaning

REVIEWS = ["to die for"] * 30 + ["left to rot"] * 30
RATINGS = np.repeat([5.0, 1.0], 30)


def leanings(ratings=RATINGS):
    return Leanings.of(split(REVIEWS), ratings)


def teachers(polarities):
    said = np.outer(polarities, [15.0, -15, 0])
    return Pooled(np.full((len(said), 2), 30.0), np.stack([said, said], axis=1))


def test_a_word_leans_by_its_reviews_mean_standard_score_with_ten_usual_uses_added():
    found = leanings().of_words(["die", "rot", "to", "unheard"])
    assert found == pytest.approx([30 / 40, -30 / 40, 0, 0])


def test_a_sentence_sums_its_known_runs_of_up_to_three_words():
    # "die" and "to die" are known; "die" was never last, and "to" says nothing.
    found = leanings().of_sentences(split(["to die", "never heard this"], whole=True))
    assert found == pytest.approx([2 * 0.75 / 2**0.5, 0])


def test_reviews_without_a_rating_are_not_counted():
    some = np.where(np.arange(60) % 3, RATINGS, np.nan)
    assert leanings(some).of_words(["die"]) == pytest.approx([20 / 30])


@pytest.mark.parametrize("rating", [np.nan, 4.0])
def test_ratings_that_are_missing_or_all_alike_say_nothing(rating, tmp_path):
    leanings(np.full(60, rating)).write(tmp_path)
    found = Leanings.read(tmp_path).of_sentences(split(REVIEWS))
    assert not leaning_logits(found, teachers(RATINGS - 3)).any()


@pytest.mark.parametrize("scaled", [RATINGS, 20 * RATINGS, 6 - RATINGS])
def test_any_scale_serves(scaled):
    found = leaning_logits(leanings(scaled).of_sentences(split(REVIEWS)), teachers(RATINGS - 3))
    assert found[:, 0] - found[:, 1] == pytest.approx(np.repeat([1, -1], 30))
    assert not found[:, 2].any()


def test_ratings_that_the_teachers_do_not_bear_out_change_nothing():
    found = leaning_logits(leanings().of_sentences(split(REVIEWS)), teachers(np.tile([1, -1], 30)))
    assert found == pytest.approx(0, abs=1e-6)


def test_a_small_corpus_has_next_to_no_say():
    found = leanings().logits(split(REVIEWS), teachers(RATINGS - 3))
    assert 0 < found[0, 0] < 0.001


def test_the_cnn_is_not_taught_a_leaning_in_a_sentence_that_turns():
    corpus = split([*REVIEWS, "left to rot but to die for to die for"], whole=True)
    logits = np.zeros((len(corpus.starts), outputs.columns(1)), np.float32)
    polarities = np.append(RATINGS - 3, 1)[corpus.sentences.owners]
    logits[:, outputs.SENTIMENT] = np.outer(polarities, [1, -1, 0])
    for turns, last_moves in ((set(), True), ({"but"}, False)):
        moved = (leaning(logits, corpus, leanings(), 1000, turns) != logits).any(1)
        assert (moved[0], moved[-1]) == (True, last_moves)
