"""Put dates into weeks, months or years, never finer than the dates are."""

from dataclasses import dataclass

import pandas as pd

from absa_core.errors import InputError

_FREQUENCY = {"week": "W-SUN", "month": "M", "year": "Y"}
_PRECISE_ENOUGH = {"week": ["day"], "month": ["day", "month"], "year": ["day", "month", "year"]}
_LABEL = {
    "day": "{0.day} {0:%b %Y}",
    "week": "week of {0.day} {0:%b %Y}",
    "month": "{0:%b %Y}",
    "year": "{0.year}",
}

MIN_PRECISE_SHARE = 0.8
"""A period is used only if this share of the dates fits it; the others are left out of trends."""

MAX_SPAN_IN_WEEKS = pd.Timedelta(weeks=17)


@dataclass(frozen=True, slots=True)
class Calendar:
    """`starts` holds the first day of each review's period, or NaT where it has none."""

    period: str
    starts: pd.Series
    incomplete: tuple[pd.Timestamp, ...]
    too_coarse: int


def calendar_of(dates: pd.Series, precisions: pd.Series, period: str | None) -> Calendar | None:
    """None when there are no dates. With no `period`, weeks for a short span, else months."""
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
        period = "month" if possible[0] == "week" and too_long else possible[0]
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


def label(start: pd.Timestamp, precision: str) -> str:
    """Name a day, or the week, month or year that starts on it."""
    return _LABEL[precision].format(start)
