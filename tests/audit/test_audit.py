import csv
import json
import random
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest

from absa_core.audit.corrections import Corrections
from absa_core.audit.drawing import draw_audit
from absa_core.audit.sheet import read_sheet
from absa_core.errors import InputError
from absa_core.readers.labels.audit_sheet import COLUMNS, checked_sentences, sentence_key
from absa_core.readers.labels.labelled import read_labelled
from absa_core.records import Label
from absa_pipeline.flows.cli import main
from tests.opinion_tables import aside, opinion, random_reviews, table_of


@pytest.fixture(scope="module")
def table():
    return table_of(random_reviews(400))


def texts(sheet, part):
    return set(sheet.loc[sheet["part"] == part, "text"])


def test_the_parts_of_no_two_sheets_mix(table):
    sheets = [draw_audit(table, measure=100, teach=100, seed=seed) for seed in range(4)]
    measured, taught = ([texts(it, part) for it in sheets] for part in ("measure", "teach"))
    assert {len(part) for part in measured + taught} == {100}
    assert measured[0] != measured[1]
    assert set.union(*measured).isdisjoint(set.union(*taught))
    assert sheets[0].equals(draw_audit(table, measure=100, teach=100, seed=0))


def test_only_the_teaching_part_leans_to_doubt(table):
    sheet = draw_audit(table, measure=200, teach=20, seed=0)
    sureness = table.to_pandas().groupby("sentence")["aspect_score"].min()
    assert sureness[list(texts(sheet, "measure"))].mean() == pytest.approx(
        sureness.mean(), abs=0.03
    )
    assert sureness[list(texts(sheet, "teach"))].mean() < sureness.mean() - 0.1
    assert sheet.query("part == 'teach'")["model_aspect"].nunique() == 5


def test_teaching_sentences_cover_the_common_doubts_and_skip_the_freaks():
    kinds = ["soup arrived lukewarm", "portions seemed tiny", "bread tasted stale"]
    freaks = [random.Random(n).randbytes(9).hex(" ", 3) for n in range(8)]
    doubts = [(it, 0.4) for it in freaks]
    doubts += [(f"{it} {n}", 0.5 + at / 50) for at, it in enumerate(kinds) for n in range(60)]
    doubts += [(f"pizza looked wonderful {n}", 0.99) for n in range(420)]
    table = table_of([[opinion("food", "negative", it, aspect_score=p)] for it, p in doubts])
    drawn = texts(draw_audit(table, measure=0, teach=3, seed=0), "teach")
    assert {" ".join(text.split()[:3]) for text in drawn} == set(kinds)


def test_a_small_table_gives_what_it_has_with_every_opinion():
    both = [opinion("food", "positive"), opinion("service", "negative")]
    table = table_of([both, both, [aside("We went there.")], [{"status": "empty"}]])
    with pytest.warns(UserWarning, match="Only 1 of the 10"):
        sheet = draw_audit(table, measure=5, teach=5, seed=0, checked={"We went there."})
    assert sheet["model_aspect"].tolist() == ["food", "service"]


def verdicts(*rows):
    shown = dict.fromkeys(COLUMNS) | {
        "part": "teach",
        "text": "Cold soup.",
        "model_aspect": "food",
        "model_sentiment": "positive",
    }
    return checked_sentences(enumerate([shown | row for row in rows], 2), Path("audit.csv"))


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ([{"correct": " Yes "}], [("food", "positive")]),
        ([{"correct": True}], [("food", "positive")]),
        ([{"sentiment": "Negative"}], [("food", "negative")]),
        ([{"correct": "no", "aspect": "drinks"}], [("drinks", "positive")]),
        ([{"aspect": "no aspect"}], []),
        ([{"correct": "y", "model_aspect": "no aspect", "model_sentiment": None}], []),
        (
            [{"correct": "y"}, {"part": None, "aspect": "price", "sentiment": "neutral"}],
            [("food", "positive"), ("price", "neutral")],
        ),
    ],
)
def test_a_row_is_confirmed_or_corrected(rows, labels):
    (sentence,) = verdicts(*rows)
    assert sentence.labels == tuple(Label(*label) for label in labels)


def test_an_untouched_row_is_not_agreement():
    with pytest.warns(UserWarning, match="1 of the 2 sentences"):
        found = verdicts(
            {"correct": "y"}, {"model_aspect": "price"}, {"text": "Hi", "correct": "y"}
        )
    assert [sentence.text for sentence in found] == ["Hi"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"correct": "maybe"}], "line 2.*'maybe'"),
        ([{"correct": "no"}], "does not say what is right"),
        ([{"correct": "yes", "sentiment": "negative"}], "marked correct but"),
        ([{"sentiment": "meh"}], "'meh'"),
        ([{"model_aspect": "no aspect", "sentiment": "negative"}], "no aspect"),
        ([{"text": None, "aspect": "food"}], "no text"),
        ([{"part": "test"}], "`measure` or `teach`"),
        ([{"part": "teach"}, {"part": "measure"}], "line 3"),
    ],
)
def test_an_unclear_row_is_refused_by_line(rows, message):
    with pytest.raises(InputError, match=message):
        verdicts(*rows)


def fill_in(path):
    """Call every opinion negative, as a spreadsheet program would save it."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        for row in book.worksheets[0].iter_rows(min_row=2):
            assert row[1].data_type == "s"
            row[COLUMNS.index("sentiment")].value = "negative"
        book.save(path)
    else:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [row | {"sentiment": "negative"} for row in csv.DictReader(file)]
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, COLUMNS, delimiter=";")
            writer.writeheader()
            writer.writerows(rows)


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_a_filled_in_sheet_measures_teaches_and_corrects(suffix, tmp_path, capsys):
    starts = ["=", "- ", "“Oh” ", "So\n"]
    table = table_of(
        [[opinion("food", "positive", starts[n % 4], "soup", f" {n} was cold.")] for n in range(80)]
    )
    opinions, sheet = tmp_path / "opinions.parquet", tmp_path / f"audit{suffix}"
    pq.write_table(table, opinions)
    audit = ["audit", "--workspace", str(tmp_path), "--name", "cafe"]
    draw = [*audit, str(opinions), "--measure", "12", "--teach", "8", "--out"]
    assert main([*draw, str(sheet)]) == 0
    with pytest.raises(InputError, match="No sentence"):
        read_labelled(sheet, part="measure")
    assert main([*audit, "--keep", str(sheet)]) == 2
    fill_in(sheet)
    assert main([*draw, str(sheet)]) == 2

    capsys.readouterr()
    assert main([*audit, "--keep", str(sheet), "--json"]) == 0
    corrections = Corrections(Path(json.loads(capsys.readouterr().out)["kept_in"]))
    for part, count in (("measure", 12), ("teach", 8)):
        labelled = read_labelled(sheet, part=part)
        assert len(labelled.texts) == count
        assert read_labelled(corrections.path(part)) == labelled
    corrected = corrections.apply(table, ["food"])
    assert corrected["sentiment"].to_pylist().count("negative") == 20

    assert main([*draw, str(tmp_path / "next.xlsx")]) == 0
    drawn = openpyxl.load_workbook(tmp_path / "next.xlsx").worksheets[0]["B"]
    assert corrections.read().keys().isdisjoint(sentence_key(cell.value) for cell in drawn)


def test_keeping_warns_of_an_aspect_that_may_be_a_slip(tmp_path):
    sheet = tmp_path / "audit.csv"
    sheet.write_text(f"{','.join(COLUMNS)}\nteach,Rude waiter.,food,negative,,servce,,r1\n")
    with pytest.warns(UserWarning, match="'servce'"):
        assert len(read_sheet(sheet)) == 1
