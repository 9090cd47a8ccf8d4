"""Rank the segments by how many of their reviews complain about any aspect."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.stats import betabinom

from absa_core.report.aggregates import THIN, per_100
from absa_core.report.reasons import Reasons
from absa_core.report.significance import Counts, Floats, verdicts
from absa_core.report.tally import ReviewFacts

PRIOR_REVIEWS = (2, 200)
"""The mean weighs as much as this many of a segment's own reviews, at least and at most."""

TOP_REASONS = 3
MIN_REASON_REVIEWS = 2


def league(tally: ReviewFacts, reasons: Reasons) -> pd.DataFrame:
    """A row for each segment, the worst first by `shrunk_per_100`."""
    reviews = tally.reviews[tally.reviews["segment"] != ""]
    complains = reviews.index.isin(tally.mentions["review"][tally.mentions["negative"]])
    table = (
        reviews.assign(negative=complains)
        .groupby("segment", as_index=False)
        .agg(reviews=("negative", "size"), negative=("negative", "sum"))
    )
    own = Counts(*(table[[name]].to_numpy(dtype=float) for name in ("reviews", "negative")))
    everyone = Counts(*(np.full_like(it, it.sum()) for it in (own.reviews, own.negative)))
    names = top_reasons(tally, reasons).groupby("segment")["reason"].agg(", ".join)
    table = table.assign(
        **per_100(table["negative"], table["reviews"]),
        shrunk_per_100=100 * _shrunk(own).ravel(),
        thin=table["reviews"] < THIN,
        differs=verdicts(own, everyone),
        top_reasons=table["segment"].map(names),
    )
    return table.sort_values(["shrunk_per_100", "per_100"], ascending=False, ignore_index=True)


def top_reasons(tally: ReviewFacts, reasons: Reasons) -> pd.DataFrame:
    """Each `segment`'s commonest specific complaints: their `label`, `reason` and `reviews`."""
    specific = reasons.table[(reasons.table["sentiment"] == "negative") & ~reasons.table["vague"]]
    labels = reasons.members[reasons.members.isin(specific.index)]
    giving = pd.DataFrame({"label": labels, "review": tally.findings["review"][labels.index]})
    giving = giving.drop_duplicates().join(tally.reviews["segment"], on="review")
    counts = giving.groupby(["segment", "label"]).size().reset_index(name="reviews")
    counts = counts[counts["reviews"] >= MIN_REASON_REVIEWS]
    top = (
        counts.sort_values("reviews", ascending=False, kind="stable")
        .groupby("segment")
        .head(TOP_REASONS)
    )
    return top.join(specific["reason"], on="label")


def _shrunk(counts: Counts) -> Floats:
    """Empirical Bayes: the more alike the segments are, the more the mean counts for each."""
    mean = counts.rate
    if mean in (0, 1):
        return np.full_like(counts.reviews, mean)

    def misfit(log_weight: float) -> float:
        prior = np.exp(log_weight) * np.array([mean, 1 - mean])
        return -float(betabinom.logpmf(counts.negative, counts.reviews, *prior).sum())

    weight = float(np.exp(minimize_scalar(misfit, bounds=np.log(PRIOR_REVIEWS)).x))
    return (counts.negative + weight * mean) / (counts.reviews + weight)
