import csv
from pathlib import Path

import pytest

from absa_core import sample
from absa_core.common.stage import Job
from absa_core.config import Settings
from absa_core.errors import InputError
from absa_core.readers.aspects import read_seeds
from absa_core.readers.options import ReadOptions
from absa_core.readers.reviews.api import ingest
from absa_core.seeds.stage import PROPOSAL_FILE, propose
from absa_pipeline.flows.cli import main
from absa_pipeline.flows.forms import AS_FOUND, Reading
from absa_pipeline.flows.project import read_project
from absa_pipeline.flows.run_aspects import choose_aspects
from absa_pipeline.flows.run_plan import leave_project, plan_run
from tests import synthetic
from tests.commands import absa, recomputed, write_export
from tests.models import TINY

QUICK = ["--recipe=paper", "--threads=1", *(f"--set={name}={it}" for name, it in TINY.items())]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edit(file, old, new):
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


def test_an_export_becomes_a_report_and_an_edit_redoes_only_what_it_changes(server, capsys):
    def run(*more, status=0):
        return absa("workspace", "run", sample.REVIEWS, "--out", "cafe", *more, status=status)

    assert "branch" in run(*QUICK, "--by", "shop", status=2)["error"]
    assert not Path("cafe").exists()

    first = run(*QUICK)
    assert any("No aspects were given" in it for it in first["warnings"])
    assert list(read_seeds("cafe/aspects.yaml").aspects) == first["analyze"]["aspects"]
    assert first["analyze"]["reviews"] == 790
    left = {it.name for it in Path("cafe").iterdir()}
    assert left == {"report.html", "opinions.parquet", "aspects.yaml", "absa.yaml", "inbox"}
    assert read_project("cafe/absa.yaml").recipe == "paper"

    Path("cafe/report.html").unlink()
    assert recomputed(run("--threads=1")) == []
    assert Path("cafe/report.html").exists()

    edit("cafe/absa.yaml", "inbox: inbox", "inbox: inbox\nby: branch\nthreads: 1")
    assert recomputed(run()) == ["report"]

    Path("cafe/aspects.yaml").write_text("aspects:\n  dishes: [pizza]\n  people: [waiter]")
    capsys.readouterr()
    assert main(["run", str(sample.REVIEWS), "--out", "cafe", "--workspace", "workspace"]) == 0
    out, err = capsys.readouterr()
    assert "finished tokenize (cached)" in err
    assert "started embed" in err
    assert "absa models promote reviews 2" in out
    assert "dishes" in Path("cafe/report.html").read_text()


def chosen(aspects="", template=""):
    choice = choose_aspects(Path("aspects.yaml").absolute(), aspects, template)
    choice.write()
    return list(read_seeds(choice.file).aspects)


def test_a_templates_copy_is_replaced_only_until_it_is_edited():
    assert choose_aspects(Path("aspects.yaml"), "", "") is None
    assert "stability" in chosen(template="app")
    assert "drinks" in chosen(template="restaurant")
    edit("aspects.yaml", "drinks:", "bar:")
    assert "bar" in chosen(template="restaurant")
    assert "bar" in chosen()
    with pytest.raises(InputError, match="your own aspects"):
        chosen(template="app")


def test_an_edit_counts_in_the_given_file_or_in_its_copy_and_none_is_lost():
    Path("mine.yaml").write_text("aspects:\n  food: [pizza]\n  staff: [waiter]")
    assert chosen("mine.yaml") == ["food", "staff"]
    edit("mine.yaml", "food", "dishes")
    assert chosen("mine.yaml") == chosen() == ["dishes", "staff"]
    edit("aspects.yaml", "staff", "people")
    assert chosen("mine.yaml") == ["dishes", "people"]
    edit("mine.yaml", "dishes", "meals")
    assert chosen("mine.yaml") == ["meals", "staff"]
    assert chosen() == ["dishes", "people"]


def test_the_project_file_keeps_the_flags_and_later_flags_win():
    def plan(reviews, reading=AS_FOUND, **flags):
        asked = {"aspects": "", "template": "app", "out": "out", "settings": ()}
        return plan_run(reviews, reading=reading, **asked | flags)

    for folder in ("a", "b"):
        Path(folder).mkdir()
        write_export(Path(folder, "new.csv"), [{"Body": f"Rude waiter, {folder}."}])
    reading = Reading(text_column=("Body",), as_of="2025-01-01")
    leave_project(plan(["a", "b"], reading, name="no", by="source"), Path("out/aspects.yaml"))
    assert len(list(Path("out/inbox").iterdir())) == 2

    later = plan(["a"], by="rating").project
    assert (later.name, later.by) == ("no", "rating")
    assert later.reading == Reading(text_column=("Body",))
    with pytest.raises(InputError, match=r"'Body'.*absa\.yaml"):
        plan([str(synthetic.write_reviews(Path("other.csv"), 3))])


def proposal_for(texts):
    export = write_export(Path("few.csv"), [{"text": it} for it in texts])
    ingest([export], ReadOptions(), Path("few.parquet"))
    report = propose(Job(Path(), 1, "cpu"), Path("few.parquet"), Settings.of("paper"))
    return read_seeds(PROPOSAL_FILE).aspects, report.warnings[0]


def test_too_few_reviews_for_a_proposal_get_the_nearest_template():
    with sample.REVIEWS.open(encoding="utf-8") as file:
        aspects, warning = proposal_for([row["text"] for row in csv.DictReader(file)][:30])
    assert {"food", "service"} <= set(aspects)
    assert "`restaurant`" in warning
    with pytest.raises(InputError, match="--aspects"):
        proposal_for(["The tractor pulls well.", "Its plough broke."])
