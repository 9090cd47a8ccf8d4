"""Arrange the reasons and themes as `reasons.html` and `themes.html` want them."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from absa_core.readers.aspects import DEFAULT_SENTIMENTS
from absa_core.records import Seeds
from absa_core.report.quotes import split_at_target
from absa_core.report.reasons.table import Reasons, reviews_giving
from absa_core.report.tally import ReviewFacts
from absa_core.seeds.aspects_file import aspect_entries

SHOWN = {"negative": 20, "positive": 8}
BARS = 12
MIN_BAR_REVIEWS = 30
SEGMENTS = 3
QUOTES = 3
IDEAL_CHARS = 80

Record = dict[str, Any]


def reasons_content(facts: ReviewFacts, reasons: Reasons) -> Record:
    """Every flagged reason, and then the leading ones of each sentiment."""
    table = reasons.table
    leading = table.groupby("sentiment").cumcount() < table["sentiment"].map(SHOWN).astype(int)
    shown = table[leading | table["flagged"]].sort_values("flagged", ascending=False, kind="stable")
    members = reasons.members[reasons.members.isin(shown.index)]
    giving = reviews_giving(facts, members)
    bars = _bars(facts.reviews["period"])
    sizes = facts.reviews["segment"].value_counts()
    stars = facts.reviews["rating"].rank(pct=True).fillna(0.5).rename("stars")
    said = facts.findings.loc[members.index].join(stars, on="review")
    rows = []
    for label, row in shown.astype(object).where(shown.notna(), None).to_dict("index").items():
        own = giving[giving["reason"] == label]
        details = {
            "label": label,
            "trend": _trend(own["period"], bars),
            "segments": _segments(own["segment"], sizes),
            "quotes": _quotes(said[members == label], row),
        }
        rows.append(row | details)
    complaining = facts.findings[facts.findings["sentiment"] == "negative"]
    explained = complaining.index.isin(
        reasons.members.index[~reasons.members.map(table["vague"]).astype(bool)]
    )
    return {
        "complaints": [it for it in rows if it["sentiment"] == "negative"],
        "praise": [it for it in rows if it["sentiment"] == "positive"],
        "complaining": complaining["review"].nunique(),
        "explained": complaining["review"][explained].nunique(),
        "guessed": bool(facts.findings["opinion"].isna().all()),
        "as_aspects": themes_as_aspects,
        "encoder": reasons.encoder,
        "encoded": reasons.encoded,
    }


def themes_as_aspects(themes: list[Record], aspects: Collection[str]) -> str:
    """Lines for aspects.yaml. No word is offered twice, which the file forbids."""
    taken = {*aspects, *(word for words in DEFAULT_SENTIMENTS.values() for word in words)}
    names = {theme["name"] for theme in themes}
    entries = []
    for theme in themes:
        name = theme["name"]
        offered = (theme["seeds"] or "").split(", ")
        seeds = tuple(it for it in offered if it and it not in taken and it not in names)
        entry = Seeds({name: seeds}, {}, {name: theme["about"]} if theme["about"] else {})
        entries.append("" if name in taken else aspect_entries(entry))
        taken |= {name, *seeds}
    return "".join(entries)


def _bars(periods: pd.Series) -> pd.DataFrame:
    """Runs of equally many periods, the last of which ends with the latest, and their reviews."""
    totals = (
        periods.dropna().value_counts().sort_index().rename_axis("period").reset_index(name="total")
    )
    # A long, thin start would take most of the bars.
    totals = totals[totals["total"].cumsum() > 0.02 * totals["total"].sum()]
    runs = -(np.arange(len(totals))[::-1] // max(-(-len(totals) // BARS), 1))
    return totals.groupby(runs).agg(
        start=("period", "min"), end=("period", "max"), total=("total", "sum")
    )


def _trend(periods: pd.Series, bars: pd.DataFrame) -> list[Record]:
    """A bar has no `height` where it stands on too few reviews."""
    enough = bars["total"] >= MIN_BAR_REVIEWS
    if enough.sum() < 2:
        return []
    bars = bars.assign(
        reviews=[int(periods.between(it.start, it.end).sum()) for it in bars.itertuples()]
    )
    rates = (bars["reviews"] / bars["total"]).where(enough)
    heights = (rates / max(rates.max(), 1e-9)).astype(object).where(enough, None)
    return list(bars.assign(height=heights).to_dict("records"))


def _segments(segments: pd.Series, sizes: pd.Series) -> list[Record]:
    """Where most of its reviews are."""
    counts = segments.value_counts().head(SEGMENTS if len(sizes) > 1 else 0)
    return [{"name": it, "reviews": count, "total": sizes[it]} for it, count in counts.items()]


def _quotes(rows: pd.DataFrame, reason: Record) -> list[tuple[str, str, str]]:
    """Of readable length and in the name's own words, from different reviews.

    "Waited ten minutes" is seldom meant as a complaint in a review whose `stars` rank high.
    """
    rows = rows.dropna(subset="sentence").drop_duplicates("review").drop_duplicates("sentence")
    lowered = rows["sentence"].astype("string").str.lower()
    parts = [it.strip() for name in ("opinion", "target") for it in (reason[name] or "").split("…")]
    lacking = sum(~lowered.str.contains(it, regex=False) for it in parts)
    at_odds = rows["stars"] if reason["sentiment"] == "negative" else 1 - rows["stars"]
    awkward = lacking + at_odds + np.abs(np.log((lowered.str.len() + 1) / IDEAL_CHARS))
    chosen = rows.loc[awkward.sort_values(kind="stable").index[:QUOTES]]
    return [split_at_target(row) for row in chosen.itertuples()]
