import json
import random
import subprocess
import sys
from types import SimpleNamespace

import pyarrow as pa
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

from absa_core.errors import InputError
from absa_core.evaluation import Evaluation, evaluate
from absa_core.evaluation.metrics import calibration_error
from absa_core.records import Label, LabelledSet, LabelledText

ASPECTS = ["food", "service", "drinks"]
SCORES = ["aspect_score", "sentiment_score"]
COLUMNS = ["row", "aspect", "sentiment", "target_start", "target_end", *SCORES]


def labelled(kind, *labels):
    return LabelledSet(kind, tuple(LabelledText(f"text {i}", it) for i, it in enumerate(labels)))


def classifier(aspects, sentiments):
    table = pa.table({"aspect": aspects, "sentiment": sentiments})
    pairs = enumerate(zip(aspects, sentiments, strict=True))
    model = analyzer(*[(row, *pair, None, None, 1.0, 1.0) for row, pair in pairs])
    return SimpleNamespace(**vars(model), classify=lambda texts: table)


def analyzer(*rows):
    table = pa.Table.from_pylist([dict(zip(COLUMNS, row, strict=True)) for row in rows])
    return SimpleNamespace(aspects=ASPECTS, analyze=lambda texts: table)


def noisy_evaluation(n):
    rng = random.Random(n)
    gold = rng.choices(ASPECTS[:2], [4, 1], k=n)
    guesses = [it if rng.random() < 0.7 else rng.choice(ASPECTS) for it in gold]
    sentences = labelled("sentences", *[(Label(it, "positive"),) for it in gold])
    return gold, guesses, evaluate(classifier(guesses, ["positive"] * n), sentences)


def test_sentence_scores_agree_with_scikit_learn_and_scipy():
    gold, guesses, result = noisy_evaluation(200)
    right = [a == b for a, b in zip(gold, guesses, strict=True)]
    expected = precision_recall_fscore_support(gold, guesses, average="macro", zero_division=0)
    got = [result.metrics[f"aspect_{name}"] for name in ("precision", "recall", "macro_f1")]
    assert got == pytest.approx(expected[:3])
    accuracy = result.scores["aspect_accuracy"]
    assert accuracy.value == sum(right) / 200
    wilson = binomtest(sum(right), 200).proportion_ci(method="wilson")
    assert (accuracy.low, accuracy.high) == pytest.approx(tuple(wilson))
    assert result.correct == {"aspect_sentiment": right, "aspect": right, "sentiment": [True] * 200}
    assert next(iter(result.metrics.items())) == ("aspect_sentiment_f1", sum(right) / 200)


def test_intervals_hold_their_figure_and_narrow_with_more_labels():
    few, many = (noisy_evaluation(n)[2].scores["aspect_macro_f1"] for n in (100, 2500))
    assert few.low < few.value < few.high
    assert 3 < (few.high - few.low) / (many.high - many.low) < 8


def test_an_evaluation_repeats_and_survives_json():
    result = noisy_evaluation(50)[2]
    assert Evaluation.from_json(json.loads(json.dumps(result.to_json()))) == noisy_evaluation(50)[2]


def test_opinions_are_scored_as_sets_of_distinct_items():
    opinions = labelled(
        "opinions",
        (Label("food", "positive", 0, 4), Label("food", "positive", 5, 6)),
        (Label("service", "negative"), Label("drinks", "neutral", 0, 4)),
        (),
        (Label("food", "neutral", 0, 4),),
        (),
    )
    model = analyzer(
        (0, "food", "positive", 0, 4, 0.95, 0.95),
        (0, "food", "positive", 5, 7, 0.95, 0.95),
        (1, "service", "positive", None, None, 0.95, 0.65),
        (2, "drinks", "positive", 0, 4, 0.55, 0.95),
        (3, "food", "neutral", 0, 4, 0.95, 0.95),
        (4, None, None, None, None, None, None),
    )
    result = evaluate(model, opinions)
    assert result.metrics["aspect_f1"] == 3 / 4
    assert result.metrics["aspect_sentiment_f1"] == 2 / 4
    assert result.metrics["target_f1"] == 2 / 4
    assert result.metrics["neutral_recall"] == 1 / 2
    assert result.metrics["aspect_calibration_error"] == pytest.approx((4 * 0.05 + 0.55) / 5)
    assert result.metrics["sentiment_calibration_error"] == pytest.approx((3 * 0.05 + 0.65) / 4)
    assert result.correct["aspect"] == [True, False, False, True, True]
    confusion = result.confusions["aspect"]
    assert confusion.labels == ["(none)", "drinks", "food", "service"]
    assert confusion.counts == [[1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 2, 0], [0, 0, 0, 1]]


def test_what_the_labels_do_not_say_is_not_scored():
    model = analyzer((0, "food", "positive", 0, 4, 0.9, 0.9))
    result = evaluate(model, labelled("opinions", (Label("food"),)))
    assert result.metrics["aspect_f1"] == 1
    assert not [name for name in result.scores if "sentiment" in name or "target" in name]


def test_a_model_that_finds_nothing_scores_zero():
    model = analyzer((0, None, None, None, None, None, None))
    result = evaluate(model, labelled("opinions", (Label("food", "positive", 0, 4),)))
    assert set(result.metrics.values()) == {0}


def test_every_target_of_a_text_is_scored():
    def by_position(texts, starts, ends):
        return ["negative" if start else "positive" for start in starts]

    targets = labelled("targets", (Label(None, "positive", 0, 4), Label(None, "neutral", 5, 6)))
    finder = analyzer((0, "food", "positive", 0, 4, 1.0, 1.0))
    result = evaluate(SimpleNamespace(**vars(finder), predict_targets=by_position), targets)
    assert result.metrics["target_sentiment_f1"] == pytest.approx(2 / 3)
    assert (result.count, result.metrics["sentiment_accuracy"]) == (2, 0.5)
    assert result.confusions["sentiment"].labels == ["negative", "neutral", "positive"]
    assert result.confusions["sentiment"].counts == [[0, 0, 0], [1, 0, 0], [0, 0, 1]]


def test_true_probabilities_have_no_calibration_error():
    claims = [(0.75, i < 3) for i in range(4)] + [(1.0, True)]
    assert calibration_error(claims).value == pytest.approx(0)


def test_aspects_match_in_any_case_and_unknown_ones_are_named():
    model = classifier(["food", "food"], ["positive", "positive"])
    with pytest.warns(UserWarning, match="parking"):
        result = evaluate(model, labelled("sentences", (Label("FOOD"),), (Label("parking"),)))
    assert result.correct == {"aspect": [True, False]}
    with pytest.raises(InputError, match=r"battery.*food"):
        evaluate(model, labelled("sentences", (Label("battery"),), (Label("screen"),)))


def test_neutral_sentences_get_a_warning():
    with pytest.warns(UserWarning, match="opinion file"):
        evaluate(
            classifier(["food"], ["positive"]), labelled("sentences", (Label("food", "neutral"),))
        )


def test_a_file_without_labels_is_refused():
    with pytest.raises(InputError, match="no label"):
        evaluate(analyzer(), labelled("opinions", ()))


def test_scoring_loads_no_torch():
    code = "import sys, absa_core.evaluation; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_outcomes_count_each_text_once_an_aspect_and_older_evaluations_have_none():
    opinions = labelled(
        "opinions",
        (Label("food", "negative"), Label("food", "positive")),
        (Label("food", "positive"),),
        (),
        (Label("food", None),),
    )
    said = [(0, "food", "negative"), (1, "food", "negative"), (2, "service", "neutral")]
    result = evaluate(analyzer(*[(*it, None, None, 0.9, 0.9) for it in said]), opinions)
    assert result.outcomes["food"] == [[1, 0, 0], [0, 0, 1], [0, 0, 1]]
    assert result.outcomes["service"] == [[2, 1, 0], [0, 0, 0], [0, 0, 0]]
    stored = json.loads(json.dumps(result.to_json()))
    assert Evaluation.from_json(stored) == result
    assert len(stored.pop("fingerprints")) == 4
    del stored["outcomes"]
    assert Evaluation.from_json(stored).outcomes == {}
