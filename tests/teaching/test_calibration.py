import pytest

from absa_core.config import CalibrationSettings
from absa_core.teaching.calibration import aspect_shifts, lift
from absa_core.teaching.table import LABELS, label_table

ASPECTS = ["battery", "brand", "mouse"]


def table(battery, brand):
    return label_table(
        {"sentence": f"{aspect} {it}", "aspect": aspect, "confidence": score}
        for aspect, score in (("battery", battery), ("brand", brand))
        for it in range(15)
    )


def shifts(judged, told=0):
    return aspect_shifts(table(1.0, 1.0), judged, told, ASPECTS, CalibrationSettings())


def test_an_aspect_that_the_judge_does_not_bear_out_is_lowered():
    assert shifts(table(1.0, 0.25)) == pytest.approx([0.4, 3.5 * -0.4 * 15 / 20, 0])


def test_a_hundred_labels_halve_the_shifts():
    assert shifts(table(1.0, 0.25), told=100) == pytest.approx(shifts(table(1.0, 0.25)) / 2)


def test_without_a_judge_nothing_is_shifted():
    assert shifts(LABELS.empty_table()).tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("judged", "told", "expected"),
    [
        # Of 30 labelled opinions the judge finds 15, so its F1 is two thirds.
        (table(1.0, 0.25), table(1.0, 1.0), 4 * (0.7 - 2 / 3) * 22.5 / 27.5),
        (table(0.25, 0.25), table(1.0, 1.0), 0.4),
        (table(1.0, 1.0), table(1.0, 1.0), -0.4),
        (table(0.25, 1.0), LABELS.empty_table(), 0),
        (LABELS.empty_table(), table(1.0, 1.0), 0),
    ],
)
def test_aspects_are_said_more_readily_where_labels_show_the_judge_to_err(judged, told, expected):
    assert lift(judged, told, ASPECTS, CalibrationSettings()) == pytest.approx(expected)
