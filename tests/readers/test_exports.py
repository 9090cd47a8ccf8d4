"""Review files as people really saved them."""

from pathlib import Path

import pytest

from absa_core import InputError, read_reviews
from absa_core.readers.reviews.api import ReadOptions, ingest

EXPORTS = Path(__file__).parents[3] / "shared" / "data" / "exports"

pytestmark = pytest.mark.skipif(not EXPORTS.is_dir(), reason="needs ../shared/data/exports")


@pytest.mark.parametrize(
    ("name", "text", "rows", "with_text", "dated", "doubt"),
    [
        ("alexa_reviews.csv", "verified_reviews", 3147, 3068, 3147, None),
        ("European Restaurant Reviews.csv", "Review", 1502, 1502, 1502, None),
        ("chennai_reviews.csv", "Review_Text", 4767, 4767, 0, "64 of 4,767 rows spill"),
        ("reviews.xlsx", "review_text", 770, 742, 770, "28 of 770 rows have a title but no text"),
    ],
)
def test_an_export_reads_without_flags(tmp_path, name, text, rows, with_text, dated, doubt):
    summary = ingest([EXPORTS / name], ReadOptions(), tmp_path / "r.parquet")
    assert summary.files[0].columns["text"] == text
    assert (summary.rows, summary.with_text, summary.dated) == (rows, with_text, dated)
    doubts = [it for it in summary.warnings if "which is a guess" not in it]
    assert doubt in doubts[0] if doubt else not doubts


def test_a_windows_apostrophe_survives():
    assert "Can’t wait" in read_reviews(EXPORTS / "alexa_reviews.csv")["text"][5].as_py()


def test_the_damaged_export_stops_unless_told_not_to(tmp_path):
    path = EXPORTS / "DisneylandReviews.csv"
    with pytest.raises(InputError, match=r"1,354 of 1,973 .*wrapped in quotes"):
        read_reviews(path)
    summary = ingest([path], ReadOptions(skip_damaged=True), tmp_path / "r.parquet")
    assert (summary.with_text, summary.damaged) == (619, 1354)
    assert summary.files[0].columns["date"] == "Year_Month"
