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


def test_a_name_does_not_put_a_few_reviewers_words_in_the_mouths_of_many(either_way):
    remarks = {"The [manager] was {rude}.": 3, "The [manager] was {awful}.": 14}
    reviews = reviews_of(remarks | {"The [soup] was {cold}.": 4}, "service")
    praise = {"The [waiter] was {lovely}, and so was the view.": 60}
    reasons = summarize(table_of(reviews + reviews_of(praise, "service", "positive"))).reasons
    found = reasons[reasons["sentiment"] == "negative"][["reason", "reviews", "vague"]]
    assert found.to_numpy().tolist() == [["cold soup", 4, False], ["manager problems", 17, True]]
