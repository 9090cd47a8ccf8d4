import shutil
from contextlib import contextmanager

import pyarrow.parquet as pq
import pytest
from playwright.sync_api import sync_playwright

from absa_core.audit.sheet import read_sheet
from absa_core.evaluation import evaluate
from absa_core.inference.model import load
from absa_core.readers.labels.labelled import read_labelled
from absa_core.records import Label
from tests.commands import absa
from tests.opinion_tables import aside, opinion, table_of
from tests.released import unpack

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.*an unchecked row")]

MARKUP = "</script><!--<b class='injected'>&amp;{{ 1 }}</b> 🍕\u2028"
ASPECTS = ["food", "service", "ambience"]
FOOD = Label("food", "positive")
ANSWERS = [
    ([], [FOOD]),
    (["n"], [Label("food", "negative")]),
    (["2", "n"], [FOOD, Label("service", "negative")]),
    (["x", "ArrowDown", "u"], [Label("service", "neutral")]),
    (["c"], []),
    (["Shift+N"], [FOOD, Label("food", "negative")]),
    (["c", "z"], [FOOD]),
]
"""Keys, and what they make of the model's answer."""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@contextmanager
def drawn(browser, folder, *flags):
    """The page, which by the end must have had no error and asked for nothing but itself."""
    reviews = [
        [
            aside("We came at noon."),
            opinion("food", "positive", f"{MARKUP} The ", f"soup {n}", sentence_start=20),
        ]
        for n in range(80)
    ]
    pq.write_table(table_of(reviews, {"aspects": ASPECTS}), folder / "opinions.parquet")
    path = folder / "audit.html"
    absa(folder / "workspace", "audit", folder / "opinions.parquet", "--out", path, *flags)
    page = browser.new_page(offline=True)
    errors, requests = [], set()
    page.on("console", lambda it: it.type == "error" and errors.append(it.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.add(request.url))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert (errors, requests) == ([], {path.as_uri()})


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_twenty_sentences_are_checked_by_keyboard_reloaded_saved_and_evaluated(browser, tmp_path):
    wanted = {}
    with drawn(browser, tmp_path, "--measure=15", "--teach=15") as page:
        for number in range(20):
            keys, labels = ANSWERS[number % len(ANSWERS)]
            if (text := page.text_content("#sentence")).startswith(MARKUP):
                assert page.text_content("#before") == "We came at noon."
            else:
                keys, labels = [], []
            wanted[text] = set(labels)
            press(page, *keys, "Enter")
        assert page.locator(".injected").count() == 0
        press(page, "Enter")
        page.reload()
        press(page, "z")
        assert page.text_content("#counts") == "10 of 15 to measure · 10 of 15 to teach"
        with page.expect_download() as download:
            press(page, "s")
        download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    assert saved.name == "audit-checked.jsonl"
    assert {it.text: set(it.labels) for it in read_sheet(saved)} == wanted
    model = load(unpack("format-1-best", tmp_path / "stored") / "model")
    result = evaluate(model, read_labelled(saved))
    labelled = sum(map(len, list(wanted.values())[:10]))
    assert (result.count, sum(it["labelled"] for it in result.by_aspect.values())) == (10, labelled)


def test_only_the_measuring_part_hides_the_models_answer(browser, tmp_path):
    with drawn(browser, tmp_path, "--measure=1", "--teach=1", "--blind") as page:
        chosen = page.locator("[aria-pressed=true]")
        assert chosen.count() == 0
        press(page, "h")
        assert chosen.count() == 1
        press(page, "h", "ArrowRight")
        assert chosen.count() == 1
