import io

import pyarrow as pa
import pytest
from rich.console import Console

from absa_core.inference.examples import clearest
from absa_pipeline.flows.cli import terminal
from absa_pipeline.tasks import watching
from absa_pipeline.tasks.pace import Pace
from tests.commands import eventually


def pace_after(reports, now, *amount):
    """`reports` gives the share that was done at each second."""
    pace = Pace("encode", iter([0, *reports, now]).__next__)
    if amount:
        pace.expect(*amount)
    for share in reports.values():
        pace(share)
    return str(pace)


@pytest.mark.parametrize(
    ("reports", "now", "said"),
    [
        ({}, 40, "40 s so far"),
        ({10: 0.25}, 10, "25%, 150% a minute, about 30 s left"),
        ({100: 0.1, 110: 0.2}, 115, "20%, 60% a minute, about 75 s left"),
        ({100: 0, 700: 0.1, 1300: 0.2}, 1300, "20%, 1.0% a minute, about 80 min left"),
        ({10: 0.5}, 7200, "50%, 2.0 h so far"),
        ({0: 0.5}, 0, "0 s so far"),
        ({10: 0.5, 20: 1.2}, 300, "5 min so far"),
    ],
)
def test_the_time_left_leaves_out_loading_and_is_not_given_once_it_has_passed(reports, now, said):
    assert pace_after(reports, now) == said


def test_a_rate_is_in_the_units_of_the_work():
    said = pace_after({10: 0.5}, 10, 50_000, "reviews")
    assert said == "50%, 2,500 reviews a second, about 10 s left"


@pytest.mark.parametrize(
    ("is_terminal", "alive"), [(False, "started encode\nrunning encode: "), (True, " s so far")]
)
def test_work_that_never_reports_is_seen_to_be_alive(monkeypatch, is_terminal, alive):
    screen = io.StringIO()
    console = Console(file=screen, force_terminal=is_terminal, _environ={"TERM": "xterm"})
    monkeypatch.setattr(terminal, "stderr", console)
    monkeypatch.setattr(watching, "SECONDS_BETWEEN_LINES", 0.01)
    with watching.watched_by(terminal.TerminalWatcher()), watching.following("encode") as pace:
        eventually(lambda: alive in screen.getvalue())
        pace(0.01)
        eventually(lambda: "% a minute, about" in screen.getvalue())


def test_examples_are_sure_readable_and_about_different_things():
    said = [
        ("food", "positive", "Yum.", None, 1.0),
        ("food", "positive", "The soup was what we came back for.", "soup", 0.7),
        ("food", "positive", "The pizza was the best in town.", "pizza", 0.9),
        ("food", "positive", "Pizza like this is hard to find.", "Pizza", 0.8),
        ("food", "neutral", "The bread was what one expects.", "bread", 1.0),
        ("food", "negative", "Cold.", None, 0.5),
        (None, None, "We came on a Tuesday.", None, None),
    ]
    names = ("aspect", "sentiment", "sentence", "target", "aspect_score")
    rest = {"sentiment_score": 1.0, "opinion": None}
    table = pa.Table.from_pylist([dict(zip(names, it, strict=True)) | rest for it in said])
    found = clearest(table, ["food", "price"])
    assert [it["sentence"] for it in found["food"]] == [said[2][2], said[1][2], "Cold."]
    assert found["price"] == []
