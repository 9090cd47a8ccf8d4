from absa_core.report.summary import summarize
from tests.grouping.said import reviews_of
from tests.opinion_tables import table_of


def counts_of(reviews):
    reasons = summarize(table_of(reviews)).reasons.fillna({"aspect": ""})
    return {(it.aspect, it.reason): it.reviews for it in reasons.itertuples()}


def test_an_event_is_one_reason_however_it_is_told_or_filed(with_encoder):
    food = {
        "I {found a hair} in the [soup].": 5,
        "The [burger] {came with a hair} in it.": 3,
        "A [hair] was {baked into} the crust.": 2,
        "The [soup] was {cold}.": 4,
    }
    reviews = reviews_of(food) + reviews_of({"We saw {somebody's hair} on the plate.": 2}, None)
    assert counts_of(reviews) == {("food", "found a hair"): 12, ("food", "cold soup"): 4}


def test_a_complaint_that_missed_its_aspect_joins_those_that_did_not(either_way):
    reviews = reviews_of({"The [restroom] was {dirty}.": 4}, "ambience")
    reviews += reviews_of({"The restroom was {dirty}.": 6, "The restroom was {locked}.": 3}, None)
    assert counts_of(reviews) == {("ambience", "dirty restroom"): 10, ("", "locked restroom"): 3}


def test_two_aspects_that_one_clause_judges_both_keep_the_reason(either_way):
    said = {"The [checkout] was {slow}.": 5}
    found = counts_of(reviews_of(said, "speed") + reviews_of(said, "service"))
    assert found == {("speed", "slow checkout"): 5, ("service", "slow checkout"): 5}
