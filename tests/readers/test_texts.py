from hypothesis import example, given
from hypothesis import strategies as st

from absa_core.readers.reviews import api, texts

LONG = "The crème brûlée was wonderful,\nbut the waiter was rude."
ALIKE = [LONG, f" {LONG} ", LONG.replace("\n", "\r\n"), LONG.replace("è", "e\u0300")]
ODD = [None, "", " ", "Good.", "Total", "cut \ud83d", "N/A"]


@given(st.lists(st.sampled_from([*ALIKE, *ODD]) | st.text(), max_size=8))
@example([*ALIKE, *ODD, *ODD])
def test_a_list_of_texts_gives_the_table_that_the_readers_give(given_texts):
    assert texts.as_reviews(given_texts).equals(api.as_reviews(given_texts), check_metadata=True)


@given(st.lists(st.sampled_from([*ALIKE, None, "", "Good."]) | st.text(), max_size=8))
@example([*ALIKE, *ALIKE, None, "", "Good.", "Good.", "a" * 29, "a" * 29, "a" * 30, "a" * 30])
@example([f"{c}a{c}" for c in map(chr, range(0xD800)) if c.isspace() or not c.isprintable()])
@example(["\u1100\u1161", "\uac00", "\u1100\u1161\r.", "\uac00\n."])
def test_a_few_texts_get_the_ids_that_the_readers_give(given_texts):
    table = api.as_reviews(given_texts)
    expected = table["review_id"].to_pylist(), table["duplicate_of"].to_pylist()
    assert texts.identities(given_texts) == expected


def test_other_things_go_to_the_readers():
    assert texts.as_reviews([{"text": "Good.", "stars": 4}])["rating"].to_pylist() == [4]
    assert texts.as_reviews(["Good.", float("nan"), 5])["text"].to_pylist() == ["Good.", None, "5"]
