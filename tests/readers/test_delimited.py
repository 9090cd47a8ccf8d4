import csv
import gzip
import io
from unittest import mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from absa_core import InputError, read_reviews
from absa_core.readers import cells
from absa_core.readers.formats import delimited

ROWS = [
    ["review_id", "date", "rating", "text", "branch"],
    ["007", "2024-03-15", "4.5", "The crème brûlée was fine, but we can’t wait.", "Leeds"],
    ["12345678901234567890", "2024-01-02", "1", 'Cold pizza.\nThe "wine list"; short.', "York"],
    ["009", "2023-12-05", "5", "Excellent", "Hull"],
]
quick = settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def as_csv(rows=ROWS, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


def assert_reads_as_clean(table):
    assert table["review_id"].to_pylist() == [row[0] for row in ROWS[1:]]
    assert table["text"].to_pylist() == [row[3] for row in ROWS[1:]]
    assert table["rating"].to_pylist() == [4.5, 1, 5]
    assert [str(day.date()) for day in table["date"].to_pylist()] == [row[1] for row in ROWS[1:]]
    assert table["branch"].to_pylist() == ["Leeds", "York", "Hull"]
    assert table["row"].to_pylist() == [0, 1, 2]
    assert table.column_names[-2:] == ["damaged", "branch"]


SAVED_AS = {
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "pipes": as_csv(delimiter="|"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "old Mac": as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line end": as_csv().rstrip(),
    "sep line": "sep=;\r\n" + as_csv(delimiter=";"),
    "code fence": f"```csv\n{as_csv()}```\n",
    "title": as_csv([["Reviews"], [], *ROWS]),
    "padded title": as_csv([["Customer reviews", "", "", "", ""], *ROWS]),
    "export details": as_csv([["Exported", "2024-04-01"], ["Report", "Reviews"], [], *ROWS]),
    "group names": as_csv([["About", "", "", "Review", "Place"], *ROWS]),
    "blank rows": as_csv([*ROWS[:2], [], [""] * 5, ["  "], *ROWS[2:], [""] * 5]),
    "header again": as_csv([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "trailing separator": as_csv([[*row, ""] for row in ROWS]),
    "trailing separator in data": as_csv([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "header in words": as_csv(
        [[" Review ID", "DATE ", "Star Rating", "reviewText", "branch "], *ROWS[1:]]
    ),
    "space after separator": as_csv(delimiter="\1", quoting=csv.QUOTE_ALL).replace("\1", ", "),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(saved, form):
    assert_reads_as_clean(read_reviews(saved(SAVED_AS[form])))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-32"])
def test_usual_encodings_need_no_flag(saved, encoding):
    assert_reads_as_clean(read_reviews(saved(as_csv(), encoding=encoding)))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "A naïve waiter."),
        ("cp1252", "¡Qué rico!"),
        ("cp1252", "Œuf à la coque"),
        ("cp932", "スープは冷たくて、店員の態度も悪かったです。"),
    ],
)
def test_a_few_words_are_enough_for_a_guess(saved, encoding, text):
    with pytest.warns(match="which is a guess"):
        table = read_reviews(saved(f"id,text\na,{text}\n", encoding=encoding))
    assert table["text"].to_pylist() == [text]


@pytest.mark.parametrize("encoding", ["mac-roman", "utf-16-be"])
def test_the_encoding_can_be_named(saved, encoding):
    assert_reads_as_clean(read_reviews(saved(as_csv(), encoding=encoding), encoding=encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(saved, encoding):
    rows = "id,text\n" + "a,The soup was plain and so was the bread.\n" * 8000 + "b,Can’t wait\n"
    assert read_reviews(saved(rows, encoding=encoding))["text"][-1].as_py() == "Can’t wait"


def test_a_wrong_encoding_is_named_as_the_cause(saved):
    with pytest.warns(match="not utf-8, so try --encoding"):
        table = read_reviews(saved(as_csv(), encoding="cp1252"), encoding="utf-8")
    assert table["damaged"].to_pylist() == [True, False, False]
    with pytest.raises(InputError, match="no encoding 'klingon'"):
        read_reviews(saved(as_csv()), encoding="klingon")


def test_gzip_and_tables_saved_as_txt(saved):
    assert_reads_as_clean(read_reviews(saved(gzip.compress(as_csv().encode()), "r.csv.gz")))
    assert_reads_as_clean(read_reviews(saved(as_csv(delimiter="\t"), "r.txt", "utf-16")))
    assert_reads_as_clean(read_reviews(saved(as_csv(), "r.txt")))
    with pytest.raises(InputError, match="cut-off gzip"):
        read_reviews(saved(gzip.compress(as_csv().encode())[:-20], "r.csv.gz"))


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            "review\nGood food, bad service\nWarm, dry, cosy\n",
            ["Good food, bad service", "Warm, dry, cosy"],
        ),
        (
            'text\nThe pasta was fine.\n""\n4.5\nnull\nNA\n',
            ["The pasta was fine.", None, "4.5", "null", "NA"],
        ),
        (",text\n0,Good\n1,Bad\n", ["Good", "Bad"]),
        ('n\ttext\n1\t"Great, he said\n2\tA 5" screen\n', ['"Great, he said', 'A 5" screen']),
        ('n,text\n1,"He said \\"wow\\", twice"\n', ['He said "wow", twice']),
        ('n,text\n1,"He said "wow" twice"\n', ['He said "wow" twice']),
        ("n,text\n1,Good\0\n", ["Good\0"]),
    ],
)
def test_text_stays_as_typed(saved, content, texts):
    assert read_reviews(saved(content))["text"].to_pylist() == texts


@pytest.mark.parametrize(
    "content",
    [
        "The pasta was very good.\nRude waiter.\n",
        "5,The pasta was very good.\n1,The waiter was rude.\n",
    ],
)
def test_a_file_without_a_header_keeps_its_first_row(saved, content):
    with pytest.warns() as warning_texts:
        table = read_reviews(saved(content))
    assert table["text"][0].as_py() == "The pasta was very good."
    assert "no header" in str(warning_texts[0].message)


def test_damaged_rows_keep_their_place_and_are_listed(saved, tmp_path):
    content = (
        'id,text,rating\na,"Two\nlines",5\nb,"Never closed,4\nc,Fine,3\nd,"Good, this",2\n'
        "e,One, too many,1\nf\ng,Fine,5\nh,Fine,5\n"
    )
    with pytest.warns(match="3 of 8 rows are damaged"):
        table = read_reviews(saved(content), rejects=tmp_path / "rejects.csv")
    texts = ["Two\nlines", None, "Fine", "Good, this", None, None, "Fine", "Fine"]
    assert table["text"].to_pylist() == texts
    assert table["damaged"].to_pylist() == [text is None for text in texts]
    with (tmp_path / "rejects.csv").open(encoding="utf-8-sig", newline="") as stream:
        rejects = [(row["line"], row["reason"], row["content"]) for row in csv.DictReader(stream)]
    assert rejects == [
        ("4", "a quote is not closed, or not doubled", 'b,"Never closed,4'),
        ("7", "it has more fields than the header's 3", "e,One, too many,1"),
        ("8", "it has fewer fields than the header's 3", "f"),
    ]


def test_a_mostly_damaged_file_stops_unless_told_not_to(saved):
    path = saved('id,text\na,Fine\n"b,""Good, this"""\n"c,""Bad, that"""\n')
    with pytest.raises(InputError, match=r"2 of 3 .*wrapped in quotes.*--skip-damaged"):
        read_reviews(path)
    with pytest.warns(match="damaged"):
        assert read_reviews(path, skip_damaged=True)["damaged"].to_pylist() == [False, True, True]


def test_rows_that_spill_into_unnamed_columns_are_kept_with_a_warning(saved):
    path = saved("text,stars,,\nGood,5,,\nNice,4,,\nSlow, but kind,3,\n")
    with pytest.warns() as warning_texts:
        assert read_reviews(path)["column_3"].to_pylist() == [None, None, "3"]
    assert any("1 of 3 rows spill" in str(doubt.message) for doubt in warning_texts)


@quick
@pytest.mark.filterwarnings("ignore:.*garbled")
@given(
    texts=st.lists(st.text(st.characters(codec="utf-8") | st.sampled_from('",;\r\n ')), min_size=1),
    separator=st.sampled_from(",;\t"),
    block=st.sampled_from([64, 256, 4096]),
)
def test_no_row_is_lost_changed_or_reordered(saved, texts, separator, block):
    rows = [["id", "text"], *([f"r{n}", text] for n, text in enumerate(texts))]
    with mock.patch.object(cells, "BATCH_BYTES", block):
        table = read_reviews(
            saved(as_csv(rows, delimiter=separator)), separator=separator, encoding="utf-8"
        )
    assert table["text"].to_pylist() == [text or None for text in texts]
    assert table["review_id"].to_pylist() == [row[0] for row in rows[1:]]


@quick
@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.sampled_from(["a,b\n", 'a,"b\nc"\r\n', "id,text\n", *'a,"\n\r é']), max_size=80))
def test_the_fast_parser_agrees_with_the_careful_one(saved, tmp_path, pieces):
    path, rejects = saved("id,text\nx,y\n" + "".join(pieces)), tmp_path / "rejects.csv"

    def read():
        rejects.write_text("")
        table = read_reviews(path, separator=",", skip_damaged=True, rejects=rejects)
        return table.to_pylist(), rejects.read_bytes()

    with mock.patch.object(cells, "BATCH_BYTES", 64):
        fast = read()
    with mock.patch.object(delimited, "parse_block", return_value=None):
        assert read() == fast
