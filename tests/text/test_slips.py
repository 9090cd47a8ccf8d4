import pytest

from absa_core.text.slips import respellings


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("delicous", "delicious"),
        ("terible", "terrible"),
        ("freindly", "friendly"),
        ("aweful", "awful"),
        ("servise", "service"),
        ("dissappoint", "disappoint"),
    ],
)
def test_a_slip_leads_to_its_word(word, meant):
    assert meant in respellings(word)


@pytest.mark.parametrize(("word", "other"), [("bisque", "basque"), ("pricey", "price")])
def test_a_rare_word_is_no_slip(word, other):
    assert other not in respellings(word)
