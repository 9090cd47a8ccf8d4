from math import log

import pytest

from absa_core.config import CalibrationSettings
from absa_core.teaching.calibration import aspect_shifts, lift, target_counts
from absa_core.teaching.table import LABELS, UNLISTED, label_table

ASPECTS = ["battery", "brand", "mouse"]


def table(battery, brand):
    return label_table(
        {"sentence": f"{aspect} {it}", "aspect": aspect, "confidence": score}
        for aspect, score in (("battery", battery), ("brand", brand))
        for it in range(15)
    )


def shifts(unlisted=0, told=0, judged=True, targets=(0, 0)):
    """Of 40 sentences, 16 judge the battery, 4 the brand, and `unlisted` something else."""
    aspects = ["battery"] * 16 + ["brand"] * 4 + [UNLISTED] * 20
    labels = label_table(
        {"sentence": str(at), "aspect": aspect, "confidence": float(at < 20 + unlisted)}
        for at, aspect in enumerate(aspects)
    )
    verdicts = labels if judged else LABELS.empty_table()
    return aspect_shifts(labels, verdicts, told, ASPECTS, CalibrationSettings(), targets)


def test_a_rare_aspect_is_lowered():
    expected = [1.5 * 0.5 + 0.1 * log(share) - 1 for share in (0.4, 0.1, 0.01)]
    assert shifts(unlisted=20) == pytest.approx(expected)


def test_aspects_are_raised_up_to_a_bound_where_all_opinions_are_on_them():
    assert shifts() == pytest.approx([0.4, 0.5 + 0.1 * log(0.1), 0.5 + 0.1 * log(0.01)])


@pytest.mark.parametrize(
    ("targets", "change"),
    [((810, 1000), 0), ((380, 450), 0.217), ((0, 5), -7 * 4.05 / 55), ((100, 1000), -0.7)],
)
def test_aspects_move_with_the_share_of_named_things_that_are_listed(targets, change):
    assert shifts(20, targets=targets) - shifts(20) == pytest.approx([change] * 3, abs=1e-6)


def test_an_aspect_of_which_the_teachers_are_seldom_sure_is_lowered():
    labels = table(0.95, 0.5)
    lowered, plain = (
        aspect_shifts(labels, labels, 0, ASPECTS, CalibrationSettings(vague=it, max_shift=9))
        for it in (1, 0)
    )
    assert lowered - plain == pytest.approx([0, -0.35 * 7.5 / 12.5, 0], abs=1e-6)


def test_only_likely_opinions_with_a_target_are_counted():
    rows = [("battery", 0.9, 3), (UNLISTED, 0.9, 3), ("battery", 0.2, 3), ("battery", 0.9, 0)]
    labels = label_table(
        {"sentence": "a", "aspect": name, "confidence": score, "target_start": 0, "target_end": end}
        for name, score, end in rows
    )
    assert target_counts(labels) == (1, 2)


def test_a_hundred_labels_halve_the_shifts():
    assert shifts(told=100) == pytest.approx(shifts() / 2)


def test_without_a_judge_nothing_is_shifted():
    assert shifts(judged=False).tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("judged", "told", "expected"),
    [
        # Of 30 labelled opinions the judge finds 15, so its F1 is two thirds.
        (table(1.0, 0.25), table(1.0, 1.0), 4 * (0.74 - 2 / 3) * 22.5 / 27.5),
        (table(0.25, 0.25), table(1.0, 1.0), 0.4),
        (table(1.0, 1.0), table(1.0, 1.0), -0.4),
        (table(0.25, 1.0), LABELS.empty_table(), 0),
        (LABELS.empty_table(), table(1.0, 1.0), 0),
    ],
)
def test_aspects_are_said_more_readily_where_labels_show_the_judge_to_err(judged, told, expected):
    assert lift(judged, told, ASPECTS, CalibrationSettings()) == pytest.approx(expected)
