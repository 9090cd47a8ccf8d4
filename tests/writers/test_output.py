import csv
import json
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from absa_core import InputError, limits
from absa_core.inference.table import opinions_table
from absa_core.readers.opinion_files import read_opinions
from absa_core.readers.reviews.api import as_reviews, read_reviews
from absa_core.storage.schemas import FINDINGS, OPINIONS, read_provenance
from absa_core.writers.output import OUTPUT_SUFFIXES, check_output, write_opinions
from absa_core.writers.redact import mask

FOUND = pa.schema([("index", pa.int64()), *FINDINGS])
FORMULAS = [
    "=1+1",
    "+A1",
    "- the soup",
    "@SUM(A1)",
    "\t=1",
    "{=1}",
    "<r>&</r>",
    "http://example.com",
]


def opinions(texts, **columns):
    """One opinion for each text, whose target is its first four characters."""
    found = [
        {
            "index": at,
            "status": "ok",
            "sentence": text,
            "sentence_start": 0,
            "sentence_end": len(text),
        }
        | {"aspect": "food", "aspect_score": 0.9, "sentiment": "positive", "sentiment_score": 0.75}
        | {"target": text[:4], "target_start": 0, "target_end": len(text[:4])}
        for at, text in enumerate(texts)
    ]
    reviews = as_reviews({"text": texts, **columns})
    return opinions_table(reviews, pa.Table.from_pylist(found, FOUND), "v1")


def test_every_opinion_carries_its_reviews_columns(tmp_path):
    (tmp_path / "r.csv").write_text("id,text,stars,aspect\na,Good. Bad.,5,x\nb,1,2,3,4\nc,,1,z\n")
    with pytest.warns(match="damaged"):
        reviews = read_reviews(tmp_path / "r.csv")
    rows = [(0, "ok"), (0, "no_aspect"), (1, "empty"), (2, "empty")]
    found = pa.Table.from_pylist([{"index": at, "status": status} for at, status in rows], FOUND)
    table = opinions_table(reviews, found, "v1")
    assert list(table.schema) == [*OPINIONS, pa.field("input_aspect", pa.string())]
    assert table["status"].to_pylist() == ["ok", "no_aspect", "damaged", "empty"]
    assert table["row"].to_pylist() == [0, 0, 1, 2]
    assert table["rating"].to_pylist() == [5, 5, None, 1]
    assert table["input_aspect"].to_pylist() == ["x", "x", None, "z"]


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_what_is_written_reads_back_the_same(tmp_path, suffix):
    texts = [*FORMULAS, 'Crème, "brûlée" 🍕\r\nnext\u2028line\x07']
    count = len(texts)
    table = opinions(
        texts, id=[f"00{n}" for n in range(count)], date=["2024-03-15 10:30"] * count, note=texts
    )
    path = tmp_path / f"opinions{suffix}"
    assert write_opinions([table[:2], table[2:2], table[2:]], path) == count
    assert read_opinions(path).to_pylist() == table.to_pylist()


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_columns_of_any_type_and_no_rows_can_be_written(tmp_path, suffix):
    table = opinions(
        ["Good"],
        tags=[["a"]],
        votes=[2**62],
        share=[float("inf")],
        blob=[b"\xff"],
        seen=[datetime(1800, 1, 1)],
    )
    write_opinions([table], tmp_path / f"a{suffix}", redact=True)
    assert str(read_opinions(tmp_path / f"a{suffix}")["votes"][0].as_py()) == str(2**62)
    assert write_opinions([], tmp_path / f"b{suffix}") == 0


def test_parquet_says_where_it_came_from(tmp_path):
    write_opinions([opinions(["Good"])], tmp_path / "o.parquet", provenance={"inputs": ["r.csv"]})
    provenance = read_provenance(pq.read_schema(tmp_path / "o.parquet"))
    assert provenance == {"schema_version": 2, "model_version": "v1", "inputs": ["r.csv"]}


def test_csv_has_a_mark_for_excel_and_no_formula(tmp_path):
    write_opinions([opinions(FORMULAS[:5], **{"=x": ["-5"] * 5})], tmp_path / "o.csv")
    assert (tmp_path / "o.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "o.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["sentence"] for row in rows] == [f"'{text}" for text in FORMULAS[:5]]
    assert (rows[0]["'=x"], rows[0]["aspect_score"]) == ("-5", "0.9")


def test_a_workbook_holds_text_as_text(tmp_path):
    write_opinions([opinions(FORMULAS)], tmp_path / "o.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "o.xlsx").active["F"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]


def test_json_lines_are_strict_json_and_one_to_a_line(tmp_path):
    write_opinions([opinions(["a\u2028b"], share=[float("inf")])], tmp_path / "o.jsonl")
    [line] = (tmp_path / "o.jsonl").read_text(encoding="utf-8").splitlines()
    row = json.loads(line)
    assert (row["sentence"], row["aspect_score"], row["share"]) == ("a\u2028b", 0.9, None)


def test_excels_limits_are_named(tmp_path):
    with pytest.warns(match="1 cells were cut"):
        write_opinions([opinions(["x" * 40_000])], tmp_path / "long.xlsx")
    many = opinions(["x"]).take(pa.repeat(0, limits.MAX_EXCEL_ROWS))
    with pytest.raises(InputError, match=r"1,048,576 rows.*\.csv or \.parquet"):
        write_opinions([many], tmp_path / "many.xlsx")
    assert [path.name for path in tmp_path.iterdir()] == ["long.xlsx"]


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_a_failure_midway_keeps_the_old_file(tmp_path, suffix):
    def batches():
        yield opinions(["Good"])
        raise KeyboardInterrupt

    path = tmp_path / f"o{suffix}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_opinions(batches(), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_an_output_must_have_a_format_and_not_be_an_input(tmp_path):
    with pytest.raises(InputError, match=r"End it in \.parquet"):
        check_output("opinions.xls")
    with pytest.raises(InputError, match="one of the inputs"):
        check_output(tmp_path / "r.csv", [tmp_path / "x" / ".." / "r.csv"])


@pytest.mark.parametrize(
    "contact",
    [
        "a.guest+x@mail.example.com",
        "zoë@example.org",
        "+44 (0)20 7946 0958",
        "(202) 555-0143",
        "202.555.0143",
        "555-0143",
        "07700900123",
        "+1-202-555-0143",
        "01 99 00 12 34",
    ],
)
def test_contacts_are_masked_to_their_length(contact):
    assert mask(f"Ask {contact}.") == f"Ask {'*' * len(contact)}."
    assert mask(f"Ask.{contact}").endswith("*" * len(contact))


@pytest.mark.parametrize(
    "text",
    [
        "It cost $14.50 on 2024-03-15 10:30.",
        "From 2019-2023, 5/5 @ 12.30-14.00",
        "€1 000 000 on 15/03/2024",
    ],
)
def test_prices_dates_and_scores_are_not_masked(text):
    assert mask(text) == text


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from("0123456789@.-() +a")))
def test_masking_only_ever_replaces_characters(text):
    assert all(new in (old, "*") for old, new in zip(text, mask(text), strict=True))


def test_redaction_reaches_targets_ids_and_other_columns(tmp_path):
    table = opinions(
        ["anna@example.com was kind", "Good soup"],
        id=["anna@example.com", "2025550143"],
        note=["Ring 202-555-0143", None],
        phone=[2025550143, None],
    )
    write_opinions([table], tmp_path / "o.parquet", redact=True)
    first, second = read_opinions(tmp_path / "o.parquet").to_pylist()
    assert (first["sentence"], first["target"]) == ("*" * 16 + " was kind", "****")
    assert (first["note"], first["phone"]) == ("Ring " + "*" * 12, "*" * 10)
    assert "anna" not in first["review_id"]
    assert (second["target"], second["review_id"]) == ("Good", "2025550143")


def test_nan_inside_a_list_is_null_in_json(tmp_path):
    table = opinions(["Good soup"], scores=pa.array([[1.5, float("nan"), float("inf")]]))
    for name in ("o.jsonl", "o.csv"):
        write_opinions([table], tmp_path / name)
        assert "[1.5, null, null]" in (tmp_path / name).read_text(encoding="utf-8")


def test_excel_counts_an_emoji_twice(tmp_path):
    with pytest.warns(match="1 cells were cut"):
        write_opinions([opinions(["Good soup"], note=["🍕" * 20_000])], tmp_path / "o.xlsx")
    assert read_opinions(tmp_path / "o.xlsx")["note"].to_pylist() == ["🍕" * 16_383]


def test_an_opinions_words_are_masked_as_their_sentence_is(tmp_path):
    (row,) = opinions(["Mail rude@example.com"]).to_pylist()
    row |= {"opinion": "rude", "opinion_start": 5, "opinion_end": 9}
    write_opinions([pa.Table.from_pylist([row], OPINIONS)], tmp_path / "o.parquet", redact=True)
    assert pq.read_table(tmp_path / "o.parquet")["opinion"].to_pylist() == ["****"]
