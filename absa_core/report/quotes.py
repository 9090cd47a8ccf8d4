"""Choose the sentences that the page quotes."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from absa_core.common.arrays import Ints
from absa_core.report.quote_text import readable
from absa_core.report.tally import ReviewFacts

MAX_QUOTES = 25_000
MAX_QUOTE_CHARS = 320
IDEAL_CHARS = 90
FEATURED = 3
REASON_QUOTES = 5
"""A reason takes this many quotes for each that another figure takes."""


def choose_quotes(
    tally: ReviewFacts,
    targets: pd.DataFrame,
    segments: pd.Series,
    themes: pd.Series,
    reasons: pd.Series,
    segment_reasons: pd.DataFrame,
) -> pd.DataFrame:
    """The findings of at most `MAX_QUOTES` sentences, in the order in which those earn a place.

    Every figure on the page takes its clearest quote before any figure takes a second, so a list
    cut short still has something behind each. The arguments say which figures are on the page.
    """
    quotes = tally.findings.assign(sentence_id=tally.sentences, reason=reasons).dropna(
        subset="sentence"
    )
    quotes = quotes.join(tally.reviews[["period", "segment", "rating"]], on="review")
    quotes = quotes.assign(
        clarity=_clarity(quotes),
        listed=quotes["segment"].where(quotes["segment"].isin(segments)),
        topic=quotes["target_key"].where(quotes["target_key"].isin(targets["target"])),
    ).sort_values("clarity", ascending=False, kind="stable")

    opinion = quotes.groupby(["aspect", "sentiment"], dropna=False).ngroup()
    figures = ("period", "listed", "topic")
    turns = [quotes.groupby([opinion, quotes[it]], dropna=False).cumcount() for it in figures]
    # Complaints are what readers open most, and statements of fact least.
    patience = quotes["sentiment"].map({"negative": 1, "positive": 2}).astype(float).fillna(6)
    turns = [turn * patience for turn in turns]
    turns.append(quotes.groupby("reason").cumcount() * patience.clip(upper=2) / REASON_QUOTES)
    pairs = pd.MultiIndex.from_frame(quotes[["segment", "reason"]])
    in_league = pairs.isin(
        list(zip(segment_reasons["segment"], segment_reasons["label"], strict=True))
    )
    turns.append(quotes[in_league].groupby(["segment", "reason"]).cumcount())
    in_order = themes.to_frame("theme").join(quotes["clarity"], how="inner")
    in_order = in_order.sort_values("clarity", ascending=False, kind="stable")
    turns.append(in_order.groupby("theme").cumcount().groupby(level=0).min())

    turn = pd.concat(turns, axis=1).min(axis=1).reindex(quotes.index)
    order = quotes["sentence_id"][turn.sort_values(kind="stable").index].unique()[:MAX_QUOTES]
    place = quotes["sentence_id"].map(pd.Series(range(len(order)), order)).dropna()
    chosen = quotes.loc[place.sort_values(kind="stable").index]
    return chosen.join(tally.reviews[["review_id", "date", "date_precision"]], on="review")


def featured(quotes: pd.DataFrame, targets: Sequence[str]) -> pd.DataFrame:
    """The clearest quote on each leading target, no two from one review or in like words."""
    ranked = quotes.sort_values("clarity", ascending=False, kind="stable")
    clear = ranked["target_key"].where(ranked["clarity"] >= 0.7 * ranked["clarity"].max())
    said = ranked[["review", "sentence"]]
    taken: dict[int, tuple[int, set[str]]] = {}
    for pool in [*(said[clear.isin([target])] for target in targets), *[said] * FEATURED]:
        for row in pool.head(50).itertuples():
            words = set(re.findall(r"\w+", row.sentence.lower()))
            if all(
                row.review != review and len(words & other) < 0.6 * len(words | other)
                for review, other in taken.values()
            ):
                taken[row.Index] = row.review, words
                break
        if len(taken) == FEATURED:
            break
    return quotes.loc[list(taken)]


def split_at_target(quote: Any) -> tuple[str, str, str]:
    """A row's readable sentence as what comes before the target, the target and what follows."""
    text, (start, end) = readable(quote.sentence, offsets(quote, "target"), MAX_QUOTE_CHARS)
    return text[:start], text[start:end], text[end:]


def offsets(quote: Any, span: str) -> list[int]:
    """Where in a row's sentence its `target` or `opinion` lies; an empty span if it has none."""
    ends = [getattr(quote, f"{span}_{it}") - quote.sentence_start for it in ("start", "end")]
    return [0, 0] if any(map(pd.isna, ends)) else [int(it) for it in ends]


def offsets_of(quotes: pd.DataFrame, span: str) -> Ints:
    """The `offsets` of every row."""
    ends = quotes[[f"{span}_start", f"{span}_end"]].astype(float)
    ends = ends.sub(quotes["sentence_start"].astype(float), axis=0)
    return np.where(ends.notna().all(axis=1).to_numpy()[:, None], ends, 0).astype(int)


def _clarity(quotes: pd.DataFrame) -> pd.Series:
    """High for a sure opinion on a named target, alone in a sentence of readable length."""
    sureness = (
        quotes[["aspect_score", "sentiment_score"]]
        .astype(float)
        .prod(axis=1, min_count=1)
        .fillna(0.3)
    )
    length = quotes["sentence"].str.len().clip(lower=1).astype(float)
    fitting = np.exp(-0.25 * np.log(length / IDEAL_CHARS) ** 2)
    crowded = quotes["sentence_id"].duplicated(keep=False)
    # The model is more often wrong about a complaint in a glowing review, and the reverse.
    leaning = quotes["rating"] - (quotes["rating"].min() + quotes["rating"].max()) / 2
    at_odds = leaning * quotes["sentiment"].map({"negative": 1, "positive": -1}).astype(float) > 0
    doubts = (1 - 0.15 * crowded) * (1 - 0.2 * quotes["target"].isna()) * (1 - 0.2 * at_odds)
    return sureness * fitting * doubts
