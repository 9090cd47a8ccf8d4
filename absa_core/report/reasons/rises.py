"""Flag the reasons that are new, or rising fast.

The last one, two, three and six periods are each compared with all before them, by Fisher's exact
test on the share of all reviews. No size is asked for: five reviews can be enough.
"""

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

FALSE_ALARM_RATE = 0.01
"""The chance that any reason is flagged when none has changed (Bonferroni)."""

WINDOWS = (1, 2, 3, 6)
MIN_RATIO = 2
"""A slower rise is left to the reason's trend line."""

_COUNTS = ["recent_reviews", "recent_total", "earlier_reviews", "earlier_total"]
_TYPES = {"change": object, "since": "datetime64[ms]", **dict.fromkeys(_COUNTS, "Int64")}


def find_rises(giving: pd.DataFrame, periods: pd.Series) -> pd.DataFrame:
    """A row for each flagged reason, under its label.

    `giving` has the `period` of each `reason` and review that gives it; `periods` of every review.
    """
    totals = periods.dropna().value_counts().sort_index()
    dated = giving.dropna(subset="period")
    windows = [size for size in WINDOWS if size < len(totals)]
    overall = dated["reason"].value_counts().sort_index()
    found = []
    for size in windows:
        since, recent_total = totals.index[-size], int(totals.iloc[-size:].sum())
        earlier_total = int(totals.sum()) - recent_total
        recent = (dated["period"] >= since).groupby(dated["reason"]).sum()
        recent = recent[recent * earlier_total >= MIN_RATIO * (overall - recent) * recent_total]
        earlier = overall[recent.index] - recent
        chance = hypergeom.sf(recent - 1, totals.sum(), recent + earlier, recent_total)
        counts = dict(zip(_COUNTS, (recent, recent_total, earlier, earlier_total), strict=True))
        change = np.where(earlier == 0, "new", "rising")
        rows = pd.DataFrame({"change": change, "since": since, **counts, "chance": chance})
        found.append(rows[rows["chance"] * len(overall) * len(windows) <= FALSE_ALARM_RATE])
    rises = pd.concat(found) if found else pd.DataFrame(columns=[*_TYPES, "chance"])
    rises = rises.sort_values("chance", kind="stable")
    return rises.loc[~rises.index.duplicated(), list(_TYPES)].astype(_TYPES)
