"""The manual's links lead somewhere, and its commands and examples run."""

import re
import shlex
import shutil
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest

import absa_core
from absa_core import sample
from absa_core.readers.aspects import read_seeds
from absa_core.readers.labels.audit_sheet import COLUMNS
from absa_pipeline.flows.cli import build_parser, main
from absa_pipeline.flows.project import read_project
from tests import synthetic
from tests.commands import SMALL
from tests.models import TINY

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)


def blocks(language, *names):
    pages = [ROOT / "docs" / f"{name}.md" for name in names] or PAGES
    found = (it for page in pages for it in FENCED.findall(page.read_text("utf-8")))
    return [code for kind, code in found if kind == language]


def commands(start, *names):
    lines = (line for it in blocks("sh", *names) for line in it.replace("\\\n", "").splitlines())
    found = [shlex.split(line, comments=True) for line in lines if line.startswith(start)]
    assert found
    return [words[len(start.split()) :] for words in found]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.stem)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings
            ]


def test_every_command_has_real_flags_and_every_module_exists():
    for words in commands("absa "):
        assert build_parser().parse_args(["embed" if it == "NAME" else it for it in words])
    assert all(find_spec(module) for module, *_ in commands("python -m "))


def test_the_files_that_are_shown_can_be_read(tmp_path, monkeypatch):
    monkeypatch.setenv("SLACK_WEBHOOK", "json://127.0.0.1/hook")
    monkeypatch.setenv("MAIL_PASSWORD", "secret")
    shutil.copy(sample.ASPECTS, tmp_path / "aspects.yaml")
    (tmp_path / "inbox").mkdir()
    for code in blocks("yaml"):
        file = tmp_path / "shown.yaml"
        if code.startswith("aspects:"):
            file.write_text(code)
            assert "food" in read_seeds(file).aspects
        else:
            needed = "" if "inbox:" in code else "inbox: inbox\naspects: aspects.yaml\n"
            file.write_text(needed + code)
            assert Path(read_project(str(file)).inbox) == tmp_path / "inbox"


def check_as_right(opinions, file):
    """What the audit page saves for a reader who agrees with every answer."""
    rows = pd.read_parquet(opinions).dropna(subset="aspect").drop_duplicates("sentence")[:80]
    said = {"text": rows.sentence, "aspect": rows.aspect, "sentiment": rows.sentiment}
    model = {"model_aspect": rows.aspect, "model_sentiment": rows.sentiment}
    sheet = (
        dict.fromkeys(COLUMNS, "")
        | said
        | model
        | {"part": (["teach", "measure"] * 40)[: len(rows)]}
    )
    pd.DataFrame(sheet).to_json(file, orient="records", lines=True)


@pytest.mark.slow
def test_the_tutorial_and_the_examples_run_in_order(server, tmp_path, monkeypatch):
    """With a recipe that is quick. The commands that start servers have tests of their own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ABSA_WORKSPACE", raising=False)
    shutil.copy(sample.REVIEWS, "reviews.csv")
    synthetic.write_labelled(tmp_path / "labelled.jsonl", 40)
    Path("targets.csv").write_text(
        "text,target,sentiment\n"
        + "The pasta was wonderful.,pasta,positive\nThe waiter was rude.,waiter,negative\n" * 30
    )

    def run(*words):
        assert main([*words, *(SMALL if words[0] in ("run", "train") else [])]) == 0, words

    for words in commands("absa ", "tutorial"):
        if words[0] == "evaluate":
            check_as_right("opinions.parquet", words[1])
        if words[0] == "serve":
            Path("absa.yaml").write_text(Path("absa.yaml").read_text() + "settle_seconds: 0\n")
            words = ["score"]
        run(*words)
    assert Path("absa-workspace/datasets/cafe/current/report.html").exists()

    for name in ("train", "train_targets"):
        quick = partial(getattr(absa_core, name), recipe="paper", threads=1, settings=TINY)
        monkeypatch.setattr(absa_core, name, quick)
    for page in PAGES[1:]:
        names = {}
        for code in blocks("python", page.stem):
            exec(code, names)
    assert Path("figures/aspects.csv").exists()

    for words in commands("absa ", "cli", "registry", "operating"):
        if words[0] != "serve":
            run(*words)
