"""The page as it is used: in Chromium, on a phone's width, and on paper."""

import re
import shutil
import subprocess
from contextlib import contextmanager
from datetime import datetime
from itertools import combinations

import pytest
from playwright.sync_api import sync_playwright

from absa_core.report import drawer
from absa_core.report.page import write_report
from tests.opinion_tables import RATES, aside, opinion, random_reviews, table_of

pytestmark = pytest.mark.slow

CHARTS_DRAWN = "() => [...document.querySelectorAll('.trend')].every((chart) => chart.on)"
OPEN_EVERY_FIGURE = """figures => figures.map((figure) => {
    showQuotes(JSON.parse(figure.dataset.quotes));
    const count = parseInt(document.getElementById('quote-count').textContent.replace(',', ''));
    return [JSON.parse(figure.dataset.quotes).total, count];
})"""
FAULTS_OF_LAYOUT = """() => {
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
    const bars = [...document.querySelectorAll('.bar, .gap, .targets i, .spark')]
        .filter((it) => !it.closest('.scroll') || matchMedia('print').matches)
        .map((it) => it.getBoundingClientRect());
    const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
    const faults = [];
    while (texts.nextNode()) {
        const { parentElement: parent, data } = texts.currentNode;
        if (!data.trim() || !parent.checkVisibility() || parent.closest('svg')) continue;
        const range = new Range();
        range.selectNode(texts.currentNode);
        const scrolls = parent.closest('.scroll') && !matchMedia('print').matches;
        const frame = (parent.closest('th, td, .card') ?? document.body).getBoundingClientRect();
        const isShortName = parent.matches('.aspect-name') && data.length < 10;
        if (isShortName && range.getClientRects().length > 1) faults.push(`broken: ${data}`);
        for (const box of range.getClientRects()) {
            if (!scrolls && bars.some((bar) => meet(bar, box))) faults.push(`covered: ${data}`);
            const edge = scrolls ? frame.right : Math.min(frame.right, innerWidth);
            if (box.right > edge + 1) faults.push(`cut: ${data}`);
        }
    }
    return faults;
}"""
BRANCHES = [f"The Golden Spoon Family Restaurant and Grill, {it}" for it in ("North", "South")]
LONG_ASPECTS = [f"cleanliness_of_the_customer_facilities_{n}" for n in range(6)]
ASIDES = [
    "The wifi kept dropping.",
    "No Wi-Fi at all.",
    "I would rather not say.",
    "We saw a rat &amp; left.<br>",
    "A café for rats.",
]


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
    errors, requests = [], set()
    page.on("console", lambda it: it.type in ("error", "warning") and errors.append(it.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.add(request.url))
    page.goto(path.as_uri())
    assert page.evaluate(CHARTS_DRAWN)
    yield page
    page.close()
    assert errors == []
    assert requests == {path.as_uri()}


@pytest.fixture(scope="module")
def table():
    def rate(aspect, day, branch):
        return 0.95 if (aspect, day.month) == ("service", 8) else RATES[aspect]

    reviews = random_reviews(600, rate=rate, branch=lambda rng, day: rng.choice(BRANCHES))
    context = {"branch": BRANCHES[0], "date": datetime(2025, 3, 1), "rating": 2}
    reviews += [[opinion(it, "negative", **context)] for it in LONG_ASPECTS * 2]
    reviews += [[aside(it, **context)] for it in ASIDES]
    two = {"sentence": "The soup and the pie were vile.", **context}
    reviews.append(
        [
            opinion("food", "negative", before, target) | two
            for before, target in (("The ", "soup"), ("The soup and the ", "pie"))
        ]
    )
    return table_of(reviews)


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
    if report.is_visible("#quotes"):
        report.click("#close-quotes")
        report.wait_for_selector("#quotes", state="hidden")


def quote_count(page):
    return int(page.inner_text("#quote-count").split()[0].replace(",", ""))


def quotes(page):
    return sorted(page.locator("#quote-list p").all_inner_texts())


def test_reasons_and_the_caveat_are_on_the_first_screen(page):
    for selector in ("#caveat", "#top-reasons li >> nth=4"):
        box = page.locator(selector).bounding_box()
        assert box["y"] + box["height"] < 800


def test_every_figure_opens_as_many_reviews_as_it_counts(page):
    counts = page.eval_on_selector_all("main [data-quotes*=total]", OPEN_EVERY_FIGURE)
    assert len(counts) > 80
    assert [it for it in counts if it[0] != it[1]] == []


def test_a_trend_equals_pandas_and_a_point_leads_to_its_quotes(page, rows):
    def by_month(rows):
        return rows.groupby(rows["date"].dt.month)["review_id"].nunique()

    complaints = by_month(rows.query("aspect == 'service' and sentiment == 'negative'"))
    drawn = page.eval_on_selector(".trend[data-aspect=service]", "chart => chart.data.at(-1).y")
    assert drawn == pytest.approx((100 * complaints / by_month(rows)).tolist(), abs=1e-3)
    point = page.locator(".trend[data-aspect=service] .point").nth(7)
    point.scroll_into_view_if_needed()
    point.click(force=True)
    assert quote_count(page) == complaints[8]


def test_search_takes_the_focus_finds_whole_words_and_marks_them(page, rows):
    page.click("#search-quotes")
    assert quote_count(page) == rows["review_id"].nunique()
    assert "A search covers every sentence" in page.inner_text("#quotes")
    page.keyboard.type("rat")
    assert quotes(page) == ["We saw a rat & left."]
    for typed, marks in {
        "wifi": ["Wi-Fi", "wifi"],
        "RAT*": ["rat", "rather", "rats"],
        "cafe": ["café"],
        '"kept dropping"': ["kept dropping"],
        '"dropping kept"': [],
        "(.*": [],
    }.items():
        page.fill("[name=search]", typed)
        assert sorted(page.locator("#quote-list mark.hit").all_inner_texts()) == marks


def test_a_sentence_with_two_targets_is_quoted_once(page):
    page.click("#search-quotes")
    page.fill("[name=search]", "vile")
    assert quotes(page) == ["The soup and the pie were vile."]
    assert page.locator("#quote-list mark.negative").all_inner_texts() == ["soup", "pie"]


def test_filters_and_search_narrow_the_quotes(page, rows):
    page.click("#ranking .figure >> nth=0")
    page.select_option("[name=segment]", BRANCHES[1])
    page.fill("[name=search]", "RUDE waiter")
    wanted = rows[(rows["sentiment"] == "negative") & (rows["branch"] == BRANCHES[1])]
    assert quotes(page) == sorted(
        wanted["sentence"][wanted["sentence"].str.contains("waiter.*rude")]
    )
    assert page.inner_text("#quotes-title") == f"Quotes · service · negative · {BRANCHES[1]}"
    page.click("#clear-filters")
    page.click("#more-quotes")
    assert page.locator("#quote-list li").count() == 100


def test_a_second_list_opens_at_its_top(page):
    page.click("#ranking .figure >> nth=0")
    assert page.eval_on_selector("#quote-scroll", "it => (it.scrollTop = 900, it.scrollTop)") > 0
    page.keyboard.press("Escape")
    page.click("#ranking .figure >> nth=2")
    assert page.eval_on_selector("#quote-scroll", "it => it.scrollTop") == 0


def test_reload_keeps_the_search_and_back_closes_the_quotes(page):
    address = page.url
    page.click("#search-quotes")
    page.fill("[name=search]", "wifi")
    page.reload()
    assert (page.input_value("[name=search]"), quote_count(page)) == ("wifi", 2)
    page.go_back()
    page.wait_for_selector("#quotes", state="hidden")
    assert page.url == address


def test_segments_sort_by_an_aspect(page):
    for descending in (True, False):
        page.click("#segment-table thead button >> nth=1")
        shares = page.locator("#segment-table td:nth-child(3) b").all_inner_texts()
        assert shares == sorted(shares, reverse=descending)


def test_featured_quotes_differ_and_mark_their_target(page):
    for side in page.locator("#aspect-1 .side").all():
        assert len(set(side.locator("blockquote mark").all_inner_texts())) == 3


@pytest.mark.parametrize("width", [320, 800, 1280])
def test_nothing_overflows_or_is_cut_or_covered(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    fits = "() => document.documentElement.scrollWidth <= innerWidth"
    # The charts follow a moment later.
    for _ in range(50):
        if not page.evaluate(fits):
            page.wait_for_timeout(200)
    assert page.evaluate(FAULTS_OF_LAYOUT) == []
    assert page.evaluate(fits)
    page.click("#search-quotes")
    assert page.eval_on_selector("#quotes", "it => it.scrollWidth <= it.clientWidth")


def test_on_a4_nothing_is_cut_or_covered(page, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext, of poppler-utils, is not on the PATH")
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    command = ["pdftotext", "-bbox", tmp_path / "report.pdf", "-"]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    for sheet in printed.split("<page ")[1:]:
        words = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', sheet)
        boxes = [(*map(float, box), word) for *box, word in words]
        assert max(it[2] for it in boxes) < 595 - 30
        for a, b in combinations(boxes, 2):
            across, down = (min(a[n + 2], b[n + 2]) - max(a[n], b[n]) for n in (0, 1))
            assert across < 1 or down < 3, (a, b)

    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1000})
    faults = page.evaluate(FAULTS_OF_LAYOUT)
    page.emulate_media(media="null")
    page.set_viewport_size({"width": 1280, "height": 800})
    assert faults == []


def test_a_sample_of_quotes_says_so_and_still_covers_every_figure(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(drawer, "QUOTE_BYTES", 45_000)
    write_report(table_of(random_reviews(600)), tmp_path / "report.html", by="branch")
    with opened(browser, tmp_path / "report.html") as page:
        counts = page.eval_on_selector_all("main [data-quotes*=total]", OPEN_EVERY_FIGURE)
        assert all(quoted > 0 for total, quoted in counts if total)
        assert any(quoted < total for total, quoted in counts)
        assert "A search covers only those" in page.inner_text("#quotes")


def test_markup_in_users_text_stays_text(browser, tmp_path):
    markup = "</script><!--<u2 class='injected' id=\"y\">&{{ 1 }}</u2>"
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
