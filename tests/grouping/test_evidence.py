import numpy as np
import pandas as pd
import pytest

from absa_core.grouping.evidence import Evidence
from absa_core.grouping.languages import language
from absa_core.report.summary import summarize
from absa_core.text.sentences import split
from tests.grouping.said import reasons_of, reviews_of
from tests.opinion_tables import aside, table_of


def test_a_words_share_is_that_of_its_sentences_which_complain_with_one_of_each_added():
    sentences = pd.Series(["Fresh bread."] * 8 + ["It was not fresh."] * 3 + ["Bread."])
    evidence = Evidence.of(sentences, np.arange(12) >= 7, language("en"))
    shares, _ = evidence.of_tokens(split(["fresh bread", "never fresh"], whole=True))
    assert shares[[0, 1, 3]] == pytest.approx([2 / 10, 3 / 11, 4 / 5])


def test_a_word_that_mostly_stands_outside_complaints_is_no_reason(either_way):
    complaints = reviews_of({"The man was {rude}.": 6, "We {ordered} it.": 6}, None)
    assert "ordered" in reasons_of(complaints)
    asides = [[aside(f"We ordered on day {it}.")] for it in range(30)]
    assert list(reasons_of(complaints + asides)) == ["rude man"]


def test_such_a_word_is_a_reason_if_it_is_often_said_of_one_thing(either_way):
    reviews = reviews_of({"The [portions] were {small}.": 5})
    reviews += [[aside(f"We were a small group of {it}.")] for it in range(30)]
    assert reasons_of(reviews) == {"small portions": 5}


def test_an_opinion_that_is_likely_wrong_gives_no_reason(either_way):
    said = {"The [soup] was {cold}.": 4}
    sure, unsure = (reviews_of(said, aspect_score=0.6, sentiment_score=it) for it in (0.9, 0.6))
    assert reasons_of(sure + unsure) == {"cold soup": 4}


LOUD = [
    "It was so {%s} in there that we could not talk.",
    "The music is far too {%s}.",
    "The room gets {%s} at night.",
    "It is too {%s} for a conversation.",
    "The crowd at the bar was really {%s}.",
    "Very {%s}, we had to shout.",
]
HARD = [
    "It is {hard} to believe what people write.",
    "I work {hard} for what I earn.",
    "We learnt it the {hard} way.",
    "It rained {hard} that afternoon.",
    "My uncle is {hard} of hearing.",
    "Try as {hard} as you can.",
]


def test_complaints_in_the_same_clauses_are_one_reason_though_some_missed_their_aspect(
    with_encoder,
):
    reviews = reviews_of({it % "loud": 1 for it in LOUD}, "ambience")
    reviews += reviews_of({it % "noisy": 1 for it in LOUD}, None)
    reviews += reviews_of({"The [soup] was {cold}.": 6, "The [soup] was {salty}.": 6})
    assert reasons_of(reviews) == {"loud": 12, "cold soup": 6, "salty soup": 6}


def test_complaints_that_share_only_a_word_are_vague(with_encoder):
    reviews = reviews_of({it % "loud": 1 for it in LOUD} | dict.fromkeys(HARD, 1), "ambience")
    reasons = summarize(table_of(reviews)).reasons
    assert dict(zip(reasons["reason"], reasons["vague"], strict=True)) == {
        "loud": False,
        "hard": True,
    }


def test_a_quality_is_a_reason_if_it_is_mostly_blamed_when_it_is_judged(either_way):
    things = ["soup", "steak", "pizza", "toast", "noodles", "rice", "pasta", "pie"]
    reviews = reviews_of({f"The [{it}] was {{cold}}.": 1 for it in things})
    reviews += [[aside(f"We shared a cold beer on day {it}.")] for it in range(30)]
    assert reasons_of(reviews) == {"cold": 8}


def test_a_verb_is_no_reason_however_often_it_is_said_of_one_thing(either_way):
    reviews = reviews_of({"The [waitress] {came}.": 5, "The [waitress] was {rude}.": 3})
    reviews += [[aside(f"The waitress came on day {it}.")] for it in range(30)]
    assert not any("came" in it for it in reasons_of(reviews))


def test_too_much_of_a_thing_is_no_evidence_against_its_denial():
    sentences = pd.Series(["It was too greasy."] * 8 + ["It was not too greasy."] * 8)
    evidence = Evidence.of(sentences, np.arange(16) < 8, language("en"))
    assert evidence.of_stems(["greasi"])[0] == pytest.approx([0.5, 0.1, 0.9])


def test_a_word_that_only_says_which_thing_is_meant_is_no_reason(either_way):
    reviews = reviews_of({"It was {expensive}.": 9, "I own an {expensive} camera.": 4}, None)
    reviews += [[aside(f"The camera was {it} and the other was expensive.")] for it in range(8)]
    assert [count for name, count in reasons_of(reviews).items() if "expensive" in name] == [9]
