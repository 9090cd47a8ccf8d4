"""The report's bad news, each piece in a sentence, for those who do not open the page."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from absa_core.report.summary import Summary

FLAGS_FILE = "flags.json"


@dataclass(frozen=True, slots=True)
class Flag:
    """Two flags are the same news if they have one `subject` and their ISO dates overlap."""

    subject: str
    text: str
    start: str = "0000"
    end: str = "9999"


def write_flags(summary: "Summary", file: Path) -> None:
    file.write_text(json.dumps([asdict(flag) for flag in _flags(summary)]))


def read_flags(file: Path) -> list[Flag]:
    return [Flag(**it) for it in json.loads(file.read_bytes())] if file.exists() else []


def _flags(summary: "Summary") -> Iterator[Flag]:
    changes, reasons, segments = summary.changes, summary.reasons, summary.segments
    for it in changes[changes["direction"] == "worse"].sort_values("end")[::-1].itertuples():
        start, end = f"{it.start:%Y-%m-%d}", f"{it.end:%Y-%m-%d}"
        when = f"since {start}" if it.ongoing else f"for a time from {start}"
        text = (
            f"More complaints about {it.aspect} {when}: {it.negative:,} of {it.all_reviews:,} "
            f"reviews, against {it.baseline_negative:,} of {it.baseline_reviews:,} in a baseline "
            f"from {it.baseline_start:%Y-%m-%d}."
        )
        yield Flag(f"aspect {it.aspect}", text, start, end)
    for it in reasons[reasons["flagged"]].itertuples():
        start, end = f"{it.since:%Y-%m-%d}", f"{summary.trends['period'].max():%Y-%m-%d}"
        text = (
            f'A {it.change} complaint, "{it.reason}": {it.recent_reviews:,} of {it.recent_total:,} '
            f"reviews since {start}, against {it.earlier_reviews:,} of {it.earlier_total:,} before."
        )
        yield Flag(f"reason {it.aspect} {it.reason}", text, start, max(start, end))
    worse = segments[segments["differs"] == "worse"]
    for it in worse.itertuples():
        share = _share(it.negative, it.reviews)
        text = f"{it.segment} does worse than the others on {it.aspect}: {share}."
        yield Flag(f"segment {it.segment} {it.aspect}", text)
    league = summary.league[~summary.league["segment"].isin(worse["segment"])]
    for it in league[league["differs"] == "worse"].itertuples():
        share = f"{it.negative:,} of its {it.reviews:,} reviews complain"
        yield Flag(f"segment {it.segment}", f"{it.segment} does worse than the others: {share}.")


def _share(negative: int, reviews: int) -> str:
    return f"{negative:,} of the {reviews:,} reviews that mention it complain"
