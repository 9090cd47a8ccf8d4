"""Whether a group of reviews complains more, or less, than chance would have it.

Every array's last axis runs over strata, and groups are compared within a stratum only. So a
group that merely holds more reviews, or more of a stratum that always complains, does not differ.
"""

from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import hypergeom

from absa_core.evaluation.metrics import share

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]

FALSE_ALARM_RATE = 0.01
"""The chance that a section of the report flags anything when nothing differs."""

MIN_GROUP = 10
"""Fewer reviews on either side are not compared."""

WORTH_TESTING = 2.5
"""A z-score below this cannot give a p-value under the false alarm rate."""


@dataclass(frozen=True, slots=True)
class Counts:
    """Reviews, and how many of them complain."""

    reviews: Floats
    negative: Floats

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.reviews + other.reviews, self.negative + other.negative)

    @property
    def rate(self) -> float:
        """Over all strata together; 0 where there are no reviews."""
        return float(self.negative.sum() / max(self.reviews.sum(), 1))


def wilson(hits: ArrayLike, totals: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Shares, and the ends of their 95% intervals."""
    pairs = [(int(hit), int(total)) for hit, total in np.broadcast(hits, totals)]
    scores = {pair: astuple(share(*pair)) for pair in set(pairs)}
    value, low, high = np.reshape([scores[pair] for pair in pairs], (-1, 3)).T
    return value, low, high


def z_scores(group: Counts, whole: Counts) -> Floats:
    """Cochran-Mantel-Haenszel scores with continuity correction; 0 for a group too small."""
    size = np.maximum(whole.reviews, 1)
    rate = whole.negative / size
    excess = (group.negative - group.reviews * rate).sum(axis=-1)
    rest = whole.reviews - group.reviews
    variance = (group.reviews * rest * rate * (1 - rate) / np.maximum(size - 1, 1)).sum(axis=-1)
    comparable = (np.minimum(group.reviews.sum(axis=-1), rest.sum(axis=-1)) >= MIN_GROUP) & (
        variance > 0
    )
    corrected = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
    return np.asarray(np.where(comparable, corrected / np.sqrt(np.maximum(variance, 1e-12)), 0))


def p_value(group: Counts, whole: Counts) -> float:
    """Twice the smaller tail of the exact, stratified form of Fisher's test, for one group.

    Corrected thresholds lie far out in the tail, where the normal curve is much too generous
    to a small group. scipy's `fisher_exact` has no strata.
    """
    drawn, size, negative = (
        it[group.reviews > 0] for it in (group.reviews, whole.reviews, whole.negative)
    )
    lowest = np.maximum(0, drawn + negative - size)
    lengths = (np.minimum(drawn, negative) - lowest + 1).astype(np.intp)
    ends = lengths.cumsum()
    counts = np.arange(lengths.sum()) + (lowest - ends + lengths).repeat(lengths)
    logs = hypergeom.logpmf(counts, *(it.repeat(lengths) for it in (size, negative, drawn)))
    chances, least = np.ones(1), int(lowest.sum())
    for stratum in np.split(np.exp(logs), ends)[:-1]:
        chances = np.convolve(chances, stratum)
        # Without the negligible ends, the work grows with the root of the counts.
        kept = np.flatnonzero(chances > 1e-40)
        chances, least = chances[kept[0] : kept[-1] + 1], least + int(kept[0])
    seen = int(group.negative.sum()) - least
    return min(
        1.0, 2 * float(min(chances[: max(seen + 1, 0)].sum(), chances[max(seen, 0) :].sum()))
    )


def verdicts(groups: Counts, wholes: Counts) -> list[str | None]:
    """For each row, `worse` or `better` if it stands out from the rest of its whole."""
    scores = z_scores(groups, wholes)
    found: list[str | None] = [None] * len(scores)
    for at in np.flatnonzero(np.abs(scores) >= WORTH_TESTING):
        group, whole = (Counts(it.reviews[at], it.negative[at]) for it in (groups, wholes))
        if p_value(group, whole) * len(scores) <= FALSE_ALARM_RATE:
            found[at] = "worse" if scores[at] > 0 else "better"
    return found
