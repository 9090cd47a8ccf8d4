import json
from datetime import date, datetime

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from absa_core import InputError, limits, read_reviews
from absa_core.readers.reviews.api import ReadOptions, as_reviews, ingest

RECORDS = [
    {"id": 12345678901234567890, "review": {"text": "Good soup", "stars": 5}, "tags": ["a", 1]},
    {"id": "007", "review": {"text": "Cold tea", "stars": None}, "late": True},
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.jsonl", "\r\n\r\n".join(map(json.dumps, RECORDS))),
        ("r.json", "\n".join(map(json.dumps, RECORDS))),
        ("r.json", "\ufeff" + json.dumps(RECORDS, indent=2)),
        ("r.json", json.dumps({"links": [{"to": "x"}], "data": {"reviews": RECORDS}}, indent=1)),
        ("r.jsonl", "\n".join(json.dumps(record, indent=2) for record in RECORDS)),
        ("export", json.dumps(RECORDS)),
    ],
)
def test_json_in_its_usual_shapes(saved, name, content):
    table = read_reviews(saved(content, name)).to_pydict()
    assert table["text"] == ["Good soup", "Cold tea"]
    assert table["review_id"] == ["12345678901234567890", "007"]
    assert table["rating"] == [5, None]
    assert (table["tags"], table["late"]) == (['["a", 1]', None], [None, "true"])


@pytest.mark.parametrize(
    "content",
    ['["Good", "Bad"]', '{"text": {"0": "Good", "1": "Bad"}}', '{"reviews": ["Good", "Bad"]}'],
)
def test_json_of_bare_texts(saved, content):
    assert read_reviews(saved(content, "r.json"))["text"].to_pylist() == ["Good", "Bad"]


def test_a_dotted_name_goes_into_lists(saved):
    path = saved('{"posts": [{"said": "Good soup"}, {"said": "Thanks"}]}\n', "r.jsonl")
    assert read_reviews(path, text_column="posts.0.said")["text"].to_pylist() == ["Good soup"]


def test_a_broken_json_line_costs_only_itself(saved):
    path = saved(
        '{"text": "Cut \\ud83d"}\n{"text": "Go\n{"text": null}\n{"text": 4.5}\n{}', "r.jsonl"
    )
    with pytest.warns(match=r"1 of 5 rows are damaged.*not JSON.*line 2"):
        assert read_reviews(path)["text"].to_pylist() == ["Cut \ufffd", None, None, "4.5", None]


def test_a_json_array_streams_and_is_refused_when_cut_off(saved):
    content = json.dumps([{"text": f"Review {n} " + "x" * 500} for n in range(5000)], indent=1)
    assert read_reviews(saved(content, "r.json"))["text"][4999].as_py().startswith("Review 4999 ")
    with pytest.raises(InputError, match="not valid JSON at line 15,000"):
        read_reviews(saved(content[:-50], "r.json"))


def test_a_json_array_may_be_as_python_and_people_write_it(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROW_BYTES", 50)
    content = "[" + '{"text": "Good\tsoup", "stars": NaN},\n' * 20 + " " * 200 + "12345]"
    texts = read_reviews(saved(content, "r.json"))["text"].to_pylist()
    assert texts == ["Good\tsoup"] * 20 + ["12345"]
    with pytest.raises(InputError, match="line 21: the file is cut off"):
        read_reviews(saved(content[:-1], "r.json"))


def test_plain_text_has_a_review_on_each_line(saved):
    path = saved('Good, "really"\r\n\r\nBad\u2028still bad\tvery\n', "r.txt")
    assert read_reviews(path)["text"].to_pylist() == ['Good, "really"', "Bad\u2028still bad\tvery"]


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["These are the reviews of March."])
    for title, text in (("March", "Good_x000D_\nsoup"), ("April", "Cold tea")):
        sheet = book.create_sheet(title)
        sheet.append(["Review export"])
        sheet.append([])
        sheet.append([None, "ID", "Date", "Score", "Comment"])
        sheet.append([None, 7, datetime(2024, 3, 5, 14, 30), 0.8, text])
        sheet.append([None, 123456789012, date(2024, 4, 1), 1, 4.5])
        sheet["B4"].number_format, sheet["C5"].number_format = "000", "mmm-yy"
        sheet["D4"].number_format = sheet["D5"].number_format = "0%"
    book.save(tmp_path / "r.xlsx")
    return tmp_path / "r.xlsx"


def test_a_workbook_reads_as_excel_shows_it(workbook):
    with pytest.warns(match="only the sheet 'March'.*--sheet.*'April'"):
        table = read_reviews(workbook).to_pydict()
    assert table["text"] == ["Good\r\nsoup", "4.5"]
    assert table["review_id"] == ["007", "123456789012"]
    assert table["date"] == [datetime(2024, 3, 5, 14, 30), datetime(2024, 4, 1)]
    assert table["date_precision"] == ["day", "month"]
    assert table["rating"] == [80, 100]


def test_a_sheet_is_chosen_by_name_or_number(workbook):
    for sheet in ("april", 3):
        assert read_reviews(workbook, sheet=sheet)["text"][0].as_py() == "Cold tea"
    with pytest.raises(InputError, match=r"no sheet 'May'.*'March', 'April'"):
        read_reviews(workbook, sheet="May")


def test_parquet_keeps_the_types_of_other_columns(tmp_path):
    columns = {
        "review": [{"text": "Good soup"}, {"text": None}],
        "created": pa.array([datetime(2024, 3, 5, 23), None], pa.timestamp("ns", "Asia/Tokyo")),
        "rating": pa.array([4.1, None], pa.float32()),
        "branch": pa.array(["Leeds", "Leeds"]).dictionary_encode(),
        "votes": [3, None],
        "tags": [["a"], []],
    }
    pq.write_table(pa.table(columns), tmp_path / "r.parquet")
    first, second = read_reviews(tmp_path / "r.parquet").to_pylist()
    assert (first["text"], first["date"], first["rating"]) == (
        "Good soup",
        datetime(2024, 3, 5, 23),
        4.1,
    )
    assert (first["branch"], first["votes"], first["tags"]) == ("Leeds", 3, ["a"])
    assert second["text"] is second["date"] is second["rating"] is None


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("r.csv", b"", "no reviews in"),
        ("r.csv", b"id,text\n", "only a header"),
        ("r.xls", b"\xd0\xcf\x11\xe0" + bytes(100), "old or password-protected Excel"),
        ("r.csv", b"%PDF-1.7", "a PDF"),
        ("r.xlsx", b"PK\x03\x04cut", "not a readable Excel workbook"),
        ("r.parquet", b"PAR1cut", "not a readable Parquet file"),
        ("r.csv", bytes(1000), "--encoding"),
    ],
)
def test_what_is_not_reviews_is_refused_by_name(saved, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_reviews(saved(content, name))


def test_folders_patterns_and_lists_of_files(saved, tmp_path):
    first = saved("Review,Branch\nGood soup,Leeds\n", "in [1]/a.csv")
    second = saved('{"text": "Cold tea", "branch": "York", "votes": 2}\n', "in [1]/b.jsonl")
    saved("lock", "in [1]/~$a.xlsx")
    saved("picture", "in [1]/logo.png")
    for paths in (first.parent, [first, second, first], str(tmp_path / "*" / "[ab].*")):
        table = read_reviews(paths).to_pydict()
        assert (table["row"], table["source"]) == ([0, 1], ["a.csv", "b.jsonl"])
        assert (table["Branch"], table["votes"]) == (["Leeds", "York"], [None, "2"])
    with pytest.raises(InputError, match=r"no file .*missing\.csv"):
        read_reviews(tmp_path / "missing.csv")


def test_ingest_writes_what_read_reviews_returns_and_reads_it_back(saved, tmp_path):
    path = saved("text,date,status\nGood soup,Sept 2023,new\n,,old\nToo,many,fields,here\n")
    summary = ingest([path], ReadOptions(), tmp_path / "out.parquet")
    assert (summary.rows, summary.with_text, summary.empty, summary.damaged) == (3, 1, 1, 1)
    assert summary.rejects == str(tmp_path / "out.rejects.csv")
    with pytest.warns(match="damaged"):
        table = read_reviews(path)
    assert pq.read_table(tmp_path / "out.parquet").equals(table)
    again = read_reviews(tmp_path / "out.parquet")
    assert again.drop_columns("source").equals(table.drop_columns("source"))


def test_a_refused_ingest_leaves_nothing(saved, tmp_path):
    with pytest.raises(InputError):
        ingest([saved("a,b\n1,2\n")], ReadOptions(), tmp_path / "out" / "r.parquet")
    assert not list((tmp_path / "out").iterdir())


CELLS = ["The pasta was excellent.", None, "", 4.5, float("nan"), pd.NA, "Cut \ud83d"]


@pytest.mark.parametrize(
    "given",
    [
        CELLS,
        iter(CELLS),
        np.array(CELLS, object),
        pd.Series(CELLS, dtype=object),
        pd.DataFrame({"Review": pd.Series(CELLS, dtype=object), 0: range(7)}),
        [{"text": cell} for cell in CELLS],
        {"text": CELLS},
    ],
)
def test_reviews_in_memory_keep_every_row_and_null_is_never_a_word(given):
    assert as_reviews(given)["text"].to_pylist() == [
        CELLS[0],
        None,
        "",
        "4.5",
        None,
        None,
        "Cut \ufffd",
    ]


def test_a_reviews_table_survives_filtering_and_pandas(saved):
    table = read_reviews(saved("text,date,status\nGood,2024,new\nBad,Sept 2023,old\n")).slice(1)
    assert as_reviews(table) is table
    assert as_reviews(table.to_pandas()).equals(table)


def test_a_dataframe_takes_the_same_options_as_a_file():
    frame = pd.DataFrame({"a": ["Good"], "b": ["Bad"]}, index=pd.Index(["x1"], name="id"))
    assert read_reviews(frame, text_column="b").select(["review_id", "text", "a"]).to_pylist() == [
        {"review_id": "x1", "text": "Bad", "a": "Good"}
    ]


def test_no_reviews_make_an_empty_table_and_one_string_is_refused():
    assert len(as_reviews([])) == 0
    with pytest.raises(InputError, match="list of texts"):
        as_reviews("The soup was good.")
