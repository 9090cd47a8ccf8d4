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


def test_other_things_go_to_the_readers():
    assert texts.as_reviews([{"text": "Good.", "stars": 4}])["rating"].to_pylist() == [4]
    assert texts.as_reviews(["Good.", float("nan"), 5])["text"].to_pylist() == ["Good.", None, "5"]
