"""Taking a file back, and forgetting a review."""

import pyarrow.parquet as pq
import pytest

from absa_core.errors import InputError
from tests import synthetic
from tests.commands import read_table
from tests.dataset.shop import Shop

ROWS = synthetic.reviews(12, seed=5)
TEXTS = [row["text"] for row in ROWS]
SECRET = {**ROWS[0], "id": "secret-1", "text": "The waiter Zqxjkv was rude to all of us."}


def files_that_quote(word, folder):
    def content(file):
        is_table = file.suffix == ".parquet"
        return pq.ParquetFile(file).read().to_pydict() if is_table else file.read_bytes()

    return [it for it in folder.rglob("*") if it.is_file() and word in str(content(it))]


@pytest.mark.filterwarnings("error::UserWarning")
def test_withdrawing_a_file_brings_back_what_it_replaced(shop, model):
    shop.add("good.csv", ROWS[:10])
    shop.publish(model)
    before = read_table(shop.current / "opinions")
    shop.add("cut.csv", [{**row, "text": row["text"][:15], "junk": "x"} for row in ROWS[4:]])
    shop.publish(model)

    assert shop.withdraw("cut.csv") == {"file": "cut.csv", "removed": 2, "restored": 6}
    assert shop.read() == {}
    assert "withdrawn" in shop.result.set_aside[0]["reason"]
    shop.publish(model)
    after = read_table(shop.current / "opinions")
    assert list(after) == list(before)
    assert after.sentence.equals(before.sentence)


def test_a_file_can_be_withdrawn_after_it_was_deleted_and_then_come_back(shop):
    shop.add("a.csv", ROWS)
    (shop.inbox / "a.csv").unlink()
    assert shop.withdraw("a.csv")["removed"] == 12
    assert (shop.read(), shop.held()) == ({}, [])
    assert shop.add("a.csv", ROWS) == {"new": 12}


def test_withdrawing_takes_only_the_latest_version_of_a_file(shop):
    for count in (8, 9, 10):
        shop.add("all.csv", ROWS[:count])
    shop.add("all.csv", [{**row, "text": "?"} for row in ROWS])
    shop.withdraw(str(shop.inbox / "all.csv"))
    assert shop.held() == TEXTS[:10]


def test_an_unknown_file_or_dataset_is_refused_with_the_known_ones(shop):
    shop.add("a.csv", ROWS)
    with pytest.raises(InputError, match=r"no file 'b\.csv'.*a\.csv"):
        shop.withdraw("b.csv")
    with pytest.raises(InputError, match=r"no dataset 'caff'\. It has: cafe"):
        shop.forget("1", name="caff")


def test_forgetting_reaches_the_texts_that_edits_replaced(shop, model):
    shop.add("a.csv", [SECRET, *ROWS[1:]])
    shop.publish(model)
    shop.add("b.csv", [{**SECRET, "text": "Withdrawn by its author."}, *ROWS[1:3]])
    shop.publish(model)
    assert files_that_quote("Zqxjkv", shop.workspace.root)

    [hit] = shop.forget("secret-1")["cafe"]
    assert (hit["review_id"], hit["source"]) == ("secret-1", "b.csv")
    assert files_that_quote("Zqxjkv", shop.workspace.root) == []
    assert files_that_quote("by its author", shop.workspace.root) == []
    shop.withdraw("b.csv")
    assert shop.read(date_order="dmy") == {"unchanged": 11, "forgotten": 1}
    assert shop.held() == TEXTS[1:]


def test_a_forgotten_review_stays_away_in_an_export_without_its_id(shop):
    shop.add("a.csv", [SECRET, *ROWS[1:]])
    shop.forget("secret-1")
    rows = [{"date": row["date"], "text": row["text"]} for row in (ROWS[1], SECRET)]
    assert shop.add("b.csv", rows) == {"unchanged": 1, "forgotten": 1}


def test_a_name_limits_forgetting_to_one_dataset(shop):
    hotel = Shop(shop.folder, "hotel")
    cafe_rows, hotel_rows = (
        [{"id": n, "text": text} for n, text in enumerate(texts, 1)]
        for texts in (TEXTS[:5], TEXTS[5:10])
    )
    shop.add("a.csv", cafe_rows)
    hotel.add("a.csv", hotel_rows[:4])
    assert list(shop.forget("4", "5", name="cafe")) == ["cafe"]
    assert hotel.add("b.csv", hotel_rows) == {"unchanged": 4, "new": 1}
    assert shop.add("b.csv", cafe_rows[::-1]) == {"unchanged": 3, "forgotten": 2}
    assert {name: len(hits) for name, hits in shop.forget("1").items()} == {"cafe": 1, "hotel": 1}


@pytest.mark.parametrize(("gone", "staying"), [("2", "2~2"), ("2~2", "2")])
def test_of_two_reviews_with_one_id_only_the_named_one_is_forgotten(shop, gone, staying):
    harbour, old_town = (
        [{"id": n, "text": text} for n, text in enumerate(texts, 1)]
        for texts in (TEXTS[:4], TEXTS[4:8])
    )
    shop.add("harbour.csv", harbour)
    shop.add("old-town.csv", old_town)
    shop.forget(gone)
    shop.put("harbour-2.csv", harbour[::-1])
    shop.put("old-town-2.csv", old_town[::-1])
    assert shop.read() == {"unchanged": 7, "forgotten": 1}
    assert staying in shop.held("review_id")
