"""Find the stretches of time in which an aspect's share of complaints really differs.

Three kinds of stretch are tried against all other periods: one period, a run of a few, and
everything since some period. The false alarm rate is split evenly over the aspects, the kinds
and the stretches of a kind (Bonferroni). Once one is flagged, the search goes on inside it and
outside it separately, so that a surge does not make the ordinary months look good.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from absa_core.report.significance import FALSE_ALARM_RATE, WORTH_TESTING, Counts, p_value, z_scores

COLUMNS = [
    "aspect",
    "start",
    "end",
    "ongoing",
    "direction",
    "reviews",
    "negative",
    "negative_share",
    "expected_share",
    "p_value",
    "mostly_in",
]
LONGEST_RUN = 12
KINDS = 3
TESTED_EXACTLY = 3
"""How many stretches of each kind, those with the highest z-scores, get the exact test."""

Positions = NDArray[np.intp]


@dataclass(frozen=True, slots=True)
class _Stretch:
    periods: Positions
    inside: Counts
    whole: Counts
    p_value: float
    evidence: float


def find_changes(mentions: pd.DataFrame) -> pd.DataFrame:
    """A row for each flagged stretch: those still going on first, then the latest first."""
    dated = mentions.dropna(subset="period")
    aspects = dated["aspect"].nunique()
    rows = []
    for aspect, group in dated.groupby("aspect"):
        period, periods = pd.factorize(group["period"], sort=True)
        segment, segments = pd.factorize(group["segment"])
        grid = Counts(*np.zeros((2, len(periods), len(segments))))
        np.add.at(grid.reviews, (period, segment), 1)
        np.add.at(grid.negative, (period, segment), group["negative"].to_numpy(dtype=float))
        for stretch in _search(grid, np.arange(len(periods)), aspects):
            start, end = periods[stretch.periods[0]], periods[stretch.periods[-1]]
            when = {"start": start, "end": end, "ongoing": end == dated["period"].max()}
            rows.append({"aspect": aspect, **when, **_describe(stretch, segments)})
    changes = pd.DataFrame(rows, columns=COLUMNS)
    return changes.sort_values(["end", "start"], ascending=False, ignore_index=True)


def _search(grid: Counts, periods: Positions, aspects: int) -> Iterator[_Stretch]:
    found = max(_flagged(grid, periods, aspects), key=lambda it: it.evidence, default=None)
    if found:
        yield found
        yield from _search(grid, found.periods, aspects)
        yield from _search(grid, np.setdiff1d(periods, found.periods), aspects)


def _flagged(grid: Counts, periods: Positions, aspects: int) -> Iterator[_Stretch]:
    count = len(periods)
    reviews, negative = (
        np.pad(cells[periods].cumsum(axis=0), ((1, 0), (0, 0)))
        for cells in (grid.reviews, grid.negative)
    )
    whole = Counts(reviews[-1], negative[-1])

    def between(start: Positions, stop: Positions) -> Counts:
        return Counts(reviews[stop] - reviews[start], negative[stop] - negative[start])

    # Of two periods, the later one is the change. A run from the start mirrors a "since".
    singles = [(np.arange(count == 2, count), np.arange(count == 2, count) + 1)]
    since = [(np.arange(2, count - 1), np.full(max(count - 3, 0), count))]
    runs = [(np.arange(1, count - n), np.arange(1 + n, count)) for n in range(2, LONGEST_RUN + 1)]
    for kind in (singles, since, runs):
        starts, stops = np.concatenate(kind, axis=1)
        scores = np.abs(np.concatenate([z_scores(between(*edges), whole) for edges in kind]))
        comparisons = aspects * KINDS * len(starts)
        for best in np.argsort(-scores)[:TESTED_EXACTLY]:
            if scores[best] < WORTH_TESTING:
                break
            inside = between(starts[best], stops[best])
            corrected = p_value(inside, whole) * comparisons
            if corrected <= FALSE_ALARM_RATE:
                evidence = scores[best] ** 2 / 2 - np.log(comparisons)
                yield _Stretch(
                    periods[starts[best] : stops[best]], inside, whole, corrected, evidence
                )


def _describe(stretch: _Stretch, segments: pd.Index) -> dict[str, object]:
    inside, whole = stretch.inside, stretch.whole
    rest = whole.reviews - inside.reviews
    usual = (whole.negative - inside.negative) / np.maximum(rest, 1)
    # A segment seen in no other period has nothing to differ from.
    expected = np.where(rest > 0, inside.reviews * usual, inside.negative)
    reviews, negative = inside.reviews.sum(), inside.negative.sum()
    sign = np.sign(z_scores(inside, whole))
    excess = sign * (inside.negative - expected)
    leader = excess.argmax()
    # Its part of the change must be most of it, and well over its part of the reviews.
    leads = excess[leader] > excess.sum() * max(0.5, 0.25 + inside.reviews[leader] / reviews)
    return {
        "direction": "worse" if sign > 0 else "better",
        "reviews": int(reviews),
        "negative": int(negative),
        "negative_share": negative / reviews,
        "expected_share": expected.sum() / reviews,
        "p_value": stretch.p_value,
        "mostly_in": segments[leader] if leads else None,
    }
