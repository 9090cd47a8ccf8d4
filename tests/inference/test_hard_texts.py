"""Texts that trip review tools, scored by the default recipe on the demo's small sample."""

import json
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

from tests.models import opinions

GOOD_PASTA, RUDE_WAITER = ("food", "positive", "pasta"), ("service", "negative", "waiter")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The pasta  was\texcellent.\r\nThe waiter was   rude.", [GOOD_PASTA, RUDE_WAITER]),
        ("The pasta was excellent.The waiter was rude.", [GOOD_PASTA, RUDE_WAITER]),
        ("We flew in from İzmir. 🍕🍕 The pasta was excellent 😍", [GOOD_PASTA]),
        ("The food was delicous.", [("food", "positive", "food")]),
        ("Service was terrible", [("service", "negative", "Service")]),
        ("We loved the wine", [("drinks", "positive", "wine")]),
        ("The stir-fry was delicious.", [("food", "positive", "stir-fry")]),
        ("The wine list is excellent.", [("drinks", "positive", "wine list")]),
        ("The bread was fresh.", [("food", "positive", "bread")]),
        *[
            (f"The bread {denial} fresh.", [("food", "negative", "bread")])
            for denial in ("was not", "wasn't", "wasn’t", "wasnt")
        ],
        ("No complaints about the service.", [("service", "positive", "service")]),
        ("We ordered the pasta.", []),
        ("We went on a Tuesday.", []),
    ],
)
def test_opinions(best, text, expected):
    assert opinions(best, text) == expected


def test_typed_ratings_are_told_apart(best):
    rows = best.analyze(["Food: 5/5 Service: 1/5"]).to_pylist()
    said = [(it["aspect"], it["sentiment"], it["opinion"]) for it in rows]
    assert said == [("food", "positive", "5/5"), ("service", "negative", "1/5")]


def test_markup_changes_no_opinion(best):
    marked = opinions(best, "Great pizza.<br>The <b>wine</b> wasn&#39;t drinkable.")
    assert marked == opinions(best, "Great pizza. The wine wasn't drinkable.")
    assert [target for _, _, target in marked] == ["pizza", "wine"]


def test_most_sentences_of_two_opposite_opinions_are_told_apart(best):
    """A training differs between processors, so any one of these may fall either way."""
    things = [("food", "pasta"), ("service", "waiter"), ("drinks", "wine")]
    right = [
        opinions(best, f"The {first} was {praise} but the {second} was {blame}.")
        == [(one, "positive", first), (other, "negative", second)]
        for (one, first), (other, second) in permutations(things, 2)
        for praise, blame in [("wonderful", "awful"), ("excellent", "terrible"), ("good", "bad")]
    ]
    assert np.mean(right) >= 0.6


def test_most_of_how_people_really_write_is_understood(best):
    lines = Path(__file__).with_name("texts.jsonl").read_text("utf-8").splitlines()
    right = [
        {it[:2] for it in opinions(best, case["text"])} == set(map(tuple, case["opinions"]))
        for case in map(json.loads, lines)
    ]
    assert sum(right) >= 45


def test_cells_without_text_keep_their_rows(best):
    table = best.analyze(["The pasta was excellent.", None, "", 4.5, "The waiter was rude."])
    assert table["status"].to_pylist() == ["ok", "empty", "empty", "no_aspect", "ok"]
    assert table["sentence"].to_pylist()[1:4] == [None, None, "4.5"]


def test_an_opinion_is_found_at_the_end_of_an_endless_sentence(best):
    assert RUDE_WAITER in opinions(best, "and then we walked on, " * 300 + "the waiter was rude.")


def test_a_heart_is_not_the_start_of_a_tag(best):
    assert GOOD_PASTA in opinions(best, "We <3 this place, the pasta was superb -> go")


def test_a_target_that_stands_twice_is_judged_twice(best):
    found = opinions(best, "The pizza at lunch was delicious but the pizza at dinner was burnt.")
    assert [sentiment for _, sentiment, it in found if "pizza" in it] == ["positive", "negative"]


def test_another_language_is_marked_but_a_loanword_is_not(best):
    assert opinions(best, "The crème brûlée was delicious.")[0][:2] == ("food", "positive")
    assert best.analyze(["Le service était très décevant."])["status"][0].as_py() == "not_english"


def test_the_shortest_texts_get_finite_scores(best):
    texts = ["Pizza", "Delicious!", "!!!", "👍", "qzxv wbrk"]
    table = best.analyze(texts)
    assert table["row"].to_pylist() == list(range(5))
    assert table["aspect"][0].as_py() == "food"
    assert np.isfinite(table["sentiment_score"].drop_null()).all()
    assert best.classify(texts)["aspect"].null_count == 0
