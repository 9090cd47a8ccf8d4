"""Complaints per 100 reviews: in every period, and in the latest against the one before."""

import numpy as np
import pandas as pd

from absa_core.report.aggregates import THIN, per_100
from absa_core.report.periods import ENOUGH_REVIEWS, Calendar, previous
from absa_core.report.significance import FALSE_ALARM_RATE, MIN_GROUP, Counts, p_value, z_scores
from absa_core.report.tally import ReviewFacts
from absa_core.report.timeline import Timeline, timelines

TOO_FEW = "too few to compare"
LATEST_COLUMNS = [
    "aspect",
    "period",
    "reviews",
    "negative",
    "per_100",
    "previous_period",
    "previous_reviews",
    "previous_negative",
    "previous_per_100",
    "verdict",
]


def rates(tally: ReviewFacts) -> pd.DataFrame:
    """A row for each aspect and each period that has reviews, whether or not they mention it."""
    rows = [
        (line.aspect, *counts)
        for line in timelines(tally)
        for counts in zip(line.periods, line.reviews.sum(1), line.negative.sum(1), strict=True)
    ]
    table = pd.DataFrame(rows, columns=["aspect", "period", "reviews", "negative"])
    table = table.astype({"reviews": int, "negative": int})
    return table.assign(
        **per_100(table["negative"], table["reviews"]),
        thin=table["reviews"] < THIN,
        incomplete=table["period"].isin(tally.calendar.incomplete if tally.calendar else ()),
    )


def latest(tally: ReviewFacts) -> pd.DataFrame:
    """A row for each aspect, the largest rise first, and those with too few to compare last."""
    aspects, calendar = tally.mentions["aspect"].nunique(), tally.calendar
    rows = [_latest(line, calendar, aspects) for line in timelines(tally) if calendar]
    table = pd.DataFrame(rows, columns=LATEST_COLUMNS)
    fall = (table["previous_per_100"] - table["per_100"]).where(table["verdict"] != TOO_FEW)
    return table.loc[fall.sort_values(kind="stable").index].reset_index(drop=True)


def _latest(line: Timeline, calendar: Calendar, aspects: int) -> tuple[object, ...]:
    period = line.periods[-1]
    just_begun = period in calendar.incomplete and line.reviews[-1].sum() < ENOUGH_REVIEWS
    if just_begun and len(line.periods) > 2:
        period = line.periods[-2]
    earlier = previous(period, calendar.period)
    now, before = (line.complaints(np.flatnonzero(line.periods == it)) for it in (period, earlier))
    verdict = _verdict(now, before, aspects)
    return (line.aspect, period, *_figures(now), earlier, *_figures(before), verdict)


def _figures(counts: Counts) -> tuple[int, int, float]:
    reviews = int(counts.reviews.sum())
    return reviews, int(counts.negative.sum()), 100 * counts.rate if reviews else np.nan


def _verdict(now: Counts, before: Counts, aspects: int) -> str:
    both = now + before
    few_reviews = min(now.reviews.sum(), before.reviews.sum()) < ENOUGH_REVIEWS
    if few_reviews or both.negative.sum() < MIN_GROUP:
        return TOO_FEW
    rise = now.rate - before.rate
    # Within segments and over them all, the complaints must move the same way.
    if z_scores(now, both) * rise > 0 and p_value(now, both) * aspects <= FALSE_ALARM_RATE:
        return "more" if rise > 0 else "fewer"
    return "no clear change"
