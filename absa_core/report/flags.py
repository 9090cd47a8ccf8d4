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
    yield from _rises(summary)
    reasons, league, segments = summary.reasons, summary.league, summary.segments
    for it in reasons[reasons["flagged"]].itertuples():
        start, end = f"{it.since:%Y-%m-%d}", f"{summary.trends['period'].max():%Y-%m-%d}"
        text = (
            f'A {it.change} complaint, "{it.reason}": {it.recent_reviews:,} of {it.recent_total:,} '
            f"reviews since {start}, against {it.earlier_reviews:,} of {it.earlier_total:,} before."
        )
        yield Flag(f"reason {it.aspect} {it.reason}", text, start, max(start, end))
    segments = segments[segments["differs"] == "worse"]
    league = league[~league["segment"].isin(segments["segment"])]
    for it in league[league["differs"] == "worse"].itertuples():
        counts = f"{it.negative:,} of its {it.reviews:,} reviews complain"
        yield Flag(f"segment {it.segment}", f"{it.segment} does worse than the others: {counts}.")
    for it in segments.itertuples():
        counts = f"{it.negative:,} of the {it.reviews:,} reviews that mention it complain"
        text = f"{it.segment} does worse than the others on {it.aspect}: {counts}."
        yield Flag(f"segment {it.segment} {it.aspect}", text)


def _rises(summary: "Summary") -> Iterator[Flag]:
    worse = summary.changes[summary.changes["direction"] == "worse"]
    latest = summary.latest[summary.latest["verdict"] == "more"]
    told = worse["aspect"][worse["ongoing"].astype(bool)]
    for it in latest[~latest["aspect"].isin(told)].itertuples():
        start = f"{it.period:%Y-%m-%d}"
        text = (
            f"More complaints about {it.aspect} in the period from {start}: {it.negative:,} of "
            f"{it.reviews:,} reviews, against {it.previous_negative:,} of "
            f"{it.previous_reviews:,} in the one before."
        )
        yield Flag(f"aspect {it.aspect}", text, start, start)
    for it in worse.itertuples():
        start, end = f"{it.start:%Y-%m-%d}", f"{it.end:%Y-%m-%d}"
        when = f"since {start}" if it.ongoing else f"for a time from {start}"
        text = (
            f"More complaints about {it.aspect} {when}: {it.negative:,} of {it.all_reviews:,} "
            f"reviews, against {it.baseline_negative:,} of {it.baseline_reviews:,} "
            f"{'in the periods around' if it.kind == 'spike' else 'before'}."
        )
        yield Flag(f"aspect {it.aspect}", text, start, end)
