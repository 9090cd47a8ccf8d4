"""Reviews and complaints by period and segment, from which every figure over time is counted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from absa_core.report.significance import Counts, Floats, Positions
from absa_core.report.tally import ReviewFacts


@dataclass(frozen=True, slots=True)
class Timeline:
    """One aspect's counts, with a row for each period that has reviews and a column per segment."""

    aspect: str
    periods: pd.DatetimeIndex
    segments: pd.Index
    reviews: Floats
    mentions: Floats
    negative: Floats

    def complaints(self, periods: Positions) -> Counts:
        """Of all reviews."""
        return Counts(self.reviews[periods].sum(axis=0), self.negative[periods].sum(axis=0))

    def shares(self, periods: Positions) -> Counts:
        """Of the reviews that mention the aspect."""
        return Counts(self.mentions[periods].sum(axis=0), self.negative[periods].sum(axis=0))


def timelines(tally: ReviewFacts) -> Iterator[Timeline]:
    dated = tally.reviews.dropna(subset="period")
    if dated.empty:
        return
    period, periods = pd.factorize(dated["period"], sort=True)
    segment, segments = pd.factorize(dated["segment"])
    cell = pd.Series(period * len(segments) + segment, dated.index)

    def grid(reviews: pd.Index | pd.Series) -> Floats:
        cells = cell.reindex(reviews).dropna().to_numpy(dtype=np.intp)
        counts = np.bincount(cells, minlength=len(periods) * len(segments))
        return counts.reshape(len(periods), -1).astype(float)

    everyone = grid(dated.index)
    for aspect, mentions in tally.mentions.groupby("aspect"):
        reviews = mentions["review"]
        complaints = grid(reviews[mentions["negative"]])
        yield Timeline(aspect, periods, segments, everyone, grid(reviews), complaints)
