"""A release's dataset takes in the same reviews again without doubling them."""

from datetime import datetime

import pytest

from tests.dataset.shop import Shop
from tests.released import unpack
from tests.released.make_dataset import EXPORTS

HELD = 12


@pytest.fixture
def shop(tmp_path):
    shop = Shop(unpack("format-1-dataset", tmp_path))
    with pytest.warns(UserWarning, match="absa withdraw output.csv"):
        assert shop.read() == {}
    return shop


def test_the_same_reviews_in_new_exports_are_known_again(shop):
    ids = shop.held("review_id")
    assert len(ids) == HELD
    for name, content in EXPORTS.items():
        (shop.inbox / f"again-{name}").write_text(content.replace("\n", "\r\n"), encoding="utf-8")
    assert shop.read() == {"unchanged": HELD - 2, "edited": 2, "forgotten": 2}
    # The release left French dates unread, and took 1, 2, 3 for row numbers.
    assert shop.held("date")[:2] == [datetime(2024, 3, 15), datetime(2024, 1, 3)]
    assert shop.held("review_id") == [*ids[:7], "1", "2", "3", *ids[10:]]


def test_changed_options_double_nothing(shop):
    (shop.inbox / "american.csv").unlink()
    assert {*shop.read(date_order="dmy")} == {"unchanged", "outdated", "forgotten"}
    dates = dict(zip(shop.held(), shop.held("date"), strict=True))
    assert (len(shop.held()), dates["Tasty steak."]) == (HELD, datetime(2025, 3, 1))


def test_an_output_that_the_release_took_in_can_be_withdrawn(shop):
    whole = [line.partition(",")[2] for line in EXPORTS["coded.csv"].splitlines()[1:]]
    assert not {*whole} & {*shop.held()}
    shop.withdraw("output.csv")
    shop.read()
    assert (len(shop.held()), shop.held()[-2:]) == (HELD, whole)
