import gc
import html
import random
import re
from datetime import datetime

import pandas as pd
import pytest
import yaml

from absa_core.errors import InputError
from absa_core.grouping import encoder
from absa_core.networks import checkpoints
from absa_core.report.page import write_report
from absa_core.report.reasons import find_reasons
from absa_core.report.reasons.rises import find_rises
from absa_core.report.reasons.view import reasons_content
from absa_core.report.source import as_opinions
from absa_core.report.summary import summarize
from absa_core.report.tally import tally
from tests.grouping.said import reviews_of, said
from tests.opinion_tables import table_of


@pytest.fixture(autouse=True)
def no_encoder(monkeypatch):
    monkeypatch.setattr(checkpoints, "downloaded", lambda name: None)


def month(number, counts):
    when = {"date": datetime(2025, number, 15), "date_precision": "day"}
    quiet = [[said("{Tasty} [soup].", "food", "positive", **when)]] * (100 - sum(counts.values()))
    return reviews_of(counts, **when) + quiet


@pytest.fixture(scope="module")
def year():
    usual = {"The [bread] was {stale}.": 10, "The [rice] was {gluey}.": 1}
    last = usual | {"The [rice] was {gluey}.": 15, "I {found a hair}.": 5}
    return table_of([it for n in range(1, 13) for it in month(n, last if n == 12 else usual)])


def test_new_and_rising_reasons_are_flagged_with_their_counts(year):
    reasons = summarize(year, period="month").reasons.set_index("reason")
    assert reasons["flagged"].dtype == bool
    columns = ["change", "recent_reviews", "recent_total", "earlier_reviews", "earlier_total"]
    assert reasons.loc[reasons["flagged"], columns].T.to_dict("list") == {
        "gluey rice": ["rising", 15, 100, 11, 1100],
        "found a hair": ["new", 5, 100, 0, 1100],
    }
    assert reasons.loc["found a hair", "since"] == datetime(2025, 12, 1)


def test_with_shuffled_dates_hardly_any_report_flags_a_reason():
    rng = random.Random(0)
    days = pd.date_range("2025-01-01", periods=12, freq="MS")
    giving = [
        (n, review) for n in range(60) for review in rng.sample(range(1500), 3 + 200 // (n + 1))
    ]
    giving = pd.DataFrame(giving, columns=["reason", "review"])
    alarms = 0
    for _ in range(60):
        periods = pd.Series(rng.choices(days, range(1, 13), k=1500))
        alarms += len(find_rises(giving.join(periods.rename("period"), on="review"), periods)) > 0
    assert alarms <= 2


def section(page, name):
    return re.search(rf'<section id="{name}".*?</section>', page.read_text("utf-8"), re.S)[0]


def test_the_page_leads_with_flags_and_says_what_it_lacked(year, tmp_path):
    write_report(year, tmp_path / "report.html", period="month")
    shown = section(tmp_path / "report.html", "reasons")
    assert shown.index("found a hair") < shown.index("stale bread")
    assert "5 of 100 reviews since Dec 2025; 0 of 1,100 before" in shown
    assert "Mar 2025: 10 of 100 reviews" in shown
    assert encoder.ENGLISH_ENCODER in shown


ASIDES = {
    "The car park was {too small}.": 6,
    "The car park is {so small}!": 2,
    "Their website {kept crashing}.": 4,
    "The website was {awful}.": 3,
    "We {will never come back}.": 9,
    "{Horrible}.": 9,
}


def test_a_complaints_first_quotes_come_from_the_reviews_that_mean_it():
    def waits(minutes, rating):
        return reviews_of({f"We {{waited {it} minutes}}.": 1 for it in minutes}, rating=rating)

    table = table_of(waits((10, 11, 12, 13), 5) + waits((50, 60, 70), 1))
    facts = tally(as_opinions(table), None, None, keep_duplicates=False)
    (shown,) = reasons_content(facts, find_reasons(facts))["complaints"]
    assert ["".join(it) for it in shown["quotes"]] == [
        f"We waited {it} minutes." for it in (50, 60, 70)
    ]


def test_a_report_leaves_the_garbage_collector_as_it_was(year, tmp_path):
    write_report(year, tmp_path / "report.html")
    assert gc.isenabled()
    with pytest.raises(InputError):
        write_report(year, tmp_path / "report.pdf")
    assert gc.isenabled()


def test_complaints_that_fit_no_aspect_are_themes_and_ready_to_be_aspects(tmp_path):
    liked = reviews_of({"The terrace was {sunny}.": 9}, None, "positive")
    summary = write_report(table_of(reviews_of(ASIDES, None) + liked), tmp_path / "report.html")
    assert summary.themes[["theme", "reviews"]].to_numpy().tolist() == [
        ["car park too small", 8],
        ["website kept crashing", 4],
        ["bad website", 3],
    ]
    lines = re.search(r"<pre.*?>(.*?)</pre>", section(tmp_path / "report.html", "themes"), re.S)[1]
    offered = yaml.safe_load(f"aspects:\n  food: [soup]\n{html.unescape(lines)}")["aspects"]
    assert list(offered) == ["food", "car park", "website"]
    assert offered["website"]["about"] == "website kept crashing"


@pytest.mark.parametrize(
    "reviews",
    [
        [],
        [[{"status": "empty"}]],
        reviews_of({"{!!!}": 4}),
        reviews_of({"[👍] {👎}": 4, "": 3}),
        reviews_of({"{=1+1 <b>} [</section>]": 4}),
        reviews_of({"{...}": 4, " ": 3}, None),
        reviews_of({" ": 4}),
    ],
)
def test_odd_tables_make_a_report(reviews, tmp_path):
    summary = write_report(table_of(reviews), tmp_path / "report.html")
    assert list(summary.reasons.columns[:4]) == ["aspect", "sentiment", "reason", "reviews"]
    assert section(tmp_path / "report.html", "reasons").count("<ol") == (len(summary.reasons) > 0)
    assert len(summary.write_csv(tmp_path)) > 8
