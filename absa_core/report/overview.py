"""Choose what the first screen leads with."""

import pandas as pd

from absa_core.report.rates import TOO_FEW
from absa_core.report.summary import Summary

TOP_REASONS = 7
FLAGGED_REASONS = 2
"""So many places among the top reasons go to those that are new or rising, however small."""


def first_reasons(summary: Summary) -> pd.DataFrame:
    """The specific complaints, each with its `label`."""
    table = summary.reasons
    specific = table[(table["sentiment"] == "negative") & ~table["vague"]]
    flagged = specific.index[specific["flagged"]][:FLAGGED_REASONS]
    chosen = [*flagged, *specific.index.drop(flagged)][:TOP_REASONS]
    return specific.loc[sorted(chosen)].reset_index(names="label")


def worst_cells(summary: Summary) -> pd.DataFrame:
    """The segments that are worse on an aspect, first that with the most complaints too many."""
    worse = summary.segments[summary.segments["differs"] == "worse"]
    shares = summary.aspects.set_index("aspect")["negative_share"]
    overall = worse["aspect"].map(shares).astype(float)
    worse = worse.assign(overall=overall, excess=worse["negative"] - overall * worse["reviews"])
    return worse.sort_values("excess", ascending=False)


def news(summary: Summary) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The row of `latest` to lead with, and the row of `changes` behind it, if there is one.

    A rise in the latest period leads, then a worsening that still goes on, and then a fall.
    """
    latest, changes = summary.latest, summary.changes
    rising = latest[latest["verdict"] == "more"]
    worse = changes[changes["ongoing"].astype(bool) & (changes["direction"] == "worse")]
    worse = worse.loc[(worse["baseline_per_100"] - worse["per_100"]).sort_values().index]
    worse = worse.head(1 if rising.empty else 0)
    commonest = latest.sort_values("negative", ascending=False, kind="stable")
    choices = [
        rising,
        latest[latest["aspect"].isin(worse["aspect"])],
        latest[latest["verdict"] == "fewer"].iloc[::-1],
        commonest[commonest["verdict"] != TOO_FEW],
        commonest,
    ]
    return pd.concat(choices).head(1), worse
