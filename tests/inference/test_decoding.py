import numpy as np
import pytest
from scipy.special import logit

from absa_core.common import outputs
from absa_core.config import Settings
from absa_core.inference.decoding import decode
from absa_core.text.rules import ANY_LANGUAGE
from absa_core.text.sentences import split


@pytest.mark.parametrize(
    ("judges", "negative", "toned"), [(0.9, 0.6, True), (0.6, 0.9, True), (0.7, 0.7, False)]
)
def test_a_tone_is_given_only_if_it_is_more_likely_right_than_not(judges, negative, toned):
    logits = np.full((1, outputs.columns(2)), -9, np.float32)
    logits[:, outputs.OPINION], logits[:, outputs.JUDGES] = 0, logit(judges)
    logits[:, outputs.SENTIMENT] = np.log([1 - negative, negative, 1e-6])
    found = decode(logits, split(["Well"]), Settings.of("best").decode)
    assert found.sentiments.argmax(1).tolist() == [1] * toned


@pytest.mark.parametrize(
    ("text", "score", "found"),
    [
        ("Pizza !", 0.6, True),
        ("Pizza ?", 0.6, False),
        ("¿ Pizza", 0.6, False),
        ("Pizza ?", 0.9, True),
    ],
)
def test_a_question_is_an_opinion_only_if_it_clearly_judges(text, score, found):
    settings = Settings.of("best").decode
    logits = np.zeros((2, outputs.columns(1)), np.float32)
    logits[:, outputs.JUDGES], logits[:, -1] = 9, logit(score) / settings.aspect_scale
    corpus = split([text], whole=True, rules=ANY_LANGUAGE)
    assert bool(len(decode(logits, corpus, settings).aspects)) == found


@pytest.mark.parametrize(("judges", "scores"), [(0.99, [0.9]), (0.6, [0.6]), (0.1, [])])
def test_an_aspect_is_no_surer_than_that_the_sentence_judges_anything(judges, scores):
    settings = Settings.of("best", {"decode.aspect_scale": 1}).decode
    logits = np.zeros((1, outputs.columns(1)), np.float32)
    logits[:, outputs.JUDGES], logits[:, -1] = logit(judges), logit(0.9)
    assert decode(logits, split(["Pasta"]), settings).scores.tolist() == pytest.approx(scores)


@pytest.mark.parametrize(
    ("judges", "shift", "expected"),
    [(9, 1, [3, 1]), (9, -1, [1, 0]), (2.5, 1, [2.5, 1]), (-1, 1, []), (0.5, -0.5, [0, 0])],
)
def test_a_shift_up_lifts_only_the_likeliest_aspect_of_a_judging_sentence(judges, shift, expected):
    settings = Settings.of("best", {"decode.aspect_scale": 1}).decode
    logits = np.zeros((1, outputs.columns(2)), np.float32)
    logits[:, outputs.JUDGES], logits[:, -2:] = judges, [2, 1]
    found = decode(logits, split(["Pasta"]), settings, np.full(2, shift, np.float32))
    assert logit(found.scores).tolist() == pytest.approx(expected, abs=1e-5)
