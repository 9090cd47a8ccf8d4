"""The counts and shares of the report. A review counts once, however often it says a thing."""

import numpy as np
import pandas as pd

from absa_core.evaluation.metrics import Z, share
from absa_core.records import POLARITIES
from absa_core.report.significance import FALSE_ALARM_RATE, WORTH_TESTING, Counts, p_value, z_scores
from absa_core.report.tally import ReviewFacts

THIN = 30
"""A figure drawn from fewer reviews is marked as a thin sample."""

TARGETS_KEPT = 50
RATING_COLUMNS = [
    "aspect",
    "negative",
    "rating_with",
    "rating_without",
    "difference",
    "low",
    "high",
    "adjusted_difference",
    "thin",
]


def aspects(tally: ReviewFacts) -> pd.DataFrame:
    """Ranked by how many reviews complain."""
    shares = _shares(tally.mentions, ["aspect"])
    return shares.sort_values(["negative", "negative_share"], ascending=False, ignore_index=True)


def targets(tally: ReviewFacts) -> pd.DataFrame:
    """Each aspect's most praised and most blamed targets."""
    findings = tally.findings[tally.findings["sentiment"].isin(POLARITIES)]
    counts = findings.groupby(["aspect", "sentiment", "target_key"])["review"].nunique()
    ranked = counts.reset_index(name="reviews").rename(columns={"target_key": "target"})
    ranked = ranked.sort_values(["aspect", "sentiment", "reviews"], ascending=[True, True, False])
    return ranked.groupby(["aspect", "sentiment"]).head(TARGETS_KEPT).reset_index(drop=True)


def trends(tally: ReviewFacts) -> pd.DataFrame:
    shares = _shares(tally.mentions, ["aspect", "period"])
    incomplete = tally.calendar.incomplete if tally.calendar else ()
    return shares.assign(incomplete=shares["period"].isin(incomplete))


def segments(tally: ReviewFacts) -> pd.DataFrame:
    """`differs` is `worse` or `better` where a segment stands out from all the others together."""
    shares = _shares(tally.mentions[tally.mentions["segment"] != ""], ["segment", "aspect"])
    own = shares[["reviews", "negative"]]
    groups = own.to_numpy(dtype=float)[..., None]
    wholes = own.groupby(shares["aspect"]).transform("sum").to_numpy(dtype=float)[..., None]
    scores = z_scores(Counts(groups[:, 0], groups[:, 1]), Counts(wholes[:, 0], wholes[:, 1]))
    differs: list[str | None] = [None] * len(shares)
    for at in np.flatnonzero(np.abs(scores) >= WORTH_TESTING):
        if p_value(Counts(*groups[at]), Counts(*wholes[at])) * len(shares) <= FALSE_ALARM_RATE:
            differs[at] = "worse" if scores[at] > 0 else "better"
    return shares.assign(differs=differs)


def ratings(tally: ReviewFacts) -> pd.DataFrame:
    """The mean rating of reviews with and without each complaint, the widest gap first.

    Complaints come together, so `adjusted_difference` holds the others equal, by least squares.
    """
    rating = tally.reviews["rating"].dropna()
    complaints = tally.mentions[tally.mentions["negative"]]
    masks = {name: rating.index.isin(it["review"]) for name, it in complaints.groupby("aspect")}
    masks = {name: mask for name, mask in masks.items() if 2 <= mask.sum() <= len(mask) - 2}
    design = np.column_stack([*masks.values(), np.ones(len(rating))])
    adjusted = np.linalg.lstsq(design, rating.to_numpy(dtype=float))[0]
    rows = []
    for (aspect, mask), slope in zip(masks.items(), adjusted, strict=False):
        having, lacking = rating[mask], rating[~mask]
        gap, reach = having.mean() - lacking.mean(), Z * np.hypot(having.sem(), lacking.sem())
        means = (having.mean(), lacking.mean(), gap, gap - reach, gap + reach)
        rows.append((aspect, len(having), *means, slope, min(len(having), len(lacking)) < THIN))
    return pd.DataFrame(rows, columns=RATING_COLUMNS).sort_values("difference", ignore_index=True)


def _shares(mentions: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Of the reviews that mention an aspect, those that complain, with Wilson's 95% interval."""
    counts = mentions.groupby(keys, as_index=False).agg(
        reviews=("negative", "size"), negative=("negative", "sum"), positive=("positive", "sum")
    )
    scores = [share(*pair) for pair in zip(counts["negative"], counts["reviews"], strict=True)]
    return counts.assign(
        negative_share=[score.value for score in scores],
        low=[score.low for score in scores],
        high=[score.high for score in scores],
        thin=counts["reviews"] < THIN,
    )
