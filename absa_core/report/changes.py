"""Find the stretches of time in which an aspect draws more or fewer complaints per 100 reviews.

Binary segmentation proposes `spike`s, which differ from the periods on both sides, and the cuts
between levels. A level is a `step` from the level before it, unless a straight line explains the
levels as well: then the change is `gradual`. The search sets spikes aside, but a flag is kept
only if it holds for all the reviews of the dates that it names. The false alarm rate is split
evenly over the aspects, the kinds and the stretches of a kind (Bonferroni).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
import pandas as pd

from absa_core.report.significance import (
    FALSE_ALARM_RATE,
    WORTH_TESTING,
    Counts,
    Positions,
    p_value,
    z_scores,
)
from absa_core.report.tally import ReviewFacts
from absa_core.report.timeline import Timeline, timelines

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
    "kind",
    "all_reviews",
    "per_100",
    "baseline_start",
    "baseline_end",
    "baseline_reviews",
    "baseline_negative",
    "baseline_per_100",
]
LONGEST_SPIKE = 12
KINDS = 4
"""Spikes of one period, longer spikes, steps and gradual changes."""

TESTED_EXACTLY = 3
"""How many stretches of each kind, those with the highest z-scores, get the exact test."""

LINE_EXPLAINS = 0.9
"""Steps are a gradual change if a line explains this much of them. Of one step, it explains 3/4."""


@dataclass(frozen=True, slots=True)
class _Flag:
    """`periods` against `baseline`, as one of so many `comparisons` of its kind."""

    kind: str
    periods: Positions
    baseline: Positions
    comparisons: int


def find_changes(tally: ReviewFacts) -> pd.DataFrame:
    """A row for each flag, the latest first."""
    aspects = tally.mentions["aspect"].nunique()
    rows = [row for line in timelines(tally) for row in _Search(line, aspects).rows()]
    changes = pd.DataFrame(rows, columns=COLUMNS)
    return changes.sort_values(["end", "start"], ascending=False, ignore_index=True)


class _Search:
    def __init__(self, line: Timeline, aspects: int) -> None:
        self.line, self.aspects = line, aspects
        self.count = len(line.periods)
        self.ordinary = np.ones(self.count, dtype=bool)
        self.spikes: list[_Flag] = []

    def rows(self) -> Iterator[dict[str, object]]:
        bounds = self._pruned([0, *self._cuts(0, self.count), self.count])
        for flag in (*self.spikes, *self._steps_and_lines(bounds)):
            corrected = self._corrected_p(flag)
            if corrected <= FALSE_ALARM_RATE and (row := _describe(self.line, flag)):
                yield row | {"p_value": corrected}

    def _score(self, periods: Positions, baseline: Positions) -> float:
        inside = self.line.complaints(periods)
        return float(z_scores(inside, inside + self.line.complaints(baseline)))

    def _corrected_p(self, flag: _Flag) -> float:
        inside = self.line.complaints(flag.periods)
        whole = inside + self.line.complaints(flag.baseline)
        if abs(z_scores(inside, whole)) < WORTH_TESTING:
            return 1.0
        return p_value(inside, whole) * self.aspects * KINDS * flag.comparisons

    def _without_spikes(self, periods: Positions) -> Positions:
        return periods[self.ordinary[periods]]

    def _cuts(self, start: int, stop: int) -> list[int]:
        """Where the level changes between two positions. Spikes met on the way are set aside."""
        while flag := self._strongest(self._without_spikes(np.arange(start, stop))):
            first, last = int(flag.periods[0]), int(flag.periods[-1])
            if flag.kind == "step":
                return [*self._cuts(start, first), first, *self._cuts(first, stop)]
            periods = np.arange(first, last + 1)
            baseline = np.setdiff1d(np.arange(start, stop), periods)
            self.spikes.append(_Flag("spike", periods, baseline, flag.comparisons))
            self.ordinary[periods] = False
        return []

    def _strongest(self, periods: Positions) -> _Flag | None:
        def evidence(flag: _Flag) -> float:
            return self._score(flag.periods, flag.baseline) ** 2 / 2 - float(
                np.log(flag.comparisons)
            )

        flags = sorted(self._candidates(periods), key=evidence, reverse=True)
        flag = next((it for it in flags if self._corrected_p(it) <= FALSE_ALARM_RATE), None)
        if flag and flag.baseline.tolist() == [0] and len(flag.periods) > 1:
            # One bad period at the outset is a spike, and no standard that the rest improve on.
            outset = _Flag("spike", flag.baseline, flag.periods, flag.comparisons)
            return outset if self._score(outset.periods, outset.baseline) > 0 else flag
        return flag

    def _candidates(self, periods: Positions) -> Iterator[_Flag]:
        count = len(periods)
        reviews, negative = (
            np.pad(cells[periods].cumsum(axis=0), ((1, 0), (0, 0)))
            for cells in (self.line.reviews, self.line.negative)
        )

        def scores(start: Positions, stop: Positions) -> np.ndarray:
            inside = Counts(reviews[stop] - reviews[start], negative[stop] - negative[start])
            return np.abs(z_scores(inside, Counts(reviews[-1], negative[-1])))

        steps = [(np.arange(1, count), np.full(max(count - 1, 0), count))]
        lengths = range(1, LONGEST_SPIKE + 1)
        spikes = [(np.arange(1, count - n), np.arange(1 + n, count)) for n in lengths]
        for kind, edges in (("step", steps), ("spike", spikes[:1]), ("spike", spikes[1:])):
            starts, stops = np.concatenate(edges, axis=1)
            ranking = np.argsort(-np.concatenate([scores(*it) for it in edges]))
            # As many as the whole timeline offers, however short the part that is searched.
            comparisons = max(len(starts), (self.count - 1) * len(edges))
            for best in ranking[:TESTED_EXACTLY]:
                before, inside, after = np.split(periods, [starts[best], stops[best]])
                if kind == "step" or self._stands_out(inside, before, after):
                    yield _Flag(kind, inside, np.concatenate([before, after]), comparisons)

    def _stands_out(self, inside: Positions, before: Positions, after: Positions) -> bool:
        """In a series that only rises, no stretch is below the periods on both its sides."""
        left, right = self._score(inside, before), self._score(inside, after)
        return left * right > 0 and min(abs(left), abs(right)) >= WORTH_TESTING

    def _step(self, before: int, start: int, stop: int) -> _Flag:
        return _Flag("step", np.arange(start, stop), np.arange(before, start), self.count - 1)

    def _pruned(self, bounds: list[int]) -> list[int]:
        """Later cuts shorten the levels beside a cut, which may then no longer differ."""
        while len(bounds) > 2:
            steps = (self._step(*bounds[at : at + 3]) for at in range(len(bounds) - 2))
            p_values = [self._corrected_p(step) for step in steps]
            if max(p_values) <= FALSE_ALARM_RATE:
                break
            del bounds[1 + int(np.argmax(p_values))]
        return bounds

    def _steps_and_lines(self, bounds: list[int]) -> Iterator[_Flag]:
        def rises(at: int) -> bool:
            step = self._step(*bounds[at - 1 : at + 2])
            return self._score(step.periods, step.baseline) > 0

        on_a_line = np.zeros(self.count, dtype=bool)
        for _, cuts in groupby(range(1, len(bounds) - 1), rises):
            chain = list(cuts)
            for at in reversed(chain):
                levels = bounds[chain[0] - 1 : at + 2]
                if self._is_a_line(levels) and (flag := self._gradual(levels[0], levels[-1], 1)):
                    on_a_line[levels[0] : levels[-1]] = True
                    yield flag
                    break
                step = self._step(*bounds[at - 1 : at + 2])
                # A return to the earlier level is the end of a flag, not the start of another.
                returns = (
                    at == chain[0] > 1
                    and abs(self._score(step.periods, np.arange(bounds[at - 2], bounds[at - 1])))
                    < WORTH_TESTING
                )
                if not returns:
                    yield step
        for start, stop in pairwise(bounds):
            if not on_a_line[start] and (flag := self._gradual(start, stop, len(bounds) - 1)):
                yield flag

    def _is_a_line(self, bounds: list[int]) -> bool:
        """Compare the chi-squared of a line with that of the levels, less the price of each cut."""
        periods = self._without_spikes(np.arange(bounds[0], bounds[-1]))
        whole = self.line.complaints(periods)
        rate = whole.negative / np.maximum(whole.reviews, 1)
        excess = self.line.negative[periods].sum(axis=1) - self.line.reviews[periods] @ rate
        variance = self.line.reviews[periods] @ (rate * (1 - rate)) + 1e-12
        days = (self.line.periods[periods] - self.line.periods[0]).days.to_numpy(dtype=float)
        days = days - np.average(days, weights=variance)
        line = (days @ excess) ** 2 / (days**2 @ variance + 1e-12)
        level = np.unique(np.searchsorted(bounds, periods, side="right"), return_inverse=True)[1]
        levels = (np.bincount(level, excess) ** 2 / np.bincount(level, variance)).sum()
        price = 2 * (len(bounds) - 2) * np.log(self.count)
        return bool(line >= min(LINE_EXPLAINS * levels, levels - price))

    def _gradual(self, start: int, stop: int, comparisons: int) -> _Flag | None:
        """The last third of the reviews against the first, in whole periods, if they differ."""
        if stop - start < 3:
            return None
        periods = np.arange(start, stop)
        sizes = self.line.reviews[periods].sum(axis=1)
        middles = (sizes.cumsum() - sizes / 2) / sizes.sum()
        first = periods[(middles < 1 / 3) | (periods == start)]
        last = periods[(middles > 2 / 3) | (periods == stop - 1)]
        late, early = self._without_spikes(last), self._without_spikes(first)
        ordinary = _Flag("gradual", late, early, comparisons)
        if self._corrected_p(ordinary) > FALSE_ALARM_RATE:
            return None
        return _Flag("gradual", last, first, comparisons)


def _describe(line: Timeline, flag: _Flag) -> dict[str, object] | None:
    """The flag's row; None if another way of counting its reviews points the other way."""
    inside, baseline = line.complaints(flag.periods), line.complaints(flag.baseline)
    mentions, usual_mentions = line.shares(flag.periods), line.shares(flag.baseline)
    sign = float(np.sign(z_scores(inside, inside + baseline)))
    expected_share = _expected(mentions, usual_mentions).rate
    shares = (
        expected_share,
        usual_mentions.rate if usual_mentions.reviews.any() else mentions.rate,
    )
    against = any(sign * (mentions.rate - share) < -1e-9 for share in shares)
    if against or sign * (inside.rate - baseline.rate) <= 0:
        return None
    if _is_only_talk(inside, baseline, mentions, usual_mentions, sign):
        return None
    excess = sign * (inside.negative - _expected(inside, baseline).negative)
    leader = excess.argmax()
    # Its part of the change must be most of it, and well over its part of the reviews.
    part = inside.reviews[leader] / inside.reviews.sum()
    leads = excess[leader] > excess.sum() * max(0.5, 0.25 + part)
    return {
        "aspect": line.aspect,
        "start": line.periods[flag.periods[0]],
        "end": line.periods[flag.periods[-1]],
        "ongoing": bool(flag.periods[-1] == len(line.periods) - 1),
        "direction": "worse" if sign > 0 else "better",
        "reviews": int(mentions.reviews.sum()),
        "negative": int(mentions.negative.sum()),
        "negative_share": mentions.rate,
        "expected_share": expected_share,
        "mostly_in": line.segments[leader] if leads else None,
        "kind": flag.kind,
        "all_reviews": int(inside.reviews.sum()),
        "per_100": 100 * inside.rate,
        "baseline_start": line.periods[flag.baseline[0]],
        "baseline_end": line.periods[flag.baseline[-1]],
        "baseline_reviews": int(baseline.reviews.sum()),
        "baseline_negative": int(baseline.negative.sum()),
        "baseline_per_100": 100 * baseline.rate,
    }


def _is_only_talk(
    inside: Counts, baseline: Counts, mentions: Counts, usual_mentions: Counts, sign: float
) -> bool:
    """Whether the other mentions moved with the complaints, and the share did not clearly move.

    So it goes when reviews grow longer, or when a flood of others dilutes them.
    """
    others, usual_others = (
        Counts(everyone.reviews, it.reviews - it.negative)
        for everyone, it in ((inside, mentions), (baseline, usual_mentions))
    )
    talk = sign * z_scores(others, others + usual_others)
    share = sign * z_scores(mentions, mentions + usual_mentions)
    return bool(talk >= 1 and share < WORTH_TESTING)


def _expected(inside: Counts, baseline: Counts) -> Counts:
    """At each segment's own rate in the baseline. One that is not in it has none to differ from."""
    usual = inside.reviews * baseline.negative / np.maximum(baseline.reviews, 1)
    return Counts(inside.reviews, np.where(baseline.reviews > 0, usual, inside.negative))
