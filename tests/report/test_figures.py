import csv
from datetime import datetime

import pyarrow.parquet as pq
import pytest
from scipy.stats import binomtest

from absa_core.errors import InputError
from absa_core.report.flags import read_flags, write_flags
from absa_core.report.summary import summarize
from tests.opinion_tables import (
    RATES,
    aside,
    at_branches,
    opinion,
    random_reviews,
    series,
    table_of,
)


@pytest.fixture(scope="module")
def table():
    def rate(aspect, day, branch):
        return 0.6 if (aspect, branch) == ("food", "Station") else RATES[aspect]

    return table_of(random_reviews(1500, rate=rate))


@pytest.fixture(scope="module")
def summary(table):
    return summarize(table, by="branch")


def test_a_review_counts_once_however_often_it_complains():
    summary = summarize(
        table_of(
            [
                [opinion("food", "negative")] * 5 + [opinion("food", "positive")],
                [opinion("food", "neutral"), opinion("service", "negative")],
                [opinion("service", "negative"), aside("We went on a Tuesday.")],
            ]
        )
    )
    figures = summary.aspects[["aspect", "reviews", "negative", "positive", "thin"]]
    assert figures.to_numpy().tolist() == [["service", 2, 2, 0, True], ["food", 2, 1, 1, True]]


def test_intervals_are_wilsons(summary):
    for row in summary.aspects.itertuples():
        interval = binomtest(row.negative, row.reviews).proportion_ci(method="wilson")
        assert (row.low, row.high) == pytest.approx(interval)
        assert not row.thin


def test_every_review_is_counted_or_left_out_for_a_reason():
    table = table_of(
        [
            [opinion("food", "negative")],
            [opinion("food", "negative", duplicate_of="r0")],
            [aside("We went on a Tuesday.")],
            [{"status": "not_english"}],
            [{"status": "empty"}],
            [{"status": "empty"}],
        ]
    )
    summary = summarize(table)
    expected = {"counted": 2, "duplicate": 1, "not_english": 1, "empty": 2}
    assert dict(summary.coverage.to_numpy()) == expected
    assert summary.aspects["negative"].tolist() == [1]
    assert summarize(table, keep_duplicates=True).aspects["negative"].tolist() == [2]


def test_reviews_that_share_only_an_id_or_only_a_row_stay_apart():
    keys = [("a", 0), ("a", 1), ("b", 0)]
    table = table_of([[opinion("food", "negative", review_id=i, row=r)] for i, r in keys])
    assert summarize(table).aspects["negative"].tolist() == [3]


def test_targets_count_reviews_whatever_their_case():
    reviews = [[opinion("food", "negative", target=it)] * 2 for it in ("Soup", "soup", "pie")]
    targets = summarize(table_of(reviews)).targets
    assert targets[["target", "reviews"]].to_numpy().tolist() == [["soup", 2], ["pie", 1]]


def test_only_the_segment_and_aspect_that_differ_are_marked_worse(summary):
    marked = summary.segments.dropna(subset="differs")
    assert set(marked["aspect"]) == {"food"}
    assert marked.query("differs == 'worse'")["segment"].tolist() == ["Station"]


def test_the_league_is_not_led_by_luck():
    branches = {"Lucky": (2, 2), "Bad": (200, 140)} | {f"B{n}": (100, 26 + n) for n in range(9)}
    league = summarize(table_of(at_branches(branches)), by="branch").league.set_index("segment")
    assert {it: tuple(league.loc[it, ["reviews", "negative"]]) for it in branches} == branches
    assert league.index[0] == "Bad"
    assert league["differs"].dropna().to_dict() == {"Bad": "worse"}
    assert league.loc["Lucky", "per_100"] == 100 > 50 > league.loc["Lucky", "shrunk_per_100"]


def test_a_branch_that_is_worse_only_over_all_aspects_is_flagged_for_alerts(tmp_path):
    def branch(name, complaints):
        asides = [[aside("We came by car.", branch=name)]] * (100 - 4 * complaints)
        return asides + [[opinion(it, "negative", branch=name)] for it in RATES] * complaints

    summary = summarize(table_of(branch("Quay", 20) + branch("Mill", 5)), by="branch")
    write_flags(summary, tmp_path / "flags.json")
    (flag,) = read_flags(tmp_path / "flags.json")
    assert flag.text == "Quay does worse than the others: 80 of its 100 reviews complain."


def test_languages_are_compared_and_an_exports_own_column_comes_first():
    reviews = [[opinion("food", "negative", language=it, branch="EN")] for it in ("es", "es", "fr")]
    table = table_of(reviews)
    league = summarize(table, by="language").league
    assert dict(league[["segment", "reviews"]].to_numpy()) == {"es": 2, "fr": 1}
    own = table.rename_columns({"branch": "input_language"})
    assert summarize(own, by="language").league["segment"].tolist() == ["EN"]


@pytest.mark.parametrize(("a_month", "periods"), [(30, 36), (12, 12), (3, 3)])
def test_the_period_is_the_finest_that_has_enough_reviews(a_month, periods):
    assert len(summarize(series([(a_month, 1)] * 36)).rates) == periods


def test_segments_are_named_loosely_and_keep_blank_values():
    values = ["Leeds", " Leeds ", None, ""]
    table = table_of([[opinion("food", "negative", branch=it)] for it in values])
    renamed = table.rename_columns({"branch": "input_status"})
    for segments in (
        summarize(table, by="Branch").segments,
        summarize(renamed, by="status").segments,
    ):
        assert dict(segments[["segment", "reviews"]].to_numpy()) == {"Leeds": 2, "(blank)": 2}


def test_the_complaint_that_costs_stars_leads_the_ratings(summary):
    ratings = summary.ratings.set_index("aspect")
    assert ratings.index[0] == "service"
    assert ratings.loc["service", "low"] < -2 < ratings.loc["service", "high"]
    assert ratings["adjusted_difference"].to_dict() == pytest.approx(
        {"service": -2, "food": 0, "drinks": 0, "ambience": 0}, abs=0.2
    )


def test_themes_are_the_things_named_outside_the_aspects(table, summary):
    rows = table.to_pandas()
    parking = rows[rows["sentence"].str.contains("parking")]["review_id"].nunique()
    themes = summary.themes.set_index("theme")
    assert themes.index[0] == "parking"
    assert themes.loc["parking", "reviews"] == parking
    assert "website" in themes.index
    assert not {"went", "back", "hard"} & set(themes.index)


def dated(*dates, precision="day"):
    rows = [{"date": datetime.fromisoformat(it), "date_precision": precision} for it in dates]
    return [[opinion("food", "negative", **row)] for row in rows]


@pytest.mark.parametrize(
    ("reviews", "periods"),
    [
        (dated("2025-03-05", "2025-03-16"), {"2025-03-03": True, "2025-03-10": False}),
        (dated("2025-01-01", "2025-12-30"), {"2025-01-01": False, "2025-12-01": True}),
        (
            dated("2025-01-01", "2025-02-01", precision="month"),
            {"2025-01-01": False, "2025-02-01": True},
        ),
        (
            dated("2024-06-01") + dated("2025-01-01", precision="year"),
            {"2024-01-01": True, "2025-01-01": True},
        ),
        # A lone "2024" is not put into January.
        (
            dated(*["2025-05-01"] * 4, precision="month") + dated("2024-01-01", precision="year"),
            {"2025-05-01": True},
        ),
    ],
)
def test_periods_follow_the_dates_and_are_marked_incomplete(reviews, periods):
    trends = summarize(table_of(reviews)).trends
    assert dict(zip(trends["period"].astype(str), trends["incomplete"], strict=True)) == periods


@pytest.mark.parametrize(
    ("reviews", "options", "message"),
    [
        (dated("2025-01-01", precision="month"), {"period": "week"}, "period `month`"),
        (dated("2025-01-01"), {"period": "hour"}, "week, month, quarter, year"),
        (dated("2025-01-01"), {"by": "shop"}, "'shop'.*branch"),
        (dated("2025-01-01"), {"by": "language"}, "name none"),
        (dated("2025-01-01"), {"by": "sentiment"}, "'sentiment'"),
        ([[opinion("food", "negative", model_version=it)] for it in "ab"], {}, "versions a, b"),
        ([[aside("Hi.", branch=str(n))] for n in range(5001)], {"by": "branch"}, "5,001"),
    ],
)
def test_refusals_name_the_cause(reviews, options, message):
    with pytest.raises(InputError, match=message):
        summarize(table_of(reviews), **options)


def test_a_dataframe_a_file_and_a_folder_give_the_same(table, summary, tmp_path):
    pq.write_table(table, tmp_path / "whole.parquet")
    (tmp_path / "parts").mkdir()
    pq.write_table(table[:1000], tmp_path / "parts/a.parquet")
    pq.write_table(table[1000:], tmp_path / "parts/b.parquet")
    for given in (table.to_pandas(), tmp_path / "whole.parquet", str(tmp_path / "parts")):
        assert summarize(given).aspects.equals(summary.aspects)


def test_csv_files_hold_the_figures_and_no_formula(tmp_path):
    table = table_of([[opinion("food", "negative", target="=1+1", branch="@home")]])
    paths = summarize(table, by="branch").write_csv(tmp_path)
    rows = {
        path.stem: list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
        for path in paths
    }
    assert rows["aspects"][0]["negative"] == "1"
    assert rows["targets"][0]["target"] == "'=1+1"
    assert rows["segments"][0]["segment"] == "'@home"
    assert rows["trends"] == []


def test_dates_as_text_or_in_a_time_zone_keep_their_day(table, summary):
    rows = table.to_pandas()
    for dates in (rows["date"].astype(str), rows["date"].dt.tz_localize("Asia/Tokyo")):
        assert summarize(rows.assign(date=dates)).trends.equals(summary.trends)
