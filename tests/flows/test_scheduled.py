import json
import re
import subprocess
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from prefect._vendor.croniter import croniter
from prefect.client.schemas.schedules import CronSchedule
from pydantic import ValidationError

from absa_core.audit.corrections import Corrections
from absa_core.errors import InputError
from absa_core.inference.model import Model
from absa_core.readers.labels.audit_sheet import Checked
from absa_core.records import Label
from absa_pipeline.flows.cli import main
from absa_pipeline.flows.project import Schedules, read_project
from tests import synthetic
from tests.commands import COMMAND, absa, read_table, recomputed, registry_of, write_export
from tests.models import TINY

ROWS = synthetic.reviews(60, seed=7)


def table(workspace, name):
    return read_table(workspace / "datasets" / "cafe" / "current" / name)


def quoting(workspace):
    """The files that hold the secret review's rare word, in whichever case."""
    files = [it for it in workspace.rglob("*") if it.is_file()]
    parquet = [it for it in files if it.suffix == ".parquet" and "mlflow" not in it.parts]
    return [it for it in files if b"qxjkv" in it.read_bytes()] + [
        it for it in parquet if "qxjkv" in str(pq.ParquetFile(it).read().to_pydict())
    ]


def test_a_bad_file_is_set_aside_and_the_rest_go_on(workspace, project, capsys):
    inbox = project.with_name("inbox")
    write_export(inbox / "monday.csv", ROWS[:40], day=1)
    (inbox / "tuesday.xlsx").write_bytes(b"PK\x03\x04 cut short")
    write_export(inbox / "wednesday {1}.csv", ROWS[20:], day=3)
    result = absa(workspace, "score", project)
    assert result["read"] == ["monday.csv", "wednesday {1}.csv"]
    assert [it["file"] for it in result["set_aside"]] == ["tuesday.xlsx"]
    assert (result["scored"]["reviews"], result["drift"]["sentences"] > 100) == (60, True)
    assert table(workspace, "reviews").review_id.tolist() == [row["id"] for row in ROWS]
    assert "models:/cafe/1" in Path(result["report"]).read_text()

    assert main(["score", str(project), "--workspace", str(workspace)]) == 0
    out, err = capsys.readouterr()
    assert "no new file" in out
    assert "tuesday.xlsx" in out
    assert "nothing changed" in err


def test_promotion_and_rollback_rescore_and_keep_the_corrections(trained, workspace, project):
    write_export(
        project.with_name("inbox") / "a.csv", [*ROWS, {**ROWS[0], "id": "x", "text": "Odd."}]
    )
    checked = Checked("teach", "Odd.", (Label("drinks", "negative"),), "x")
    Corrections(workspace / "corrections" / "cafe").keep([checked])
    absa(workspace, "score", project)
    before = table(workspace, "opinions")

    absa(workspace, "models", "promote", "cafe", "2")
    promoted = table(workspace, "opinions")
    assert set(promoted.model_version) == {trained.swapped["model_version"]}
    assert promoted.iloc[-1][["aspect", "sentiment"]].tolist() == ["drinks", "negative"]
    absa(workspace, "models", "rollback", "cafe")
    assert table(workspace, "opinions").equals(before)


def test_a_forgotten_review_is_nowhere_and_stays_away(workspace, project, tmp_path):
    secret = {**ROWS[0], "id": "secret-1", "text": "The waiter Zqxjkv was rude to all of us."}
    export = write_export(project.with_name("inbox") / "a.csv", [secret, *ROWS[1:]])
    scoring = ["analyze", export, "--model", "models:/cafe", "--out", tmp_path / "out.parquet"]
    checked = Checked("measure", secret["text"], (Label("service", "negative"),), "secret-1")
    Corrections(workspace / "corrections" / "cafe").keep([checked])
    absa(workspace, "score", project)
    absa(workspace, *scoring)

    assert {"cache", "corrections", "datasets"} == {
        it.relative_to(workspace).parts[0] for it in quoting(workspace)
    }
    result = absa(workspace, "forget", "secret-1", "--name", "cafe")
    assert (result["removed"], result["hits"][0]["source"]) == ({"cafe": 1}, "a.csv")
    assert quoting(workspace) == []

    write_export(export, [secret, *ROWS[1:], {**ROWS[1], "id": "new"}], day=2)
    assert absa(workspace, "score", project)["intake"]["forgotten"] == 1
    assert absa(workspace, *scoring)["reviews"] == len(table(workspace, "reviews")) == 60
    assert quoting(workspace) == []


def test_the_first_score_trains_and_forgetting_reaches_what_training_cached(server, project):
    secret = {**ROWS[0], "id": "secret-1", "text": "The waiter Zqxjkv was rude to all of us."}
    write_export(project.with_name("inbox") / "a.csv", [secret, *synthetic.reviews(300)])
    project.write_text(yaml.safe_dump(yaml.safe_load(project.read_text()) | {"settings": TINY}))
    workspace = project.with_name("new")
    result = absa(workspace, "score", project)
    assert (result["trained"], result["read"]) == (True, ["a.csv"])
    assert result["intake"]["new"] == result["scored"]["reviews"] == result["held"] == 301

    assert len({it.relative_to(workspace).parts[1] for it in quoting(workspace)}) > 2
    absa(workspace, "forget", "secret-1")
    assert quoting(workspace) == []


def test_a_withdrawn_file_is_undone_and_scoring_keeps_to_its_threads(
    workspace, project, monkeypatch, capsys
):
    inbox, asked, analyze = project.with_name("inbox"), [], Model.analyze
    monkeypatch.setattr(
        Model, "analyze", lambda *given, **named: asked.append(named) or analyze(*given, **named)
    )
    write_export(inbox / "good.csv", ROWS[:40])
    write_export(inbox / "cut.csv", [{**it, "text": it["text"][:15]} for it in ROWS[30:]], day=2)
    assert absa(workspace, "score", project)["held"] == 60
    assert asked == [{"threads": 1}]

    assert main(["withdraw", "cut.csv", str(project), "--workspace", str(workspace)]) == 0
    out, err = capsys.readouterr()
    assert "20 reviews removed, 10 back to an earlier text" in out
    assert re.search(r"Scored: +10 reviews\s+Now held: +40 reviews", out)
    assert "those before them held" not in err
    assert table(workspace, "reviews").text.tolist() == [it["text"] for it in ROWS[:40]]


def test_retraining_reads_the_inbox_and_the_audit_and_rescores(trained, workspace, project):
    inbox = project.with_name("inbox")
    write_export(inbox / "old.csv", synthetic.reviews(1000)[:500])
    absa(workspace, "models", "promote", "cafe", "2")
    absa(workspace, "score", project)
    (inbox / "old.csv").unlink()
    write_export(inbox / "new.csv", synthetic.reviews(1000)[500:], day=2)
    Corrections(workspace / "corrections" / "cafe").keep(
        Checked("measure" if len(it.text) % 3 else "teach", it.text, it.labels, "r")
        for it in synthetic.labelled(200, seed=4).texts
    )
    result = absa(workspace, "retrain", project)
    assert (result["version"], result["decision"]) == (3, "promoted")
    assert "No worse on the labels" in result["reason"]
    with registry_of(workspace) as registry:
        assert json.loads(registry.champion("cafe").tags["inputs"])["labels"]
    reviews = table(workspace, "reviews")
    assert (len(reviews), set(reviews.model_version)) == (1000, {result["model_version"]})
    assert recomputed(absa(workspace, "retrain", project)) == []


@pytest.mark.slow
def test_two_runs_at_once_double_nothing(workspace, project):
    write_export(project.with_name("inbox") / "a.csv", ROWS)
    command = [*COMMAND, "score", project, "--workspace", workspace, "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    results = [json.loads(run.communicate()[0]) for run in runs]
    assert sum(it["scored"]["reviews"] for it in results) == len(table(workspace, "reviews")) == 60


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("schedule: nightly", "`schedule` is not known. Use: inbox"),
        ("schedules: {score: '61 * * * *'}", "schedules.score"),
        ("schedules: {score: '0 0 2 * * *'}", "five cron fields"),
        ("schedules: {score: '0 2 LW * *'}", "last day"),
        ("timezone: Paris", "Europe/Paris"),
        ("prefect_port: 99999", "prefect_port"),
        ("reading: {text: body}", "text_column"),
        ("name: a/b", "a/b"),
    ],
)
def test_a_mistake_in_the_project_file_is_named(tmp_path, line, named):
    (tmp_path / "absa.yaml").write_text(f"inbox: .\naspects: aspects.yaml\n{line}\n")
    with pytest.raises(InputError) as raised:
        read_project(str(tmp_path / "absa.yaml"))
    assert named in str(raised.value)


def cron_field(*terms):
    return st.lists(st.sampled_from(terms), min_size=1, max_size=2).map(",".join)


@settings(max_examples=300)
@given(
    cron_field("*", "1", "31", "2-9/3", "5/10", "L", "l", "LW", "L/2"),
    cron_field("*", "*/5", "JUL", "jan-mar", "2", "12/2"),
    cron_field("*", "0", "7", "5-7", "MON-FRI", "*/2", "5L", "1#2", "fri#3", "1#2/2"),
)
def test_prefect_takes_every_schedule_that_the_project_file_does(day, month, weekday):
    try:
        cron = Schedules(score=f"0 2 {day} {month} {weekday}").score
    except ValidationError:
        return
    assert croniter(CronSchedule(cron=cron).cron).expanded[:2] == [[0], [2]]


def test_paths_are_relative_to_the_project_file(tmp_path):
    (tmp_path / "absa.yaml").write_text("inbox: .\naspects: a.yaml\nby:\nschedules: {retrain: off}")
    project = read_project(str(tmp_path / "absa.yaml"))
    assert (project.aspects, project.eval) == (str(tmp_path / "a.yaml"), "")
    assert dict(project.schedules) == {"score": "0 2 * * *", "retrain": "off"}
