"""Scoring the archive and publishing it, without Prefect."""

import itertools
import os
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import absa_core
from absa_core.dataset.tables import TABLES
from tests import synthetic
from tests.commands import read_table, write_export
from tests.dataset.shop import Shop

ROWS = synthetic.reviews(30, seed=5)


def test_only_new_and_edited_reviews_are_scored(shop, model):
    shop.add("day-1.csv", ROWS[:20])
    assert shop.publish(model) == 20
    edited = {**ROWS[12], "text": "The wine was awful.", "date": "2026-02-03"}
    rerated = {**ROWS[13], "rating": 2.5}
    counts = shop.add("day-2.csv", [edited, rerated, *ROWS[14:]])
    assert counts == {"new": 10, "edited": 1, "unchanged": 7}
    assert shop.publish(model) == 11

    opinions = read_table(shop.current / "opinions")
    final = write_export(shop.folder / "all.csv", [*ROWS[:12], edited, rerated, *ROWS[14:]])
    expected = absa_core.load(model).analyze(absa_core.read_reviews(final)).to_pandas()
    columns = expected.columns.drop("source")
    pd.testing.assert_frame_equal(opinions[columns], expected[columns], atol=1e-5)
    assert opinions[opinions.review_id == edited["id"]].month.tolist() == ["2026-02"]

    edition = shop.current.resolve()
    assert (shop.publish(model), shop.current.resolve()) == (0, edition)


def test_exports_of_different_shapes_make_one_table_with_right_averages(shop, model):
    shop.add("day-1.csv", [{**row, "month": "x"} for row in ROWS[:20]])
    shop.publish(model)
    shop.add("day-2.csv", [{"id": "undated", "text": "", "branch": 7}])
    shop.publish(model)

    opinions, reviews, aspects = (read_table(shop.current / name) for name in TABLES)
    for name, table in zip(TABLES, (opinions, reviews, aspects), strict=True):
        query = duckdb.sql(f"select * from '{shop.current}/{name}/*/*.parquet'")
        assert (len(query), query.columns) == (len(table), list(table.columns))
    assert reviews.rating.mean() == pytest.approx(pd.DataFrame(ROWS[:20]).rating.mean())
    assert reviews.iloc[-1][["status", "branch", "month"]].tolist() == ["empty", "7", "unknown"]
    assert reviews.input_month.count() == 20
    assert (
        reviews.negative.sum() == (opinions.dropna(subset="aspect").sentiment == "negative").sum()
    )
    said = opinions.groupby(["row", "aspect"]).sentiment.agg(lambda it: set(it) - {"neutral"})
    summed = ["mixed" if len(it) == 2 else min(it, default="neutral") for it in said]
    assert aspects.sentiment.tolist() == summed


def test_a_repeat_in_a_later_export_counts_again_once_its_original_is_gone(shop, model):
    shop.add("day-1.csv", ROWS[:10])
    shop.add("day-2.csv", [{**ROWS[0], "id": "copy"}])
    shop.publish(model)
    assert read_table(shop.current / "reviews").duplicate_of.dropna().tolist() == [ROWS[0]["id"]]
    shop.forget(ROWS[0]["id"])
    shop.publish(model)
    assert read_table(shop.current / "reviews").duplicate_of.isna().all()


def test_a_deleted_file_of_the_tables_is_put_back(shop, model):
    shop.add("day-1.csv", ROWS)
    shop.publish(model)
    next(shop.current.glob("reviews/*/*.parquet")).unlink()
    with pytest.warns(UserWarning, match="was damaged or missing"):
        shop.publish(model)
    assert len(read_table(shop.current / "reviews")) == len(ROWS)


class Killed(BaseException):
    pass


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_stop_before_any_write_leaves_one_whole_edition_and_is_made_good(
    shop, model, other_model
):
    def update(shop):
        shop.read()
        shop.publish(other_model)

    def copy(name):
        return Shop(shutil.copytree(shop.folder, shop.folder.with_name(name), symlinks=True))

    shop.add("day-1.csv", ROWS[:10])
    shop.publish(model)
    shop.put("day-2.csv", [{**ROWS[1], "text": "Rude waiter."}, *ROWS[6:18]])
    update(whole := copy("whole"))
    before, after = (read_table(it.current / "opinions") for it in (shop, whole))

    for writes in itertools.count():
        left = iter(range(writes))

        def replace(source, target, left=left):
            if next(left, None) is None:
                raise Killed
            os.replace(source, target)  # noqa: PTH105

        stopped = copy(f"stopped-{writes}")
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Path, "replace", replace)
            try:
                update(stopped)
                break
            except Killed:
                pass
        pd.testing.assert_frame_equal(read_table(stopped.current / "opinions"), before)
        update(stopped)
        pd.testing.assert_frame_equal(read_table(stopped.current / "opinions"), after, atol=1e-5)
    assert writes > 6
