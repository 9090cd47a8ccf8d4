"""Which files are read, which wait, and which are set aside."""

import os
import re
import threading
import time

import pyarrow.parquet as pq
import pytest

import absa_core
from absa_core.dataset.inbox import let_settle, list_exports
from absa_core.inference.stage import loaded
from absa_core.writers.output import write_table
from tests import synthetic

ROWS = synthetic.reviews(12, seed=5)
TEXTS = [row["text"] for row in ROWS]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_an_output_of_analyze_is_set_aside(shop, model, suffix):
    shop.add("a.csv", ROWS)
    opinions = loaded(model).analyze(absa_core.read_reviews(shop.inbox))
    write_table(opinions, shop.inbox / f"out.{suffix}")
    assert shop.read() == {}
    [aside] = shop.result.set_aside
    assert (aside["file"], "output of absa" in aside["reason"]) == (f"out.{suffix}", True)
    assert shop.held() == TEXTS


def test_the_published_tables_and_a_workspace_in_the_inbox_are_no_exports(shop, model):
    shop.add("a.csv", ROWS)
    shop.publish(model)
    for name in ("reviews", "aspects"):
        part = next(shop.current.glob(f"{name}/*/*.parquet"))
        (shop.inbox / f"{name}.parquet").write_bytes(part.read_bytes())
    assert shop.read() == {}
    assert len(shop.result.set_aside) == 2
    assert {it.name for it in list_exports(shop.folder)} == {
        f"inbox/{it.name}" for it in shop.inbox.iterdir()
    }


@pytest.mark.parametrize(
    ("content", "key"),
    [
        ("a,b\n1,2\n3,4\n", "reading.text_column"),
        ("date,text\n01/02/2025,The soup was cold.\n", "reading.date_order"),
        ("date,text\n3 months ago,The soup was cold.\n", "reading.as_of"),
        ("id,text\n1,Fine.\n2,Too,many,cells\n3,Far,too,many\n", "reading.skip_damaged: true"),
    ],
)
def test_a_message_names_the_project_files_key_and_no_flag(shop, content, key):
    (shop.inbox / "a.csv").write_text(content)
    shop.read()
    assert key in " ".join(shop.warnings)
    assert not re.search(r" --\w", " ".join(shop.warnings))


def test_a_restored_inbox_does_not_undo_edits(shop):
    shop.add("a.csv", ROWS)
    shop.add("b.csv", [{**ROWS[0], "text": "Edited."}, ROWS[1]])
    os.utime(shop.inbox / "a.csv")
    assert (shop.read(), shop.held()[0]) == ({}, "Edited.")
    assert shop.read(date_order="dmy") == {"unchanged": 12, "outdated": 2}
    assert shop.held()[0] == "Edited."


def test_a_file_that_is_exported_whole_each_night_is_kept_twice_at_most(shop):
    for night in range(5, 11):
        shop.add("all.csv", ROWS[:night])
    kept = sum(pq.read_metadata(it).num_rows for it in shop.dataset.folder.glob("exports/*/*"))
    assert kept == 9 + 10


def test_a_file_that_is_still_growing_does_not_settle(tmp_path):
    for name in ("done.csv", "growing.csv", "next.csv.part", ".hidden.csv"):
        (tmp_path / name).write_text("text\n")
    exports = list_exports(tmp_path)
    threading.Timer(0.05, (tmp_path / "growing.csv").write_text, ["text\nmore\n"]).start()
    started = time.time()
    let_settle(exports, 1)
    assert time.time() - started > 0.5
    assert {it.name: it.unchanged() for it in exports} == {"done.csv": True, "growing.csv": False}
