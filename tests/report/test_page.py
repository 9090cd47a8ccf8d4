import json
import shutil
from contextlib import contextmanager
from datetime import datetime

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import sync_playwright

from absa_core.report import view
from absa_core.report.page import write_report
from absa_pipeline.flows.cli import main
from tests.opinion_tables import RATES, aside, opinion, random_reviews, table_of

EVALUATION = {
    "count": 200,
    "scores": {
        "aspect_sentiment_precision": {"value": 0.71, "low": 0.65, "high": 0.77},
        "aspect_sentiment_recall": {"value": 0.6, "low": 0.5, "high": 0.7},
    },
}
CHARTS_DRAWN = """() => [...document.querySelectorAll('.plot > div')].every((chart) => chart.on)"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def opened(browser, path):
    """The page, which by the end must have logged no error and asked for nothing but itself."""
    page = browser.new_page(viewport={"width": 1280, "height": 800}, offline=True)
    page.set_default_timeout(120_000)
    errors, requests = [], []
    page.on("console", lambda it: it.type in ("error", "warning") and errors.append(it.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    assert page.evaluate(CHARTS_DRAWN)
    yield page
    page.close()
    assert errors == []
    assert requests == [path.as_uri()]


@pytest.fixture(scope="module")
def table():
    def rate(aspect, day, branch):
        return 0.95 if (aspect, day.month) == ("service", 8) else RATES[aspect]

    provenance = {"model": "models:/cafe@champion", "evaluation": EVALUATION}
    return table_of([*random_reviews(900, rate=rate), [{"status": "empty"}]], provenance)


@pytest.fixture(scope="module")
def rows(table):
    return table.to_pandas()


@pytest.fixture(scope="module")
def report(browser, table, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report(table, path, by="branch")
    with opened(browser, path) as page:
        yield page


@pytest.fixture
def page(report):
    yield report
    report.evaluate("document.getElementById('quotes').close()")


def cells(page, selector):
    return page.eval_on_selector_all(
        f"{selector} tbody tr",
        "rows => rows.map((row) => [...row.querySelectorAll('th, .figure')].map((it) => it.textContent.trim()))",  # noqa: E501
    )


def complaints_and_mentions(rows):
    return rows.query("sentiment == 'negative'")["review_id"].nunique(), rows["review_id"].nunique()


def quote_count(page):
    return int(page.inner_text("#quote-count").split()[0].replace(",", ""))


def test_the_ranking_equals_pandas(page, rows):
    counts = {name: complaints_and_mentions(its) for name, its in rows.groupby("aspect")}
    ranked = sorted(counts.items(), key=lambda it: -it[1][0])
    assert cells(page, "#ranking") == [[a, str(k), str(n), f"{k / n:.0%}"] for a, (k, n) in ranked]
    bars = page.evaluate("document.getElementById('ranking-chart').data[0].x")
    assert bars == [-k for _, (k, _) in ranked]
    assert page.inner_text("h1") == "Service draws the most complaints"


def test_the_trend_equals_pandas(page, rows):
    months = rows.query("aspect == 'service'").groupby(rows["date"].dt.month)
    expected = [k / n for k, n in (complaints_and_mentions(its) for _, its in months)]
    drawn = page.eval_on_selector(".trend[data-aspect=service]", "chart => chart.data.at(-1).y")
    assert drawn == pytest.approx(expected, abs=1e-4)
    assert "Service in Aug 2025" in page.inner_text("#changes")


def test_segments_and_ratings_equal_pandas(page, rows):
    aspects = [row[0] for row in cells(page, "#ranking")]
    for branch, total, *shares in cells(page, "#segment-table"):
        its = rows[rows["branch"] == branch]
        counts = [complaints_and_mentions(its[its["aspect"] == aspect]) for aspect in aspects]
        assert shares == [f"{k / n:.0%} of {n}" for k, n in counts]
        assert total == str(its["review_id"].nunique())
    rude = rows.query("aspect == 'service' and sentiment == 'negative'").drop_duplicates(
        "review_id"
    )
    assert cells(page, "#rating-table")[0][:2] == ["service", f"{rude['rating'].mean():.2f}"]
    assert "association, not cause" in page.inner_text("#ratings")


def test_the_page_says_which_model_which_data_and_how_accurate(page):
    about = " ".join(page.inner_text("#about").split())
    for fact in ("models:/cafe@champion", "abc123", "reviews.csv", "no text 1", "71% 65%–77%"):
        assert fact in about
    assert "71% right" in page.inner_text(".answers")


def test_filters_and_search_narrow_the_quotes(page, rows):
    page.click("#ranking .figure >> nth=0")
    wanted = rows.query("aspect == 'service' and sentiment == 'negative'")
    assert quote_count(page) == len(wanted)
    page.select_option("[name=segment]", "Station")
    page.fill("[name=search]", "RUDE waiter")
    wanted = wanted.query("branch == 'Station'")
    wanted = wanted[wanted["sentence"].str.contains("waiter.*rude")]
    assert sorted(page.locator("#quote-list p").all_inner_texts()) == sorted(wanted["sentence"])
    assert set(page.locator("#quote-list mark").all_inner_texts()) == {"waiter"}
    page.click("#clear-filters")
    assert quote_count(page) >= rows["aspect"].count()
    page.click("#more-quotes")
    assert page.locator("#quote-list li").count() == 100


def test_a_point_of_a_trend_leads_to_its_quotes(page, rows):
    point = page.locator(".trend[data-aspect=service] .point").nth(7)
    point.scroll_into_view_if_needed()
    point.click(force=True)
    august = rows.query("aspect == 'service' and sentiment == 'negative' and date.dt.month == 8")
    assert quote_count(page) == len(august)


def test_segments_sort_by_an_aspect(page):
    for descending in (True, False):
        page.click("#segment-table thead button >> nth=1")
        shares = [int(row[2].partition("%")[0]) for row in cells(page, "#segment-table")]
        assert shares == sorted(shares, reverse=descending)


def test_featured_quotes_differ_and_mark_their_target(page):
    for side in page.locator(".side").all():
        assert len(set(side.locator("blockquote mark").all_inner_texts())) == 3


def test_nothing_overflows_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_timeout(500)
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size({"width": 1280, "height": 800})
    assert width == 360


def test_a_sample_of_quotes_still_covers_every_figure(browser, table, tmp_path, monkeypatch):
    monkeypatch.setattr(view, "QUOTE_BYTES", 30_000)
    write_report(table, tmp_path / "report.html", by="branch")
    with opened(browser, tmp_path / "report.html") as page:
        counts = page.eval_on_selector_all(
            "[data-quotes]",
            """figures => figures.map((figure) => {
                figure.click();
                return document.getElementById('quote-list').children.length;
            })""",
        )
        assert len(counts) > 80
        assert min(counts) > 0
        assert "This page holds" in page.inner_text("#quotes")


@pytest.mark.slow
def test_ten_times_the_reviews_make_no_larger_a_page(tmp_path):
    table = table_of(random_reviews(10_000))
    copies = [table.set_column(0, "row", pc.add(table["row"], n * 10_000)) for n in range(10)]
    sizes = []
    for opinions in (table, pa.concat_tables(copies)):
        summary = write_report(opinions, tmp_path / "report.html", by="branch")
        sizes.append((tmp_path / "report.html").stat().st_size)
    assert summary.coverage["reviews"].sum() == 100_000
    assert sizes[1] < 1.1 * sizes[0] < 10_000_000


def test_markup_in_users_text_stays_text(browser, tmp_path):
    markup = "</script><!--<b class='injected' id=\"y\">&amp;{{ 1 }}</b>"
    context = {"branch": markup, "source": markup, "date": datetime(2025, 1, 1), "rating": 1}
    review = [opinion(markup, "negative", "🍕🍕 İ ", markup, f" {markup}", **context)]
    table = table_of([review, review], {"model": markup}).rename_columns({"branch": markup})
    write_report(table, tmp_path / "report.html", by=markup, title=markup)
    with opened(browser, tmp_path / "report.html") as page:
        assert page.title() == markup
        assert page.text_content("blockquote mark") == markup
        page.click("#segment-table td .figure >> nth=1")
        assert page.locator("#quote-list mark").all_inner_texts() == [markup] * 2
        assert page.inner_text("#quote-list p >> nth=0") == f"🍕🍕 İ {markup} {markup}"
        assert page.locator(".injected").count() == 0


def test_sections_with_nothing_to_draw_on_say_so(browser, tmp_path):
    implicit = opinion("food", "positive") | dict.fromkeys(["target", "target_start", "target_end"])
    write_report(table_of([[implicit]]), tmp_path / "report.html")
    with opened(browser, tmp_path / "report.html") as page:
        assert "no dates" in page.inner_text("#trends")
        assert "no ratings" in page.inner_text("#ratings")
        assert "No accuracy was measured" in page.inner_text("#model")
        assert "thin sample" in page.inner_text("#ranking")


@pytest.mark.parametrize("reviews", [[], [[{"status": "empty"}]], [[aside("Hello.")]]])
def test_a_table_without_opinions_gets_a_page(reviews, tmp_path):
    write_report(table_of(reviews), tmp_path / "report.html", by="branch")
    assert "No opinion on any aspect" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_long_sentence_is_cut_around_its_target(tmp_path):
    long = opinion("food", "negative", "so " * 5000, "soup", " on" * 5000)
    write_report(table_of([[long]]), tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "so <mark>soup</mark> on" in html
    assert "so " * 200 not in html


def test_the_command_writes_the_page_and_the_csv_files(table, tmp_path, capsys):
    pq.write_table(table, tmp_path / "opinions.parquet")
    out, folder = tmp_path / "report.html", tmp_path / "figures"
    command = ["report", str(tmp_path / "opinions.parquet"), "--out", str(out)]
    assert main([*command, "--csv", str(folder), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["reviews"] == {"counted": 900, "empty": 1}
    assert [it["aspect"] for it in result["changes"]] == ["service"]
    assert out.exists()
    assert (folder / "aspects.csv").exists()
    assert main(command) == 0
    assert "Counted 900 of 901 reviews" in capsys.readouterr().out


def test_the_command_sends_a_file_of_reviews_to_analyze_first(tmp_path, capsys):
    (tmp_path / "reviews.csv").write_text("text\nGood soup.\n")
    assert main(["report", str(tmp_path / "reviews.csv"), "--out", str(tmp_path / "r.html")]) == 2
    assert "absa analyze" in capsys.readouterr().err
    assert not (tmp_path / "r.html").exists()
