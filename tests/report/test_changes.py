from datetime import datetime

import numpy as np
import pytest
from scipy.stats import fisher_exact, hypergeom

from absa_core.report.changes import find_changes
from absa_core.report.significance import Counts, p_value
from absa_core.report.summary import summarize
from absa_core.report.tally import tally
from tests.opinion_tables import RATES, any_day, random_reviews, table_of


def flagged(reviews, by=None):
    changes = summarize(table_of(reviews), by=by).changes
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

    (change,) = summarize(
        table_of(random_reviews(4000, rate=rate)), by="branch"
    ).changes.itertuples()
    assert (change.aspect, change.start.month, change.mostly_in) == ("food", 6, "Station")
    assert change.expected_share == pytest.approx(RATES["food"], abs=0.03)


@pytest.mark.parametrize("by", [None, "branch"])
def test_with_shuffled_dates_at_most_one_run_in_twenty_flags_anything(by):
    counted = tally(table_of(random_reviews(2000, rate=service_at(0.85, [8]))), by, None, False)
    periods, rng = counted.reviews["period"].to_numpy(), np.random.default_rng(0)
    shuffles = (rng.permutation(periods)[counted.mentions["review"]] for _ in range(60))
    assert sum(not find_changes(counted.mentions.assign(period=it)).empty for it in shuffles) <= 3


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
