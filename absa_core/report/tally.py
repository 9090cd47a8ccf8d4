"""Turn rows of opinions into reviews, the unit that every figure counts."""

from dataclasses import dataclass

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from absa_core.errors import InputError
from absa_core.report.periods import Calendar, calendar_of
from absa_core.storage.schemas import FINDINGS, OPINIONS

MAX_SEGMENTS = 5_000
BLANK_SEGMENT = "(blank)"


@dataclass(frozen=True, slots=True)
class ReviewFacts:
    """The reviews that count, numbered by `review`, and what is said in them.

    `reviews`: review_id, source, date, date_precision, rating, period, segment.
    `findings`: the rows of those reviews, with `review` and the target's lower-case `target_key`.
    `mentions`: a row for each review and aspect, with whether any opinion in it is `negative`
    or `positive`, and the review's period, segment and rating.
    `coverage`: how many reviews were `counted`, and how many left out for each reason.
    """

    reviews: pd.DataFrame
    findings: pd.DataFrame
    mentions: pd.DataFrame
    coverage: pd.DataFrame
    calendar: Calendar | None

    @property
    def sentences(self) -> pd.Series:
        """For each row of `findings`, the number of its sentence."""
        return self.findings.groupby(["review", "sentence_start"], dropna=False).ngroup()


def tally(
    table: pa.Table, by: str | None, period: str | None, keep_duplicates: bool
) -> ReviewFacts:
    # Neither is enough alone: two files can use one id, and two exports one row number.
    identity = table.select(["review_id", "row"]).to_pandas()
    findings = table.select(FINDINGS.names).to_pandas()
    findings["review"] = identity.groupby(["review_id", "row"], sort=False, dropna=False).ngroup()
    firsts = findings.index[~findings["review"].duplicated()].to_numpy()

    columns = ["review_id", "source", "duplicate_of", "status", "date", "date_precision", "rating"]
    reviews = table.select(columns).take(firsts).to_pandas()
    reviews["segment"] = _segments(table, by).take(firsts).to_pandas() if by else ""
    if reviews["segment"].nunique() > MAX_SEGMENTS:
        raise InputError(
            f"The column {by!r} has {reviews['segment'].nunique():,} different values, and at most "
            f"{MAX_SEGMENTS:,} can be compared. Choose a column that groups reviews."
        )

    was_read = findings["status"].isin(["ok", "no_aspect"])
    fate = reviews["status"].mask(was_read.groupby(findings["review"]).any(), "counted")
    if not keep_duplicates:
        fate = fate.mask(reviews["duplicate_of"].notna(), "duplicate")
    coverage = fate.value_counts().rename_axis("status").reset_index(name="reviews")
    counted = (fate == "counted").to_numpy(dtype=bool)
    reviews = reviews[counted].drop(columns=["status", "duplicate_of"])
    findings = findings[was_read & counted[findings["review"]]]
    target_key = findings["target"].astype("string").str.lower()
    findings = findings.assign(target_key=target_key.str.replace(r"\s+", " ", regex=True))

    calendar = calendar_of(reviews["date"], reviews["date_precision"], period)
    reviews["period"] = calendar.starts if calendar else pd.NaT
    return ReviewFacts(reviews, findings, _mentions(findings, reviews), coverage, calendar)


def _segments(table: pa.Table, by: str) -> pa.ChunkedArray:
    """The column as text. One of the input's that was renamed answers to its old name too."""
    others = [name for name in table.column_names if name not in OPINIONS.names]
    allowed = [*others, "source", "rating", "language"]
    loosely = {name.strip().lower(): name for name in allowed}
    typed = by.strip().lower()
    name = by if by in others else loosely.get(f"input_{typed}", loosely.get(typed))
    if name is None or pa.types.is_nested(table[name].type):
        raise InputError(f"Cannot compare by {by!r}. Choose one of: {', '.join(allowed)}.")
    if name == "language" and 0 < len(table) == table[name].null_count:
        raise InputError(
            "Cannot compare by language: these opinions name none. "
            "Run `absa analyze` again, with a model trained by this version."
        )
    values = pc.utf8_trim_whitespace(table[name].cast(pa.string())).fill_null("")
    return pc.if_else(pc.equal(values, ""), BLANK_SEGMENT, values)


def _mentions(findings: pd.DataFrame, reviews: pd.DataFrame) -> pd.DataFrame:
    polarities = {name: findings["sentiment"] == name for name in ("negative", "positive")}
    marked = findings[["review", "aspect"]].assign(**polarities)
    mentions = marked.groupby(["review", "aspect"], as_index=False).any()
    return mentions.join(reviews[["period", "segment", "rating"]], on="review")
