"""Files of a dataset that are cut short, changed or gone."""

import shutil

import pytest

from tests import synthetic
from tests.commands import read_table

ROWS = synthetic.reviews(12, seed=5)
TEXTS = ["Edited.", *(row["text"] for row in ROWS[1:])]


def cut(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def flip(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 8] ^= 0xFF
    file.write_bytes(data)


def delete(file):
    file.unlink()


@pytest.fixture
def published(shop, model):
    """The inbox is empty, so whatever comes back is from the dataset's own files."""
    shop.add("a.csv", ROWS)
    shop.add("b.csv", [{**ROWS[0], "text": "Edited."}, ROWS[1]])
    shop.publish(model)
    for file in shop.inbox.iterdir():
        file.unlink()
    return shop


@pytest.mark.parametrize(
    ("pattern", "harm"),
    [
        ("archive/*0.parquet", cut),
        ("archive/*0.parquet", flip),
        ("archive/*1.parquet", delete),
        ("exports/*1/*0.parquet", cut),
        ("exports/*2/*0.parquet", delete),
        ("findings/*/*0.parquet", cut),
        ("current/opinions/*/*.parquet", flip),
        ("current/edition.json", cut),
        ("exports.json", cut),
    ],
)
def test_a_damaged_file_is_named_and_made_good(published, model, pattern, harm):
    file = min(published.dataset.folder.glob(pattern))
    harm(file)
    with pytest.warns(UserWarning, match=file.name):
        published.publish(model)
    assert read_table(published.current / "reviews").text.tolist() == TEXTS
    assert published.add("c.csv", ROWS[1:]) == {"unchanged": 11}


def test_the_published_tables_make_good_both_archive_and_exports(published, model):
    for name in ("archive", "exports"):
        shutil.rmtree(published.dataset.folder / name)
    with pytest.warns(UserWarning, match="damaged or missing"):
        published.publish(model)
    assert read_table(published.current / "reviews").text.tolist() == TEXTS


def test_what_cannot_be_rebuilt_is_said_and_comes_back_from_the_inbox(shop, model):
    shop.add("a.csv", ROWS)
    shop.publish(model)
    for file in shop.dataset.folder.glob("**/block-000000*.parquet"):
        file.unlink()
    with pytest.warns(UserWarning) as caught:
        shop.publish(model)
    said = " ".join(str(it.message) for it in caught)
    assert "hold 4 reviews, and those before them held 12" in said
    assert "come back if a.csv is in the inbox" in said
    assert shop.read() == {"new": 8, "unchanged": 4}
