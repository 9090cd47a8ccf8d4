"""Whether a group of reviews complains more, or less, than chance would have it.

Every array's last axis runs over strata, and groups are compared within a stratum only. So a
group that merely holds more reviews, or more of a stratum that always complains, does not differ.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

Floats = NDArray[np.float64]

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
    to a small group.
    """
    chances, least = np.ones(1), 0
    for drawn, size, negative in zip(group.reviews, whole.reviews, whole.negative, strict=True):
        if drawn:
            counts = np.arange(max(0, drawn + negative - size), min(drawn, negative) + 1)
            ways = _log_choose(negative, counts) + _log_choose(size - negative, drawn - counts)
            chances = np.convolve(chances, np.exp(ways - _log_choose(size, np.array(drawn))))
            # Without the negligible ends, the work grows with the root of the counts.
            kept = np.flatnonzero(chances > 1e-40)
            chances, least = chances[kept[0] : kept[-1] + 1], least + int(counts[0] + kept[0])
    seen = int(group.negative.sum()) - least
    return min(
        1.0, 2 * float(min(chances[: max(seen + 1, 0)].sum(), chances[max(seen, 0) :].sum()))
    )


def _log_choose(n: float, k: Floats) -> Floats:
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
