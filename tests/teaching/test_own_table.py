import pandas as pd
import pyarrow.parquet as pq
import pytest

from absa_core.errors import InputError
from absa_core.teaching.own_table import read_label_table
from absa_core.teaching.table import label_table, opinion_row

ASPECTS = ["Food", "service"]
SOUP = "The crème soup wasn’t hot."
ROWS = [
    {"sentence": SOUP, "aspect": "food", "sentiment": "Negative"}
    | {"target": "soup", "opinion": "wasn’t hot"},
    {"sentence": "Quick.", "aspect": "service", "confidence": 0.5}
    | {"positive": 0.75, "neutral": 0.25},
    {"sentence": "Love it.", "sentiment": "positive", "opinion_start": 0, "opinion_end": 4},
    {"sentence": "We came at noon."},
]
TABLE = label_table(
    [
        opinion_row(SOUP, "Food", "negative", (10, 14), (15, 25)),
        opinion_row("Quick.", "service", None, confidence=0.5)
        | {"positive": 0.75, "negative": 0, "neutral": 0.25},
        opinion_row("Love it.", "", "positive", None, (0, 4)),
        opinion_row("We came at noon.", "", None, confidence=0),
    ]
)
WRITERS = {
    "labels.csv": lambda frame, path: frame.to_csv(path, index=False),
    "german.csv": lambda frame, path: frame.to_csv(path, sep=";", decimal=",", encoding="utf-16"),
    "labels.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "labels.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "labels.parquet": lambda frame, path: frame.to_parquet(path),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_table(tmp_path, name):
    WRITERS[name](pd.DataFrame(ROWS), tmp_path / name)
    assert read_label_table(tmp_path / name, ASPECTS) == TABLE


def test_the_teachers_own_table_is_read_unchanged(tmp_path):
    pq.write_table(TABLE, tmp_path / "labels.parquet")
    assert read_label_table(tmp_path / "labels.parquet", ASPECTS) == TABLE


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"aspect": "fod"}, "Write one of Food, service"),
        ({"sentence": " "}, "the sentence is empty"),
        ({"sentiment": "bad"}, "the sentiment is 'bad'"),
        ({"confidence": 90}, "from 0 to 1"),
        ({"confidence": "high"}, "Write a number"),
        ({"positive": 0.5, "negative": 0.2}, "add up to 0.7"),
        ({"target": "sou"}, "'sou' is not in the sentence"),
        ({"target_start": 11, "target_end": 15}, "do not mark 'soup'"),
        ({"target": "", "target_start": 10, "target_end": 99}, "do not mark words"),
        ({"target_start": 10}, "do not mark"),
    ],
)
def test_a_wrong_row_is_refused_with_its_line(tmp_path, cells, message):
    pd.DataFrame([ROWS[0], ROWS[0] | cells]).to_csv(path := tmp_path / "a.csv", index=False)
    with pytest.raises(InputError, match=f"line 3: .*{message}"):
        read_label_table(path, ASPECTS)


@pytest.mark.parametrize(
    ("content", "message"),
    [("text,label\nGood.,1\n", "needs the columns"), ("sentence,aspect\nHi.,\n", "no opinion")],
)
def test_another_kind_of_file_is_refused(tmp_path, content, message):
    (path := tmp_path / "a.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        read_label_table(path, ASPECTS)
