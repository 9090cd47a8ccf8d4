from dataclasses import replace
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import fisher_exact, hypergeom

from absa_core.report.changes import find_changes
from absa_core.report.rates import latest
from absa_core.report.reasons.rises import find_rises
from absa_core.report.reasons.table import find_reasons, reviews_giving
from absa_core.report.significance import Counts, p_value
from absa_core.report.tally import tally
from tests.opinion_tables import RATES, any_day, opinion, random_reviews, series, table_of


def counted(table, by=None):
    return tally(table, by, "month", False)


def flagged(reviews, by=None):
    changes = find_changes(counted(table_of(reviews), by))
    return [(it.aspect, it.start.month, it.end.month, it.direction) for it in changes.itertuples()]


def service_at(changed, months):
    def rate(aspect, day, branch):
        return changed if aspect == "service" and day.month in months else RATES[aspect]

    return rate


@pytest.mark.parametrize(
    ("changed", "months", "expected"),
    [
        (0.85, [8], [(8, 8, "worse")]),
        (0.85, [1], [(1, 1, "worse")]),
        (0.85, [12], [(12, 12, "worse")]),
        (0.9, [3, 9], [(9, 9, "worse"), (3, 3, "worse")]),
        (0.75, [4, 5, 6], [(4, 6, "worse")]),
        (0.1, [9, 10, 11, 12], [(9, 12, "better")]),
    ],
)
def test_a_planted_change_is_flagged_and_nothing_else(changed, months, expected):
    reviews = random_reviews(2000, rate=service_at(changed, months))
    assert flagged(reviews) == [("service", *it) for it in expected]


def test_a_surge_at_one_branch_names_it():
    def rate(aspect, day, branch):
        return 0.95 if (aspect, day.month, branch) == ("food", 6, "Station") else RATES[aspect]

    facts = counted(table_of(random_reviews(4000, rate=rate)), "branch")
    (change,) = find_changes(facts).itertuples()
    assert (change.aspect, change.start.month, change.mostly_in) == ("food", 6, "Station")
    assert change.expected_share == pytest.approx(RATES["food"], abs=0.03)


@pytest.mark.parametrize("by", [None, "branch"])
def test_with_shuffled_dates_at_most_one_run_in_twenty_flags_anything(by):
    facts = counted(table_of(random_reviews(2000, rate=service_at(0.85, [8]))), by)
    periods, rng = facts.reviews["period"].to_numpy(), np.random.default_rng(0)
    members, alarms = find_reasons(facts).members, 0
    for _ in range(60):
        shuffled = replace(facts, reviews=facts.reviews.assign(period=rng.permutation(periods)))
        moved = latest(shuffled)["verdict"].isin(["more", "fewer"]).any()
        rises = find_rises(reviews_giving(shuffled, members), shuffled.reviews["period"])
        alarms += moved or not (find_changes(shuffled).empty and rises.empty)
    assert alarms <= 3


SIZES = st.sampled_from([5, 20, 100, 400])


@settings(max_examples=60)
@given(st.lists(st.tuples(SIZES, st.integers(0, 5)), min_size=2, max_size=30))
def test_a_series_that_only_worsens_is_never_called_better(months):
    sizes, fifths = zip(*months, strict=True)
    facts = counted(series([(n, n * it // 5) for n, it in zip(sizes, sorted(fifths), strict=True)]))
    assert "better" not in set(find_changes(facts)["direction"])
    assert "fewer" not in set(latest(facts)["verdict"])


@settings(max_examples=40)
@given(st.lists(st.tuples(SIZES, st.sampled_from([1, 1, 1, 2, 4])), min_size=3, max_size=30))
def test_a_flag_and_its_baseline_count_every_review_of_their_dates(months):
    table = series([(size, size * fifths // 5) for size, fifths in months])
    rows = table.select(["date", "sentiment"]).to_pandas()
    complains = rows["sentiment"] == "negative"
    for flag in find_changes(counted(table)).itertuples():
        inside = rows["date"].between(flag.start, flag.end)
        usual = rows["date"].between(flag.baseline_start, flag.baseline_end) & ~inside
        assert (flag.reviews, flag.negative) == (inside.sum(), complains[inside].sum())
        assert flag.baseline_reviews == usual.sum()
        assert flag.baseline_negative == complains[usual].sum()
        assert (flag.direction == "worse") == (complains[inside].mean() > complains[usual].mean())


def test_a_slow_rise_is_one_flag_that_still_goes_on():
    (flag,) = find_changes(counted(series([(200, 30 + n) for n in range(48)]))).itertuples()
    assert (flag.kind, flag.direction, flag.ongoing) == ("gradual", "worse", True)


def test_a_step_after_a_spike_counts_the_spike_in_its_baseline():
    months = [(200, it) for it in (40, 40, 40, 160, 40, 40, 40, 40, 110, 110, 110, 110)]
    step, spike = find_changes(counted(series(months))).itertuples()
    assert (spike.kind, spike.start.month, spike.end.month) == ("spike", 4, 4)
    assert (step.kind, step.start.month, step.baseline_negative) == ("step", 9, 440)


@pytest.mark.parametrize(
    ("months", "period", "verdict"),
    [
        ([(200, 40), (200, 80)], 2, "more"),
        ([(200, 80), (200, 40)], 2, "fewer"),
        ([(200, 40), (200, 44)], 2, "no clear change"),
        ([(200, 40), (12, 12)], 2, "too few to compare"),
        ([(200, 1), (200, 4)], 2, "too few to compare"),
        ([(200, 40), (0, 0), (200, 80)], 3, "too few to compare"),
        # A month that has only just begun is passed over.
        ([(200, 40), (200, 80), (3, 0)], 2, "more"),
    ],
)
def test_the_latest_period_is_set_against_the_one_before(months, period, verdict):
    (row,) = latest(counted(series(months))).itertuples()
    assert (row.period.month, row.previous_period.month) == (period, period - 1)
    assert (row.reviews, row.negative) == months[period - 1]
    assert (row.previous_reviews, row.previous_negative) == months[period - 2]
    assert row.verdict == verdict


@pytest.mark.parametrize("seed", range(3))
def test_a_flood_of_other_complaints_makes_no_aspect_better(seed):
    flood = [[opinion("service", "negative", date=pd.Timestamp("2025-08-15"))]] * 1200
    assert flagged(random_reviews(2000, seed) + flood) == [("service", 8, 8, "worse")]


def test_a_change_of_volume_is_not_a_change_of_sentiment():
    def day(rng):
        return datetime(2025, 8, 15) if rng.random() < 0.5 else any_day(rng)

    assert flagged(random_reviews(3000, day=day)) == []


def test_a_change_in_the_mix_of_segments_is_not_a_change_of_sentiment():
    reviews = random_reviews(
        3000,
        rate=lambda aspect, day, branch: 0.7 if branch == "Station" else 0.1,
        branch=lambda rng, day: (
            "Station" if rng.random() < (0.9 if day.month == 8 else 0.2) else "Quay"
        ),
    )
    assert ("food", 8, 8, "worse") in flagged(reviews)
    assert flagged(reviews, by="branch") == []


def counts(reviews, negative):
    return Counts(np.array(reviews, float), np.array(negative, float))


@pytest.mark.parametrize(("size", "negative"), [(12, 9), (400, 20), (3000, 700)])
def test_one_stratum_is_fishers_test(size, negative):
    cells = [[negative, size - negative], [1000, 4000]]
    tails = [fisher_exact(cells, alternative=side).pvalue for side in ("less", "greater")]
    found = p_value(counts([size], [negative]), counts([size + 5000], [negative + 1000]))
    assert found == pytest.approx(2 * min(tails), rel=1e-6, abs=0)


def test_strata_add_up_as_independent_draws():
    first, second = hypergeom(50, 20, 10), hypergeom(80, 70, 30)
    tail = sum(first.pmf(k) * second.sf(36 - k) for k in range(11))
    assert p_value(counts([10, 30], [8, 29]), counts([50, 80], [20, 70])) == pytest.approx(2 * tail)
