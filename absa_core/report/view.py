"""Arrange the figures as the page's templates and scripts want them."""

from typing import Any

import pandas as pd

from absa_core.records import POLARITIES
from absa_core.report.drawer import pack
from absa_core.report.league import top_reasons
from absa_core.report.overview import first_reasons, news, worst_cells
from absa_core.report.periods import day, label, review_date
from absa_core.report.quotes import choose_quotes, featured, split_at_target
from absa_core.report.reasons import Reasons
from absa_core.report.summary import Summary
from absa_core.report.tally import ReviewFacts

TARGETS_SHOWN = 6
REASONS_QUOTED = 30
"""Of each sentiment, beside those that are flagged or lead in a segment."""

WORST_SEGMENTS, BEST_SEGMENTS = 80, 20
RECENT = pd.Timedelta(days=366)
"""A flag that ended longer before the latest period is history."""

Record = dict[str, Any]


def page_content(
    tally: ReviewFacts, summary: Summary, theme_members: pd.Series, reasons: Reasons
) -> Record:
    targets = summary.targets.groupby(["aspect", "sentiment"]).head(TARGETS_SHOWN)
    league = _league(summary)
    leading = top_reasons(tally, reasons)
    leading = leading[leading["segment"].isin(league["segment"])]
    table = reasons.table
    is_common = table.groupby("sentiment").cumcount() < REASONS_QUOTED
    listed = table[is_common | table["flagged"] | table.index.isin(leading["label"])]
    given = reasons.members[reasons.members.isin(listed.index)]
    quotes = choose_quotes(tally, targets, league["segment"], theme_members, given, leading)
    themes = theme_members[theme_members.index.isin(quotes.index)].groupby(level=0).agg(list)
    packed = pack(quotes, themes.to_dict())
    sentences = tally.sentences[tally.findings["sentence"].notna()].nunique()

    dated = tally.reviews.dropna(subset="date").sort_values("date")
    periods = tally.reviews["period"].dropna().drop_duplicates().sort_values()
    changes = _records(summary.changes)
    corrected = {
        it["aspect"]: it for it in _records(summary.accuracy.dropna(subset="corrected_share"))
    }
    now, worsening = news(summary)
    recent = summary.latest["period"].max() - RECENT if changes else None
    languages = tally.findings.drop_duplicates("review")["language"].value_counts()
    return {
        "aspects": [_aspect(it, targets, quotes) for it in _records(summary.aspects)],
        "top_reasons": _records(first_reasons(summary)),
        "now": _first(now),
        "worsening": _first(worsening),
        "languages": languages.to_dict(),
        "accuracy": _records(summary.accuracy),
        "corrected": corrected,
        "latest": _records(summary.latest),
        "changes": [it for it in changes if it["end"] >= recent],
        "old_changes": [it for it in changes if it["end"] < recent],
        "segments": _segments(league, summary.segments, leading),
        "segment_count": len(summary.league),
        "comparable_segments": int((~summary.league["thin"]).sum()),
        "complaining": int(summary.league["negative"].sum()),
        "worst_cell": _first(worst_cells(summary)),
        "ratings": _records(summary.ratings),
        "themes": _records(summary.themes),
        "coverage": dict(summary.coverage.itertuples(index=False)),
        "counted": len(tally.reviews),
        "rated": int(tally.reviews["rating"].count()),
        "rating_range": (tally.reviews["rating"].min(), tally.reviews["rating"].max()),
        "mean_rating": tally.reviews["rating"].mean(),
        "sources": tally.reviews["source"].dropna().unique().tolist(),
        "dated": len(dated),
        "date_range": [
            review_date(row) for row in dated.iloc[[0, -1] if len(dated) else []].itertuples()
        ],
        "calendar": tally.calendar,
        "opinions": int(tally.findings["aspect"].notna().sum()),
        "sentences": sentences,
        "sentences_quoted": len(packed["sentences"]),
        "data": {
            "period": tally.calendar and tally.calendar.period,
            "periods": {
                day(it): label(it, tally.calendar.period) for it in periods if tally.calendar
            },
            "rates": _for_scripts(summary.rates),
            "changes": _for_scripts(summary.changes.drop(columns="mostly_in")),
            "reasons": [
                [it.Index, it.reason if pd.isna(it.aspect) else f"{it.reason} ({it.aspect})"]
                for it in listed.itertuples()
            ],
            "sampled": len(packed["sentences"]) < sentences,
            "quotes": packed,
        },
    }


def _records(frame: pd.DataFrame) -> list[Record]:
    """Rows of plain Python values, with None for what is missing."""
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))


def _first(frame: pd.DataFrame) -> Record | None:
    return None if frame.empty else _records(frame.head(1))[0]


def _for_scripts(frame: pd.DataFrame) -> list[Record]:
    as_text = {name: frame[name].map(day) for name in frame.select_dtypes("datetime")}
    return _records(frame.assign(**as_text).round(dict.fromkeys(frame.select_dtypes(float), 4)))


def _aspect(figures: Record, targets: pd.DataFrame, quotes: pd.DataFrame) -> Record:
    def about(frame: pd.DataFrame, sentiment: str) -> pd.DataFrame:
        return frame[(frame["aspect"] == figures["aspect"]) & (frame["sentiment"] == sentiment)]

    sides = {}
    for sentiment in POLARITIES:
        leading = about(targets, sentiment)
        chosen = featured(about(quotes, sentiment), leading["target"].tolist())
        sides[sentiment] = {
            "targets": _records(leading),
            "quotes": [(split_at_target(row), review_date(row)) for row in chosen.itertuples()],
        }
    return {**figures, "sides": sides}


def _league(summary: Summary) -> pd.DataFrame:
    """Both ends of the league, and every segment that is flagged, overall or on any aspect."""
    league = summary.league.assign(place=summary.league.index + 1)
    at_an_end = ~league["place"].between(WORST_SEGMENTS + 1, len(league) - BEST_SEGMENTS)
    flagged = league["segment"].isin(summary.segments.dropna(subset="differs")["segment"])
    named = league["segment"].isin(summary.changes["mostly_in"])
    return league[at_an_end | flagged | named | league["differs"].notna()]


def _segments(league: pd.DataFrame, cells: pd.DataFrame, leading: pd.DataFrame) -> list[Record]:
    rows: dict[str, Record] = {
        it["segment"]: it | {"cells": {}, "reasons": []} for it in _records(league)
    }
    for cell in _records(cells[cells["segment"].isin(rows)]):
        rows[cell["segment"]]["cells"][cell["aspect"]] = cell
    for reason in _records(leading):
        rows[reason["segment"]]["reasons"].append(reason)
    return list(rows.values())
