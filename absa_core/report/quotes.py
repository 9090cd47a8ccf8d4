"""Choose the sentences that the page quotes."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from absa_core.report.tally import ReviewFacts

MAX_QUOTES = 20_000
MAX_QUOTE_CHARS = 320
IDEAL_CHARS = 90
FEATURED = 3


def choose_quotes(
    tally: ReviewFacts, targets: pd.DataFrame, segments: Sequence[str], themes: pd.Series
) -> pd.DataFrame:
    """At most `MAX_QUOTES` findings, in the order in which they earn a place.

    Every figure on the page takes its clearest quote before any figure takes a second, so a list
    cut short still has something behind each. `targets` and `segments` are those on the page.
    """
    findings = tally.findings
    wanted = findings["aspect"].notna() | findings.index.isin(themes.index)
    quotes = findings[wanted & findings["sentence"].notna()]
    quotes = quotes.join(tally.reviews[["period", "segment", "rating"]], on="review")
    quotes = quotes.assign(clarity=_clarity(quotes))
    quotes = quotes.sort_values("clarity", ascending=False, kind="stable")

    opinion = quotes.groupby(["aspect", "sentiment"], dropna=False).ngroup()
    listed = quotes["target_key"].isin(targets["target"])
    figures = [
        quotes["period"],
        quotes["segment"].where(quotes["segment"].isin(segments)),
        quotes["target_key"].where(listed),
    ]
    turns = [quotes.groupby([opinion, it], dropna=False).cumcount() for it in figures]
    in_order = themes.to_frame("theme").join(quotes["clarity"], how="inner")
    in_order = in_order.sort_values("clarity", ascending=False, kind="stable")
    turns.append(in_order.groupby("theme").cumcount().groupby(level=0).min())
    turn = pd.concat(turns, axis=1).min(axis=1).reindex(quotes.index)
    # Complaints are what readers open most, and statements of fact least.
    turn *= quotes["sentiment"].map({"positive": 1.5, "neutral": 6}).astype(float).fillna(1)
    chosen = quotes.loc[turn.sort_values(kind="stable").index[:MAX_QUOTES]]
    return chosen.join(tally.reviews[["review_id", "date", "date_precision"]], on="review")


def featured(quotes: pd.DataFrame, targets: Sequence[str]) -> pd.DataFrame:
    """The clearest quote on each leading target, no two from one review or in like words."""
    ranked = quotes.sort_values("clarity", ascending=False, kind="stable")
    clear = ranked[ranked["clarity"] >= 0.7 * ranked["clarity"].max()]
    pools = [clear[clear["target_key"] == target] for target in targets]
    taken: dict[int, tuple[int, set[str]]] = {}
    for pool in [*pools, *[ranked] * FEATURED]:
        for row in pool.head(50).itertuples():
            words = set(re.findall(r"\w+", row.sentence.lower()))
            if len(taken) < FEATURED and all(
                row.review != review and len(words & other) < 0.6 * len(words | other)
                for review, other in taken.values()
            ):
                taken[row.Index] = row.review, words
                break
    return quotes.loc[list(taken)]


def split_at_target(quote: Any) -> tuple[str, str, str]:
    """A row's sentence as what comes before the target, the target and what follows, shortened.

    It is cut here because a browser counts characters differently from Python.
    """
    text, start, end = quote.sentence, 0, 0
    if not pd.isna(quote.target_start) and not pd.isna(quote.sentence_start):
        start = int(quote.target_start - quote.sentence_start)
        end = int(quote.target_end - quote.sentence_start)
    first = max(0, min(start - MAX_QUOTE_CHARS // 2, len(text) - MAX_QUOTE_CHARS))
    last = first + MAX_QUOTE_CHARS
    return (
        "…" * (first > 0) + text[first:start],
        text[start : min(end, last)],
        text[end:last] + "…" * (last < len(text)),
    )


def _clarity(quotes: pd.DataFrame) -> pd.Series:
    """High for a sure opinion on a named target, alone in a sentence of readable length."""
    sureness = quotes[["aspect_score", "sentiment_score"]].astype(float).prod(axis=1)
    length = quotes["sentence"].str.len().clip(lower=1).astype(float)
    readable = np.exp(-0.25 * np.log(length / IDEAL_CHARS) ** 2)
    crowded = quotes.duplicated(["review", "sentence_start"], keep=False)
    # The model is more often wrong about a complaint in a glowing review, and the reverse.
    leaning = quotes["rating"] - (quotes["rating"].min() + quotes["rating"].max()) / 2
    at_odds = leaning * quotes["sentiment"].map({"negative": 1, "positive": -1}).astype(float) > 0
    doubts = (1 - 0.15 * crowded) * (1 - 0.2 * quotes["target"].isna()) * (1 - 0.2 * at_odds)
    return sureness * readable * doubts
