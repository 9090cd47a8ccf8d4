"""Put dates into weeks, months, quarters or years, never finer than the dates are."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from absa_core.errors import InputError

_FREQUENCY = {"week": "W-SUN", "month": "M", "quarter": "Q", "year": "Y"}
_PRECISE_ENOUGH = {
    "week": ["day"],
    "month": ["day", "month"],
    "quarter": ["day", "month"],
    "year": ["day", "month", "year"],
}
_LABEL = {
    "day": "{0.day} {0:%b %Y}",
    "week": "week of {0.day} {0:%b %Y}",
    "month": "{0:%b %Y}",
    "quarter": "Q{0.quarter} {0.year}",
    "year": "{0.year}",
}

MIN_PRECISE_SHARE = 0.8
"""A period is used only if this share of the dates fits it; the others are left out of trends."""

MAX_SPAN_IN_WEEKS = pd.Timedelta(weeks=17)

ENOUGH_REVIEWS = 30
"""A period with fewer reviews is not compared with the one before."""

RECENT_PERIODS = 12
"""A period is chosen for how many reviews this many of the latest have."""


@dataclass(frozen=True, slots=True)
class Calendar:
    """`starts` holds the first day of each review's period, or NaT where it has none."""

    period: str
    starts: pd.Series
    incomplete: tuple[pd.Timestamp, ...]
    too_coarse: int


def calendar_of(dates: pd.Series, precisions: pd.Series, period: str | None) -> Calendar | None:
    """None when there are no dates. With no `period`, the finest that has enough reviews."""
    if period not in (None, *_FREQUENCY):
        raise InputError(f"There is no period {period!r}. Choose from {', '.join(_FREQUENCY)}.")
    dates = dates.dropna()
    if dates.empty:
        return None
    precisions = precisions[dates.index].fillna("day")
    fits = {name: precisions.isin(allowed) for name, allowed in _PRECISE_ENOUGH.items()}
    possible = [name for name in fits if fits[name].mean() >= MIN_PRECISE_SHARE or name == "year"]
    if period is None:
        too_long = dates.max() - dates.min() > MAX_SPAN_IN_WEEKS
        choices = [name for name in possible if name != "week" or not too_long]
        period = next((it for it in choices if _has_enough(dates[fits[it]], it)), choices[0])
    elif period not in possible:
        raise InputError(
            f"Only {fits[period].mean():.0%} of the dates say which {period} they are in. "
            f"Use the period `{possible[0]}`."
        )
    used = dates[fits[period]]
    periods = used.dt.to_period(_FREQUENCY[period])
    first, last = periods.min(), periods.max()
    incomplete = []
    if used.min().normalize() > first.start_time:
        incomplete.append(first.start_time)
    # A date like "March 2024" is stored as the 1st, so it cannot show that March was seen out.
    if used.max().normalize() < last.end_time.normalize():
        incomplete.append(last.start_time)
    return Calendar(period, periods.dt.start_time, tuple(incomplete), len(dates) - len(used))


def previous(start: pd.Timestamp, period: str) -> pd.Timestamp:
    """The first day of the period before the one that begins on `start`."""
    return (start.to_period(_FREQUENCY[period]) - 1).start_time


def _has_enough(dates: pd.Series, period: str) -> bool:
    """Whether there are periods to compare, and a typical recent one has enough reviews."""
    sizes = dates.dt.to_period(_FREQUENCY[period]).value_counts().sort_index()
    return len(sizes) > 1 and bool(sizes.tail(RECENT_PERIODS).median() >= ENOUGH_REVIEWS)


def label(start: pd.Timestamp, precision: str) -> str:
    """Name a day, or the period that starts on it."""
    return _LABEL[precision].format(start)


def review_date(review: Any) -> str | None:
    """Name a row's `date`, as exactly as it is known."""
    if pd.isna(review.date):
        return None
    return label(review.date, "day" if pd.isna(review.date_precision) else review.date_precision)


def day(moment: pd.Timestamp) -> str:
    """As the page's scripts know a period."""
    return str(moment.date().isoformat())
