import pyarrow as pa
import pytest

from absa_core.audit.corrections import Corrections
from absa_core.errors import InputError
from absa_core.readers.labels.audit_sheet import Checked
from absa_core.records import Label
from tests.opinion_tables import aside, opinion, table_of

ASPECTS = ["food", "service"]
SENTENCE = "The soup and the waiter were cold."
SOUP = opinion("food", "positive", "The ", "soup", " and the waiter were cold.")
WAITER = opinion("service", "negative", "The soup and the ", "waiter", " were cold.")


def checked(*labels, text=SENTENCE, part="teach", review_id="r1"):
    return Checked(part, text, tuple(Label(*label) for label in labels), review_id)


@pytest.fixture
def corrections(tmp_path):
    return Corrections(tmp_path / "corrections")


def test_no_corrections_change_nothing(corrections):
    table = table_of([[SOUP]])
    assert corrections.apply(table, ASPECTS) is table
    assert (corrections.fingerprint(), corrections.path("teach")) == ("", None)
    assert corrections.forget(["r1"]) == 0
    assert not corrections.folder.exists()


@pytest.mark.parametrize(
    ("found", "labels", "expected"),
    [
        (
            [SOUP, WAITER],
            [("food", "negative"), ("service", "negative")],
            [("ok", "food", "negative", "soup"), ("ok", "service", "negative", "waiter")],
        ),
        ([SOUP, WAITER], [("service", "negative")], [("ok", "service", "negative", "waiter")]),
        ([SOUP, WAITER], [], [("no_aspect", None, None, None)]),
        ([aside(SENTENCE)], [("food", "negative")], [("ok", "food", "negative", None)]),
        ([SOUP], [("heating", "negative")], [("ok", "food", "positive", "soup")]),
    ],
)
def test_a_checked_sentence_gets_its_labels_in_place(corrections, found, labels, expected):
    other = [opinion("food", "neutral")]
    whole = table_of([other, found, [{"status": "empty"}], found, other], {"model": "cafe"})
    table = pa.concat_tables([whole[:2], whole[2:]])
    corrections.keep([checked(*labels, text=SENTENCE.replace(" ", "  "))])
    corrected = corrections.apply(table, ASPECTS)
    assert corrected.schema.equals(table.schema, check_metadata=True)
    rows = corrected.to_pylist()
    assert [row["row"] for row in rows] == [0, *[1] * len(expected), 2, *[3] * len(expected), 4]
    assert [rows[0], rows[-1]] == table.take([0, len(table) - 1]).to_pylist()
    for number in (1, 3):
        its = [row for row in rows if row["row"] == number]
        assert [(r["status"], r["aspect"], r["sentiment"], r["target"]) for r in its] == expected
    assert corrections.apply(corrected, ASPECTS).equals(corrected)


def test_a_later_verdict_wins_but_never_changes_the_part(corrections):
    corrections.keep([checked(("food", "positive"))])
    before = corrections.fingerprint()
    corrections.keep([checked(("food", "negative"))])
    assert corrections.fingerprint() != before
    with pytest.raises(InputError, match="never changes its part"):
        corrections.keep([checked(text="New."), checked(part="measure")])
    assert list(corrections.read().values()) == [checked(("food", "negative"))]


def test_a_forgotten_review_leaves_no_sentence_behind(corrections):
    staying = checked(text="Fine.", review_id="r3")
    corrections.keep([checked(part="measure"), checked(text="Too loud.", review_id="7"), staying])
    assert corrections.forget({"r1", "007"}, ["Nice. Too\nloud."]) == 2
    assert list(corrections.read().values()) == [staying]
    assert corrections.path("measure") is None


@pytest.mark.parametrize("content", ['{"format_version": 2}', '{"text": "cut o'])
def test_a_newer_or_broken_file_is_refused_by_name(corrections, content):
    corrections.keep([checked()])
    corrections.path("teach").write_text(content)
    with pytest.raises(InputError, match=r"teach\.jsonl"):
        corrections.read()
