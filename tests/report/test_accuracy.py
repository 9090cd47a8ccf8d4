import csv
import json
from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest

from absa_core.errors import InputError
from absa_core.evaluation.outcomes import COMPLAINS, MENTIONS, OUTCOMES, SILENT, fingerprints
from absa_core.readers.labels.audit_sheet import COLUMNS
from absa_core.report.accuracy import accuracy
from absa_core.report.summary import summarize
from absa_core.report.tally import tally
from absa_pipeline.flows.cli import main
from tests.opinion_tables import table_from

ASPECTS = np.array(["food", "service", "price"])
REVIEWS = 1200


class World:
    """Sentences with their true aspect and outcome, and what a model that errs made of them."""

    def __init__(self, seed, missed=0.3, flipped=0.15, invented=0.1, whole_reviews=False):
        rng = self.rng = np.random.default_rng(seed)
        self.review = np.arange(REVIEWS).repeat(1 + rng.poisson(2, REVIEWS))
        size = len(self.review)
        self.aspect = rng.choice(3, size, p=[0.5, 0.35, 0.15])
        unhappy = rng.random((REVIEWS, 3)) < [0.25, 0.45, 0.5]
        outcome = np.where(unhappy[self.review, self.aspect], COMPLAINS, MENTIONS)
        self.true = np.where(rng.random(size) < 0.35, SILENT, outcome)
        by_review = rng.random((REVIEWS, 3))[self.review, self.aspect]
        luck = by_review if whole_reviews else rng.random(size)
        self.said = np.select(
            [self.true == SILENT, luck < missed, luck < missed + flipped],
            [COMPLAINS * (luck < invented), SILENT, MENTIONS + COMPLAINS - self.true],
            self.true,
        )
        self.texts = np.array([f"Sentence {n}." for n in range(size)])

    def table(self, score=0.9):
        size, silent = len(self.review), self.said == SILENT
        return table_from(
            row=self.review,
            status=np.where(silent, "no_aspect", "ok"),
            sentence=self.texts,
            sentence_start=np.arange(size),
            aspect=np.where(silent, None, ASPECTS[self.aspect]),
            aspect_score=np.full(size, score),
            sentiment=np.array([None, "positive", "negative"])[self.said],
            sentiment_score=np.full(size, score),
        )

    def draw(self, count):
        return self.rng.choice(len(self.review), count, replace=False)

    def evaluation(self, count=200):
        drawn, outcomes = self.draw(count), {}
        for number, name in enumerate(ASPECTS):
            about = self.aspect[drawn] == number
            pairs = Counter(zip(about * self.true[drawn], about * self.said[drawn], strict=True))
            outcomes[name] = [[pairs[true, said] for said in OUTCOMES] for true in OUTCOMES]
        checked = fingerprints(self.texts[drawn])
        return {"count": count, "outcomes": outcomes, "fingerprints": checked}

    def write_sheet(self, path, drawn):
        def answer(outcomes, at):
            sentiment = ["", "positive", "negative"][outcomes[at]]
            return (ASPECTS[self.aspect[at]] if sentiment else "no aspect"), sentiment

        with path.open("w", newline="", encoding="utf-8") as file:
            rows = [
                ["measure", self.texts[at], *answer(self.said, at), "", *answer(self.true, at), ""]
                for at in drawn
            ]
            csv.writer(file).writerows([COLUMNS, *rows])
        return path

    def truth(self, aspect):
        about = ASPECTS[self.aspect] == aspect
        complain = len(set(self.review[about & (self.true == COMPLAINS)]))
        mention = len(set(self.review[about & (self.true != SILENT)]))
        return {
            "corrected_per_100": 100 * complain / REVIEWS,
            "corrected_share": complain / mention,
        }

    def measured(self, evaluation):
        return accuracy(tally(self.table(), None, None, False), evaluation)


@pytest.mark.parametrize(
    "errors",
    [
        {},
        {"whole_reviews": True},
        {"missed": 0.5, "flipped": 0.02, "invented": 0},
        {"missed": 0.02, "flipped": 0.02, "invented": 0.4},
    ],
    ids=["sentences", "whole reviews", "timid", "inventive"],
)
def test_corrected_intervals_hold_the_truth_nine_times_in_ten(errors):
    held, widths = [], []
    for seed in range(25):
        world = World(seed, **errors)
        for row in world.measured(world.evaluation()).table.to_dict("records"):
            truth = world.truth(row["aspect"])
            held += [row[f"{it}_low"] <= truth[it] <= row[f"{it}_high"] for it in truth]
            widths.append(row["corrected_per_100_high"] - row["corrected_per_100_low"])
    print(f"held {sum(held)} of {len(held)}; mean width {np.mean(widths):.1f} per 100")
    assert np.mean(held) >= 0.9
    assert np.mean(widths) < 20


def test_a_first_place_is_claimed_only_while_the_evidence_holds_it():
    world = World(0)
    # The model's own counts are far enough apart, and an audit of 200 cannot be so sure.
    world.said[(world.aspect == 0) & (world.review % 2 == 0)] = SILENT
    assert world.measured(None).leaders == ["service"]
    assert {"service", "food"} <= set(world.measured(world.evaluation()).leaders)


def test_errors_measured_on_other_texts_or_on_a_handful_correct_nothing():
    world = World(0)
    foreign = world.evaluation() | {"fingerprints": fingerprints(["Another text."])}
    for evaluation in (foreign, world.evaluation(30)):
        table = world.measured(evaluation).table
        assert table["precision"].notna().any()
        assert table["corrected_per_100"].isna().all()


def test_a_filled_in_sheet_corrects_the_report(tmp_path, capsys):
    world = World(1, missed=0.5, flipped=0.02, invented=0)
    drawn = world.draw(200)
    sheet, out = world.write_sheet(tmp_path / "audit.csv", drawn), tmp_path / "report.html"
    pq.write_table(world.table(), tmp_path / "opinions.parquet")
    command = ["report", tmp_path / "opinions.parquet", "--audit", sheet, "--out", out, "--json"]
    assert main(list(map(str, command))) == 0
    result = json.loads(capsys.readouterr().out)
    counted, row = (
        next(it for it in result[name] if it["aspect"] == "service")
        for name in ("aspects", "accuracy")
    )
    about = drawn[world.aspect[drawn] == 1]
    real, found = world.true[about] == COMPLAINS, world.said[about] == COMPLAINS
    assert row["precision"] == pytest.approx(real[found].mean())
    assert row["recall"] == pytest.approx(found[real].mean())
    truth = world.truth("service")["corrected_per_100"]
    assert counted["per_100_high"] < truth
    assert row["corrected_per_100_low"] < truth < row["corrected_per_100_high"]
    page = out.read_text(encoding="utf-8")
    assert "from an audit of 200 sentences" in page
    assert f"corrected {row['corrected_per_100']:.0f} " in page


def test_a_sheet_that_cannot_measure_these_opinions_is_refused(tmp_path):
    world = World(0)
    sheet = world.write_sheet(tmp_path / "audit.csv", range(0, 1000, 10))
    with pytest.raises(InputError, match=r"90 of the 100 sentences.*not in these opinions"):
        summarize(world.table()[:100], audit=sheet)
    with pytest.raises(InputError, match="hold the corrections"):
        summarize(world.table(score=1.0), audit=sheet)
