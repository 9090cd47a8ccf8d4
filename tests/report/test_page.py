"""What the page says, read without a browser."""

import html
import json
import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from absa_core.inference.counts import OpinionCounts
from absa_core.report.page import write_report
from absa_core.report.quote_text import readable
from absa_pipeline.flows.cli import main
from tests.grouping.said import reviews_of
from tests.opinion_tables import (
    RATES,
    aside,
    at_branches,
    opinion,
    random_reviews,
    series,
    table_of,
)

EVALUATION = {
    "count": 200,
    "scores": {
        "aspect_sentiment_precision": {"value": 0.71, "low": 0.65, "high": 0.77},
        "aspect_sentiment_recall": {"value": 0.6, "low": 0.5, "high": 0.7},
    },
}


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"

    def write(table, **options):
        write_report(table, path, **options)
        return path.read_text(encoding="utf-8").partition("<script")[0]

    return write


def part(page, name):
    return re.search(rf'<(\w+) [^>]*id="{name}".*?</\1>', page, re.S)[0]


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def table_rows(page, name):
    rows = re.findall(r"<tr>.*?</tr>", part(page, name), re.S)[1:]
    return [words(row).replace(",", "") for row in rows]


def reviews_in(rows, start=None, end=None, **equal):
    """Counted from the rows alone. `start` and `end` are in the first and the last month."""
    for name, value in equal.items():
        rows = rows[rows[{"segment": "branch", "topic": "target"}.get(name, name)] == value]
    if start:
        rows = rows[rows["month"].between(pd.Period(start, "M"), pd.Period(end, "M"))]
    return set(rows["review_id"])


def per_100(count, total):
    return f"{100 * count / total:.{int(100 * count / total < 9.95)}f}"


@settings(max_examples=5, phases=[Phase.generate])
@given(
    seed=st.integers(0, 99),
    bad_months=st.sets(st.integers(1, 12), min_size=1, max_size=4),
    size=st.sampled_from([900, 300]),
)
def test_every_figure_equals_an_independent_count(page_of, seed, bad_months, size):
    def rate(aspect, day, branch):
        return 1 if aspect == "drinks" and day.month in bad_months else RATES[aspect]

    table = table_of(random_reviews(size, seed, rate))
    page = page_of(table, by="branch", period="month")
    rows = table.select(["review_id", "aspect", "sentiment", "target", "branch", "date"])
    rows = rows.to_pandas().assign(month=lambda it: it["date"].dt.to_period("M"))

    def both(aspect, *dates, **scope):
        """The reviews that complain about it, and all the reviews."""
        complaints = reviews_in(rows, *dates, aspect=aspect, sentiment="negative", **scope)
        return complaints, reviews_in(rows, *dates, **scope)

    def share(aspect, **scope):
        mentions = len(reviews_in(rows, aspect=aspect, **scope))
        return f"{len(both(aspect, **scope)[0]) / mentions:.0%} of {mentions}"

    for found in set(re.findall(r"data-quotes='(.*?)'", page)):
        wanted = {name: it for name, it in json.loads(found).items() if it != ""}
        if "total" in wanted and not {"reason", "theme"} & set(wanted):
            assert wanted.pop("total") == len(reviews_in(rows, **wanted)), wanted

    ranking = {it.split()[0].lower(): it for it in table_rows(page, "ranking")}
    for aspect, row in ranking.items():
        count = len(both(aspect)[0])
        assert row.split()[1:3] == [str(count), per_100(count, size)]
        assert share(aspect) in row

    months = re.findall(r"\w+ 2025", part(page, "latest"))
    for row in table_rows(page, "latest"):
        counts = [tuple(map(len, both(row.split()[0].lower(), it, it))) for it in months]
        assert " ".join(f"{per_100(k, n)} {k} of {n}" for k, n in counts) in row

    for row in table_rows(page, "league"):
        branch = re.match(r"\d+ (Old Town|\w+)", row)[1]
        count = len(reviews_in(rows, segment=branch, sentiment="negative"))
        total = len(reviews_in(rows, segment=branch))
        assert f"{per_100(count, total)} {count} of {total}" in row
        cells = " ".join(share(aspect, segment=branch) for aspect in ranking)
        assert f"{branch} {total} {cells}" in table_rows(page, "segment-table")

    for flag in map(words, re.findall(r'<li>\s*<span class="badge.*?</li>', page, re.S)):
        aspect = re.search("|".join(RATES), flag.lower())[0]
        own, usual = (re.findall(r"\w+ 2025", it) for it in flag.split("against"))
        inside = both(aspect, own[0], "Dec 2025" if "since" in flag else own[-1])
        others = [a - b for a, b in zip(both(aspect, usual[0], usual[-1]), inside, strict=True)]
        stated = [tuple(map(int, it)) for it in re.findall(r"\((\d+) of (\d+)\)", flag)]
        assert stated == [tuple(map(len, it)) for it in (inside, others)], flag


@pytest.mark.parametrize(
    ("months", "news"),
    [
        ([(200, 40)] * 5 + [(200, 90)], "More complaints about food 45 in 100 reviews"),
        ([(200, 30 + n) for n in range(48)], "Food has slowly worsened"),
        ([(200, 40)] * 5 + [(200, 90)] * 4, "It is 45 since Jun 2020, and was 20 from Jan 2020"),
        ([(10, 2), (10, 6)], "Too few to compare 6 of 10 reviews"),
    ],
)
def test_the_first_screen_leads_with_what_goes_on(page_of, months, news):
    assert news in words(part(page_of(series(months), period="month"), "when"))


def test_an_old_blip_does_not_lead(page_of):
    page = page_of(series([(100, 80 if n == 3 else 20) for n in range(30)]))
    assert "No clear change" in part(page, "when")
    assert "Apr 2020" not in part(page, "overview")
    assert "Apr 2020" in part(page, "old-changes")


def test_reasons_are_on_the_first_screen_and_a_new_one_however_small(page_of):
    things = ["bread", "rice", "soup", "steak", "salad", "pizza", "fries", "coffee"]
    faults = ["stale", "gluey", "salty", "tough", "wilted", "burnt", "soggy", "bitter"]
    usual = {f"The [{a}] was {{{b}}}.": 10 for a, b in zip(things, faults, strict=True)}
    months = [pd.Timestamp(2025, n, 15) for n in range(1, 13)]
    reviews = [it for month in months for it in reviews_of(usual, date=month)]
    reviews += reviews_of({"I {found a hair}.": 6}, date=months[-1])
    shown = words(part(page_of(table_of(reviews)), "top-reasons"))
    assert "Burnt pizza food 120" in shown
    assert "Found a hair food new 6" in shown


def test_a_close_race_has_no_winner_and_the_headline_says_that_nothing_was_audited(page_of):
    counts = {"food": 52, "service": 48, "price": 5}
    reviews = [[opinion(it, "negative")] for it, count in counts.items() for _ in range(count)]
    page = page_of(table_of(reviews))
    assert "<h1>Food or service draws the most complaints</h1>" in page
    assert "No figure or interval allows for its errors" in part(page, "caveat")


def test_a_small_flagged_branch_among_hundreds_is_named(page_of):
    branches = {f"B{n}": (40, 10 + n % 5) for n in range(200)} | {"Tiny": (38, 38)}
    page = page_of(table_of(at_branches(branches)), by="branch")
    assert "Tiny has complaints in 100 of every 100 reviews" in words(part(page, "where"))
    assert table_rows(page, "league")[0].startswith("1 Tiny worse")


def test_small_segments_are_too_few_to_compare(page_of):
    page = page_of(table_of(at_branches({"A": (5, 5), "B": (6, 0)})), by="branch")
    assert "Too few to compare" in part(page, "where")


def test_the_page_says_which_model_which_data_and_how_accurate(page_of):
    reviews = [[opinion("food", "negative", language=it)] for it in ("es", "es", "fr")]
    unread = [[{"status": it}] for it in ("empty", "not_english", "other_language")]
    provenance = {"model": "models:/cafe@champion", "evaluation": EVALUATION}
    page = page_of(table_of([*reviews, *unread], provenance), by="language")
    about = words(part(page, "about"))
    for fact in (
        "cafe@champion",
        "abc123",
        "reviews.csv",
        "no text 1",
        "not in English 1",
        "in a language that the model does not read 1",
        "71% 65%–77%",
        "es 2, fr 1",
    ):
        assert fact in about
    assert "3 of 6 reviews" in part(page, "overview")
    assert "71% right" in part(page, "sure")
    assert "part of a gap may be the model’s" in part(page, "segments")


def test_sections_with_nothing_to_draw_on_say_so(page_of):
    implicit = opinion("food", "positive") | dict.fromkeys(["target", "target_start", "target_end"])
    page = page_of(table_of([[implicit]]))
    assert "no dates" in part(page, "trends")
    assert "no ratings" in part(page, "ratings")
    assert "No accuracy was measured" in part(page, "model")
    assert "thin sample" in part(page, "ranking")


@pytest.mark.parametrize(
    "reviews", [[], [[{"status": "empty"}]], [[aside("Hello.", date=pd.Timestamp("2025-01-01"))]]]
)
def test_a_table_without_opinions_gets_a_page(page_of, reviews):
    assert "No opinion on any aspect" in page_of(table_of(reviews), by="branch")


def test_a_long_sentence_is_cut_around_its_target(page_of):
    page = page_of(table_of([[opinion("food", "negative", "so " * 5000, "soup", " on" * 5000)]]))
    assert "so <mark>soup</mark> on" in page
    assert "so " * 200 not in page


@pytest.mark.parametrize(
    ("sentence", "shown"),
    [
        ("Fish &amp; chips.<br />The <b>soup</b> too.", "Fish & chips. The soup too."),
        ('<a href="x">The soup</a> wasn&#39;t hot', "The soup wasn't hot"),
        (
            "I <3 soup, a<b and c>d <sigh> fish&nothing",
            "I <3 soup, a<b and c>d <sigh> fish&nothing",
        ),
    ],
)
def test_a_quote_loses_its_markup_and_keeps_its_target(sentence, shown):
    at = sentence.index("soup")
    text, (start, end) = readable(sentence, [at, at + 4], 100)
    assert (text, text[start:end]) == (shown, "soup")


@pytest.mark.slow
def test_34_000_wordy_reviews_make_a_page_under_10_mb(tmp_path):
    reviews = random_reviews(2000, branch=lambda rng, day: f"Branch {rng.randrange(300)}")
    wordy = [[it | {"sentence": it["sentence"] + " é<" * 60} for it in rows] for rows in reviews]
    table = table_of(wordy)
    copies = [table.set_column(0, "row", pc.add(table["row"], n * 2000)) for n in range(17)]
    summary = write_report(pa.concat_tables(copies), tmp_path / "report.html", by="branch")
    assert summary.coverage["reviews"].sum() == 34_000
    assert (tmp_path / "report.html").stat().st_size < 10_000_000


def test_the_command_writes_its_files_and_counts_as_analyze_does(tmp_path, capsys):
    repeat = [opinion("food", "negative", duplicate_of="r0")]
    table = table_of([*random_reviews(200), repeat, [{"status": "empty"}]])
    pq.write_table(table, tmp_path / "opinions.parquet")
    out, folder = tmp_path / "report.html", tmp_path / "figures"
    command = ["report", str(tmp_path / "opinions.parquet"), "--out", str(out)]
    assert main([*command, "--csv", str(folder), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["reviews"] == {"counted": 200, "duplicate": 1, "empty": 1}
    assert out.exists()
    assert (folder / "aspects.csv").exists()

    counts = OpinionCounts()
    counts.add(table)
    analyzed = counts.as_json([it["aspect"] for it in result["aspects"]])
    assert analyzed["counted"] == 200
    for ours, theirs in zip(result["aspects"], analyzed["complaints"], strict=True):
        assert theirs.items() <= ours.items()

    assert main(command) == 0
    printed = capsys.readouterr().out
    assert "Counted 200 of 202 reviews" in printed
    assert "of those that mention it" in printed


def test_the_command_sends_a_file_of_reviews_to_analyze_first(tmp_path, capsys):
    (tmp_path / "reviews.csv").write_text("text\nGood soup.\n")
    assert main(["report", str(tmp_path / "reviews.csv"), "--out", str(tmp_path / "r.html")]) == 2
    assert "absa analyze" in capsys.readouterr().err
    assert not (tmp_path / "r.html").exists()
