"""The counts and shares of the report. A review counts once, however often it says a thing."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import norm

from absa_core.records import POLARITIES
from absa_core.report.significance import Counts, Floats, verdicts, wilson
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
    shares = shares.assign(**per_100(shares["negative"], len(tally.reviews)))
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
    differs = verdicts(Counts(groups[:, 0], groups[:, 1]), Counts(wholes[:, 0], wholes[:, 1]))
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
        gap = having.mean() - lacking.mean()
        reach = norm.ppf(0.975) * np.hypot(having.sem(), lacking.sem())
        means = (having.mean(), lacking.mean(), gap, gap - reach, gap + reach)
        rows.append((aspect, len(having), *means, slope, min(len(having), len(lacking)) < THIN))
    return pd.DataFrame(rows, columns=RATING_COLUMNS).sort_values("difference", ignore_index=True)


def per_100(negative: ArrayLike, reviews: ArrayLike) -> dict[str, Floats]:
    """The columns for the reviews that complain in every 100, with Wilson's 95% interval."""
    names = ("per_100", "per_100_low", "per_100_high")
    return {name: 100 * it for name, it in zip(names, wilson(negative, reviews), strict=True)}


def _shares(mentions: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Of the reviews that mention an aspect, those that complain, with Wilson's 95% interval."""
    counts = mentions.groupby(keys, as_index=False).agg(
        reviews=("negative", "size"), negative=("negative", "sum"), positive=("positive", "sum")
    )
    share, low, high = wilson(counts["negative"], counts["reviews"])
    return counts.assign(negative_share=share, low=low, high=high, thin=counts["reviews"] < THIN)
