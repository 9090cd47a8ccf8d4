"""Small model-written exports in the shapes that survey tools, shops and maps give."""

import io
import json
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from absa_core import InputError, read_reviews
from absa_core.inference.table import opinions_table
from absa_core.readers.labels.labelled import read_labelled
from absa_core.readers.reviews.api import as_reviews
from absa_core.records import Label
from absa_core.storage.schemas import OPINIONS
from absa_pipeline.flows.cli import main
from absa_pipeline.flows.forms import Reading

CASES = Path(__file__).with_name("cases")
RIGHT = json.loads((CASES / "files.json").read_text(encoding="utf-8"))
QUESTIONS = ["What did you enjoy most?", "What could we improve?", "Anything else to tell us?"]
OPTIONS = {
    "liked_disliked.csv": {"text_column": ["Positive_Review", "Negative_Review"]},
    "three_questions.csv": {"text_column": QUESTIONS},
    "utf8_cut_character.csv": {"encoding": "utf-8"},
}

pytestmark = pytest.mark.filterwarnings("ignore:.*(going by its content|are damaged)")


@pytest.mark.parametrize("name", RIGHT)
def test_each_export_has_its_right_reading(name):
    right, table = RIGHT[name], read_reviews(CASES / name, **OPTIONS.get(name, {})).to_pydict()
    texts = table["text"]
    assert len(texts) == right["reviews"]
    for text, first in zip(texts, right.get("first_words", []), strict=False):
        assert text.startswith(first) if first else text is None
    for text, parts in zip(texts, right.get("texts_contain", []), strict=False):
        assert [
            part[: len(it)] for part, it in zip(text.split("\n\n"), parts, strict=True)
        ] == parts
    found = {
        "dates": [day and str(day.date()) for day in table["date"]],
        "ratings": table["rating"],
        "ids": table["review_id"],
    }
    assert found == found | {key: right[key] for key in found if key in right}
    assert right.get("column_kept", "text") in table


@pytest.mark.parametrize("asked", ["Q2", "Tell us about the food and the service."])
@pytest.mark.parametrize("import_ids", [True, False])
def test_a_qualtrics_column_answers_to_its_code_and_its_question(saved, asked, import_ids):
    lines = (CASES / "qualtrics.csv").read_text().splitlines(keepends=True)
    export = "".join(line for line in lines if import_ids or "ImportId" not in line)
    table = read_reviews(saved(export * 2), text_column=asked)
    assert table["review_id"].to_pylist() == RIGHT["qualtrics.csv"]["ids"] * 2
    assert table["rating"].to_pylist()[:3] == [5, 2, 5]


def test_a_surveymonkey_question_spans_its_choices(saved):
    path = saved(
        "Respondent ID,Collector ID,How were these?,,Comments\n"
        ",,Food,Staff,Open-Ended Response\n77,1,Good,Poor,The soup was cold.\n"
    )
    for asked in (None, "Open-Ended Response"):
        (row,) = read_reviews(path, text_column=asked).to_pylist()
        assert (row["How were these? - Food"], row["How were these? - Staff"]) == ("Good", "Poor")
        assert (row["review_id"], row["text"]) == ("77", "The soup was cold.")


def fields(reviews):
    """Each paragraph as a sentence, with the field that the opinions table gives it."""
    found = [
        {"index": at, "status": "ok", "sentence": it, "sentence_start": text and text.index(it)}
        for at, text in enumerate(reviews["text"].to_pylist())
        for it in (text.split("\n\n") if text else [None])
    ]
    table = opinions_table(reviews, pa.Table.from_pylist(found), "v1")
    assert set(table.column_names) - {"title"} == set(OPINIONS.names)
    return list(zip(table["sentence"].to_pylist(), table["field"].to_pylist(), strict=True))


def test_each_sentence_names_its_column(saved, tmp_path):
    path = saved(
        'title,liked,"the ""rest""",cons\nWow 🍕,Café,,"Slow\n\nCold"\n, ,Loud,No cons.\n,N/A,-,\n'
    )
    columns = ["liked", 'the "rest"', "cons"]
    reviews = read_reviews(path, text_column=columns, title_column="title")
    pq.write_table(reviews, tmp_path / "r.parquet")
    for table in (reviews, as_reviews(reviews.to_pandas()), read_reviews(tmp_path / "r.parquet")):
        assert fields(table) == [
            ("Wow 🍕", "title"),
            ("Café", "liked"),
            ("Slow", "cons"),
            ("Cold", "cons"),
            ("Loud", 'the "rest"'),
            (None, None),
        ]


def test_one_column_stays_as_typed_and_has_no_field(saved):
    assert fields(read_reviews(saved("cons\nNone\n"), text_column=["cons"])) == [("None", None)]


def test_the_flag_may_be_repeated_and_the_project_file_takes_a_list(capsys):
    flags = [part for name in QUESTIONS for part in ("--text-column", name)]
    assert main(["inspect", str(CASES / "three_questions.csv"), "--json", *flags]) == 0
    assert json.loads(capsys.readouterr().out)["files"][0]["text_columns"] == QUESTIONS
    assert Reading(text_column=QUESTIONS).options().text_columns == tuple(QUESTIONS)


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_a_zip_is_read_by_the_one_table_in_it(saved, tmp_path):
    workbook = (CASES / "surveymonkey.xlsx").read_bytes()
    members = {"Excel/s.xlsx": workbook, "__MACOSX/Excel/._s.xlsx": "x", "README.txt": "Hello"}
    saved(zipped(members), "in/export.zip")
    saved(zipped({"a.png": "x"}), "in/photos.zip")
    assert len(read_reviews(tmp_path / "in")) == 6
    saved(workbook, "in/s.xlsx")
    assert set(read_reviews(tmp_path / "in")["source"].to_pylist()) == {"s.xlsx"}


def test_other_zips_are_refused_with_the_remedy(saved):
    several = zipped({"a.csv": "text\nGood\n", "b.csv": "text\nBad\n"})
    with pytest.raises(InputError, match=r"holds 2 files \('a.csv', 'b.csv'\).*Unpack"):
        read_reviews(saved(several, "r.zip"))
    with pytest.raises(InputError, match="cut-off zip"):
        read_reviews(saved(several[:-30], "r.zip"))


def test_a_strict_workbook_reads_as_an_ordinary_one(saved):
    with zipfile.ZipFile(CASES / "surveymonkey.xlsx") as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    for part in ("spreadsheetml", "officeDocument"):
        usual = f"http://schemas.openxmlformats.org/{part}/2006/"
        strict = f"http://purl.oclc.org/ooxml/{part}/"
        members = {name: xml.replace(usual, strict) for name, xml in members.items()}
    path = saved(zipped(members), "surveymonkey.xlsx")
    assert read_reviews(path).equals(read_reviews(CASES / "surveymonkey.xlsx"))


def test_a_guessed_encoding_is_named():
    with pytest.warns(match="was read as .*a guess.*--encoding"):
        read_reviews(CASES / "utf8_cut_character.csv")


def test_text_that_came_garbled_is_counted_and_left_as_it_is(saved):
    texts = ["The cafÃ© was fine", "We canâ€™t wait", "Cr\ufffdme", "SÃO JOÃO", "Créée là-bas…"]
    with pytest.warns(match="3 of 5 rows have garbled characters, as in 'The cafÃ© was"):
        assert read_reviews(saved("\n".join(texts), "r.txt"))["text"].to_pylist() == texts


def test_semeval_2016_keeps_categories_and_opinions_without_a_target():
    labelled = read_labelled(CASES / "semeval-2016.xml")
    assert labelled.kind == "opinions"
    assert [text.labels for text in labelled.texts] == [
        (Label("food", "positive", 4, 9),),
        (Label("service", "negative"),),
    ]
