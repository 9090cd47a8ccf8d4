from absa_core.grouping import adoption
from absa_core.report.summary import summarize
from tests.grouping.said import reviews_of
from tests.grouping.test_contexts import THINGS, USUAL
from tests.opinion_tables import aside, table_of

PRAISED = {f"The [{it}] was {{lovely}}, and so was the view.": 30 for it in [*THINGS, "fries"]}
PRAISE = reviews_of(PRAISED, "food", "positive")
HINGES = {"The hinge was {broken}.": 9, "My hinge was {broken} after a month.": 4}


def reviews_with(word, reviews):
    """Of the reasons that say why."""
    reasons = summarize(table_of(USUAL + PRAISE + reviews)).reasons
    reasons = reasons[(reasons["sentiment"] == "negative") & ~reasons["vague"]]
    return reasons["reviews"][reasons["reason"].str.contains(word)].tolist()


def test_a_complaint_whose_opinion_words_tell_nothing_joins_the_reason_that_it_says(with_encoder):
    assert reviews_with("greasy", reviews_of({"Greasy, {awful} [stew].": 2})) == [32]


def test_a_bare_verdict_on_the_same_thing_does_not(with_encoder):
    soggy = reviews_of({f"The [{it}] were {{soggy}}.": 9 for it in ("fries", "french fries")})
    before = reviews_with("soggy", soggy)
    assert reviews_with("soggy", soggy + reviews_of({"The [fries] were {awful}.": 5})) == before


def test_a_stray_never_joins_its_opposite(with_encoder):
    assert reviews_with("cold", reviews_of({"The [soup] was too hot, {awful}.": 2})) == [30]


def test_a_member_that_denies_the_fault_leaves(with_encoder):
    assert reviews_with("greasy", reviews_of({"The [pie] was not at all {greasy}.": 2})) == [30]


def test_a_complaint_whose_aspect_is_in_doubt_may_join_but_not_one_whose_sentiment_is(with_encoder):
    said = {"My [rice] was so {greasy}.": 2}
    misfiled = reviews_of(said, aspect_score=0.42, sentiment_score=0.9)
    doubtful = reviews_of(said, aspect_score=0.7, sentiment_score=0.5)
    assert reviews_with("greasy", misfiled + doubtful) == [32]


def test_a_sentence_with_no_opinion_joins_only_a_reason_on_a_sore_subject(with_encoder):
    asides = [[aside("The hinge is broken in two.")], [aside("The pizza is greasy in Naples.")]]
    reviews = reviews_of(HINGES, None) + asides
    assert (reviews_with("broke", reviews), reviews_with("greasy", reviews)) == ([14], [30])


def test_strays_that_there_is_no_time_to_read_stay_out(with_encoder, monkeypatch):
    monkeypatch.setattr(adoption, "READ", 0)
    assert reviews_with("greasy", reviews_of({"Greasy, {awful} [stew].": 2})) == [30]
