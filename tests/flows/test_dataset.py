"""The dataset's own rules, without Prefect."""

import itertools
import os
import shutil
import threading
import time
from dataclasses import asdict
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import absa_core
from absa_core.audit.corrections import Corrections
from absa_core.common.progress import no_progress
from absa_core.common.stage import in_turn
from absa_core.dataset import archive as archive_module
from absa_core.dataset import tables
from absa_core.dataset.archive import Archive, read
from absa_core.dataset.inbox import let_settle, list_exports
from absa_core.dataset.tables import TABLES, Dataset, Edition
from absa_core.readers.reviews.api import ReadOptions, ingest
from tests import synthetic
from tests.commands import read_table, write_export

ROWS = synthetic.reviews(30, seed=5)


@pytest.fixture(autouse=True, scope="module")
def small_blocks_and_a_short_report():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(archive_module, "BLOCK_REVIEWS", 8)
        patch.setattr(tables, "_write_report", lambda folder, by: (folder / "report.html").touch())
        yield


def add(archive, rows, day, forgotten=()):
    scratch = archive.folder.parent.parent
    export = write_export(scratch / f"day-{day}.csv", rows)
    ingest(
        [export], ReadOptions(id_column="id" if "id" in rows[0] else None), scratch / "in.parquet"
    )
    counts = asdict(archive.add(scratch / "in.parquet", day, forgotten))
    assert sum(counts.values()) == len(rows)
    return {name: count for name, count in counts.items() if count}


def refresh(dataset, model):
    """Return the number of reviews that were scored."""
    version = absa_core.load(model).version
    tally, _ = dataset.findings(version).update(dataset.archive, model, in_turn, no_progress)
    provenance = {"model_version": version, "aspects": list(synthetic.ASPECTS["aspects"])}
    dataset.publish(Edition(provenance, ""), Corrections(dataset.folder / "none"))
    dataset.sweep(keep_previous=True)
    return tally.reviews


@pytest.fixture
def dataset(tmp_path):
    return Dataset(tmp_path / "dataset")


@pytest.fixture
def model(trained):
    return trained.folder / "model"


@settings(derandomize=True, deadline=None, max_examples=15, database=None)
@given(
    exports=st.lists(
        st.dictionaries(st.integers(0, 20), st.sampled_from("abc"), min_size=1), max_size=4
    ).flatmap(lambda exports: st.permutations(list(enumerate(exports))))
)
def test_in_any_order_of_arrival_the_newest_export_wins(tmp_path_factory, exports):
    archive = Archive(tmp_path_factory.mktemp("any") / "dataset" / "archive")
    for day, texts in exports + exports[:1]:
        add(archive, [{"id": f"r{n}", "text": f"Said {text}"} for n, text in texts.items()], day)
    expected = {f"r{n}": f"Said {t}" for _, texts in sorted(exports) for n, t in texts.items()}
    stored = [row for block in archive.blocks() for row in read(block).to_pylist()]
    assert sorted((row["review_id"], row["text"]) for row in stored) == sorted(expected.items())
    assert [row["row"] for row in stored] == list(range(len(stored)))


def test_only_new_and_edited_reviews_are_scored(dataset, model):
    add(dataset.archive, ROWS[:20], day=1)
    assert refresh(dataset, model) == 20
    edited = {**ROWS[12], "text": "The wine was awful.", "date": "2026-02-03"}
    rerated = {**ROWS[13], "rating": 2.5}
    counts = add(dataset.archive, [edited, rerated, *ROWS[14:]], day=2)
    assert counts == {"new": 10, "edited": 1, "unchanged": 7}
    assert refresh(dataset, model) == 11

    opinions = read_table(dataset.current / "opinions")
    final = write_export(
        dataset.folder.parent / "all.csv", [*ROWS[:12], edited, rerated, *ROWS[14:]]
    )
    expected = absa_core.load(model).analyze(absa_core.read_reviews(final)).to_pandas()
    columns = expected.columns.drop("source")
    pd.testing.assert_frame_equal(opinions[columns], expected[columns], atol=1e-5)
    assert opinions[opinions.review_id == edited["id"]].month.tolist() == ["2026-02"]

    edition = dataset.current.resolve()
    assert (refresh(dataset, model), dataset.current.resolve()) == (0, edition)


def test_reviews_without_ids_are_not_doubled(dataset):
    rows = [{"text": "Excellent"}, {"text": "Excellent"}, {"text": "Poor"}]
    assert add(dataset.archive, rows, day=1) == {"new": 3}
    assert add(dataset.archive, [{"text": "Fine"}, *rows], day=2) == {"new": 1, "unchanged": 3}


def test_exports_of_different_shapes_make_one_table_with_right_averages(dataset, model):
    add(dataset.archive, [{**row, "month": "x"} for row in ROWS[:20]], day=1)
    refresh(dataset, model)
    add(dataset.archive, [{"id": "undated", "text": "", "branch": 7}], day=2)
    refresh(dataset, model)

    opinions, reviews, aspects = (read_table(dataset.current / name) for name in TABLES)
    for name, table in zip(TABLES, (opinions, reviews, aspects), strict=True):
        query = duckdb.sql(f"select * from '{dataset.current}/{name}/*/*.parquet'")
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


def test_a_repeat_in_a_later_export_counts_again_once_its_original_is_gone(dataset, model):
    add(dataset.archive, ROWS[:10], day=1)
    add(dataset.archive, [{**ROWS[0], "id": "copy"}], day=2)
    refresh(dataset, model)
    assert read_table(dataset.current / "reviews").duplicate_of.dropna().tolist() == [ROWS[0]["id"]]
    dataset.archive.remove([ROWS[0]["id"]])
    refresh(dataset, model)
    assert read_table(dataset.current / "reviews").duplicate_of.isna().all()


def test_a_deleted_file_of_the_tables_is_put_back(dataset, model):
    add(dataset.archive, ROWS, day=1)
    refresh(dataset, model)
    next(dataset.current.glob("reviews/*/*.parquet")).unlink()
    refresh(dataset, model)
    assert len(read_table(dataset.current / "reviews")) == len(ROWS)


class Killed(BaseException):
    pass


def test_a_stop_before_any_write_leaves_one_whole_edition_and_is_made_good(trained, dataset, model):
    def update(dataset):
        add(dataset.archive, [{**ROWS[1], "text": "Rude waiter."}, *ROWS[6:18]], day=2)
        refresh(dataset, trained.folder / "swapped")

    def copy(name):
        folder = dataset.folder.with_name(name)
        return Dataset(shutil.copytree(dataset.folder, folder, symlinks=True))

    add(dataset.archive, ROWS[:10], day=1)
    refresh(dataset, model)
    update(whole := copy("whole"))
    before, after = (read_table(it.current / "opinions") for it in (dataset, whole))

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


def test_a_file_that_is_still_growing_does_not_settle(tmp_path):
    for name in ("done.csv", "growing.csv", "next.csv.part", ".hidden.csv"):
        (tmp_path / name).write_text("text\n")
    exports = list_exports(tmp_path)
    threading.Timer(0.05, (tmp_path / "growing.csv").write_text, ["text\nmore\n"]).start()
    started = time.time()
    let_settle(exports, 1)
    assert time.time() - started > 0.5
    assert {it.name: it.unchanged() for it in exports} == {"done.csv": True, "growing.csv": False}
