"""Arrange the figures as the page's templates and scripts want them."""

from typing import Any

import pandas as pd
from jinja2.utils import htmlsafe_json_dumps

from absa_core.records import POLARITIES
from absa_core.report.periods import label
from absa_core.report.quotes import choose_quotes, featured, split_at_target
from absa_core.report.summary import Summary
from absa_core.report.tally import ReviewFacts

TARGETS_SHOWN = 6
SEGMENTS_SHOWN = 100
QUOTE_BYTES = 3_000_000

Record = dict[str, Any]


def page_content(tally: ReviewFacts, summary: Summary, theme_members: pd.Series) -> Record:
    targets = summary.targets.groupby(["aspect", "sentiment"]).head(TARGETS_SHOWN)
    segments = _segments(tally, summary)
    segment_names = [segment["name"] for segment in segments]
    quotes = choose_quotes(tally, targets, segment_names, theme_members)
    packed = _packed(quotes, targets, segment_names, theme_members)
    opinions = int(tally.findings["aspect"].notna().sum())
    dated = tally.reviews.dropna(subset="date").sort_values("date")
    changes = _records(summary.changes)
    return {
        "aspects": [_aspect(it, targets, quotes) for it in _records(summary.aspects)],
        "changes": changes,
        "segments": segments,
        "segment_count": summary.segments["segment"].nunique(),
        "worst_segment": _worst_segment(summary, segment_names),
        "ratings": _records(summary.ratings),
        "themes": _records(summary.themes),
        "coverage": dict(summary.coverage.itertuples(index=False)),
        "counted": len(tally.reviews),
        "rated": int(tally.reviews["rating"].count()),
        "mean_rating": tally.reviews["rating"].mean(),
        "sources": tally.reviews["source"].dropna().unique().tolist(),
        "dated": len(dated),
        "date_range": [
            _date(row) for row in dated.iloc[[0, -1] if len(dated) else []].itertuples()
        ],
        "calendar": tally.calendar,
        "opinions": opinions,
        "opinions_quoted": int(quotes["aspect"].head(len(packed["rows"])).notna().sum()),
        "data": {
            "aspects": _records(summary.aspects[["aspect", "negative", "positive"]]),
            "period": tally.calendar.period if tally.calendar else None,
            "trends": _for_scripts(summary.trends.drop(columns="positive"), "period"),
            "changes": _for_scripts(summary.changes, "start", "end"),
            "ratings": _for_scripts(summary.ratings),
            "quotes": packed,
        },
    }


def _records(frame: pd.DataFrame) -> list[Record]:
    """Rows of plain Python values, with None for what is missing."""
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))


def _for_scripts(frame: pd.DataFrame, *dates: str) -> list[Record]:
    as_text = {name: frame[name].map(_day) for name in dates}
    return _records(frame.assign(**as_text).round(dict.fromkeys(frame.select_dtypes(float), 4)))


def _day(moment: pd.Timestamp) -> str | None:
    return None if pd.isna(moment) else str(moment.date().isoformat())


def _date(review: Any) -> str | None:
    if pd.isna(review.date):
        return None
    return label(review.date, "day" if pd.isna(review.date_precision) else review.date_precision)


def _aspect(figures: Record, targets: pd.DataFrame, quotes: pd.DataFrame) -> Record:
    def about(frame: pd.DataFrame, sentiment: str) -> pd.DataFrame:
        return frame[(frame["aspect"] == figures["aspect"]) & (frame["sentiment"] == sentiment)]

    sides = {}
    for sentiment in POLARITIES:
        leading = about(targets, sentiment)
        chosen = featured(about(quotes, sentiment), leading["target"].tolist())
        sides[sentiment] = {
            "targets": _records(leading),
            "quotes": [(split_at_target(row), _date(row)) for row in chosen.itertuples()],
        }
    return {**figures, "sides": sides}


def _segments(tally: ReviewFacts, summary: Summary) -> list[Record]:
    """The largest segments, each with its figures by aspect."""
    sizes = tally.reviews["segment"].value_counts()
    sizes = sizes[sizes.index.isin(summary.segments["segment"])].head(SEGMENTS_SHOWN)
    cells: dict[str, Record] = {name: {} for name in sizes.index}
    for cell in _records(summary.segments[summary.segments["segment"].isin(sizes.index)]):
        cells[cell["segment"]][cell["aspect"]] = cell
    return [{"name": name, "reviews": size, "cells": cells[name]} for name, size in sizes.items()]


def _worst_segment(summary: Summary, shown: list[str]) -> Record | None:
    """Of the segments that are worse than the rest, the one with the most complaints too many."""
    worse = summary.segments.query("differs == 'worse' and segment in @shown")
    overall = (
        worse["aspect"].map(summary.aspects.set_index("aspect")["negative_share"]).astype(float)
    )
    worse = worse.assign(overall=overall, excess=worse["negative"] - overall * worse["reviews"])
    return next(iter(_records(worse.sort_values("excess", ascending=False))), None)


def _packed(
    quotes: pd.DataFrame, targets: pd.DataFrame, segments: list[str], theme_members: pd.Series
) -> Record:
    """As many quotes as fit the budget. A value that repeats is a position in one of `lists`."""
    quotes = quotes.assign(
        segment=quotes["segment"].where(quotes["segment"].isin(segments)),
        topic=quotes["target_key"].where(quotes["target_key"].isin(targets["target"])),
    )
    lists, positions = {}, []
    for name in ("aspect", "sentiment", "period", "segment", "topic", "rating"):
        codes, values = pd.factorize(quotes[name], sort=True)
        lists[name] = [_day(it) for it in values] if name == "period" else values.tolist()
        positions.append(codes.tolist())
    themes = theme_members[theme_members.index.isin(quotes.index)].groupby(level=0).agg(list)
    themes_by_row = themes.to_dict()
    rows, size = [], 0
    for quote, *codes in zip(quotes.itertuples(), *positions, strict=True):
        review_id = None if pd.isna(quote.review_id) else quote.review_id
        about = (
            _date(quote),
            review_id,
            round(quote.clarity * 99),
            themes_by_row.get(quote.Index, []),
        )
        row = [*split_at_target(quote), *about, *codes]
        size += len(htmlsafe_json_dumps(row, ensure_ascii=False, separators=(",", ":")).encode())
        if size > QUOTE_BYTES:
            break
        rows.append(row)
    return {"lists": lists, "rows": rows}
