import numpy as np
import pytest

from absa_core.common.outputs import Pooled
from absa_core.teaching.ratings import praise_shift, rating_logits, sampling_weights

# 60 reviews of five stars, 54 of them praising, and 40 of one star, 8 of them praising.
RATINGS = np.repeat([5.0, 5, 1, 1], [54, 6, 8, 32])
SENTIMENTS = np.repeat([0, 1, 0, 1], [54, 6, 8, 32])


def teachers(sentiments):
    said = 30 * np.eye(3)[sentiments]
    return Pooled(np.full((len(said), 2), 30.0), np.stack([said, said], axis=1))


def odds(ratings, sentiments=SENTIMENTS):
    logits = rating_logits(ratings, teachers(sentiments))
    return np.exp(logits[:, 0] - logits[:, 1])


def test_a_rating_moves_the_odds_by_bayes_rule_with_fifty_usual_opinions_added():
    five, one = (54 + 31) / (6 + 19) / (62 / 38), (8 + 31) / (32 + 19) / (62 / 38)
    assert odds(RATINGS) == pytest.approx(np.where(RATINGS == 5, five, one))


@pytest.mark.parametrize("scaled", [20 * RATINGS, 6 - RATINGS, (RATINGS > 3).astype(float)])
def test_any_scale_serves(scaled):
    assert odds(scaled) == pytest.approx(odds(RATINGS))


@pytest.mark.parametrize("rating", [np.nan, 4.0])
def test_ratings_that_are_missing_or_all_alike_say_nothing(rating):
    assert odds(np.full(len(RATINGS), rating)) == pytest.approx(1)


def test_a_sentence_without_a_rating_is_left_as_it_is():
    found = odds(np.append(RATINGS, np.nan), np.append(SENTIMENTS, 0))
    assert found == pytest.approx([*odds(RATINGS), 1])


def test_a_middling_rating_does_not_turn_praise_into_neutral():
    ratings = np.append(RATINGS, np.full(60, 3.0))
    sentiments = np.append(SENTIMENTS, np.repeat([0, 1, 2], [15, 15, 30]))
    positive, negative, neutral = rating_logits(ratings, teachers(sentiments))[-1]
    assert min(positive, negative) <= neutral <= max(positive, negative)


def test_the_shift_restores_the_odds_of_praise_that_the_corpus_has():
    # The corpus has three times as many reviews of five stars as the sample, and as many of one.
    weights = sampling_weights(RATINGS, np.repeat([5.0, 1], [180, 40]))
    five, one = 3 * 100 / 220, 100 / 220
    assert weights == pytest.approx(np.where(RATINGS == 5, five, one))
    odds = (54 * five + 8 * one + 1) / (6 * five + 32 * one + 1) / (63 / 39)
    assert praise_shift(weights, teachers(SENTIMENTS)) == pytest.approx(np.log(odds))


def test_without_ratings_there_is_no_shift():
    weights = sampling_weights(np.full(100, np.nan), np.full(700, np.nan))
    assert praise_shift(weights, teachers(SENTIMENTS)) == pytest.approx(0)
