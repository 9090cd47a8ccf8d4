import json
import subprocess
import sys
from dataclasses import fields

import pytest

from absa_core.readers.options import ReadOptions
from absa_pipeline.flows.cli import main
from absa_pipeline.flows.cli.terminal import plain
from absa_pipeline.flows.forms import Reading
from tests import synthetic
from tests.commands import absa

TRAIN = ["train", "reviews.csv", "--aspects", "aspects.yaml"]
ANALYZE = ["analyze", "reviews.csv", "--model", "models:/cafe@champion", "--out", "out.csv"]

MISTAKES = [
    (["train", "absent.csv", "--aspects", "aspects.yaml"], "absent.csv"),
    (["train", "reviews.csv", "--aspects", "broken.yaml"], "broken.yaml"),
    ([*TRAIN, "--text-column", "body"], "body"),
    ([*TRAIN, "--name", "../up"], "../up"),
    ([*TRAIN, "--recipe", "quick"], "quick"),
    ([*TRAIN, "--set", "topics.joint"], "NAME=VALUE"),
    ([*TRAIN, "--set", "topics.colour=red"], "topics.colour"),
    ([*TRAIN, "--threads", "0"], "threads"),
    ([*TRAIN, "--seed", "-1"], "-1"),
    ([*TRAIN, "--eval", "absent.jsonl"], "absent.jsonl"),
    ([*TRAIN, "--out", "photos"], "photos"),
    ([*ANALYZE, "--out", "out.doc"], "out.doc"),
    ([*ANALYZE, "--out", "reviews.csv"], "reviews.csv"),
    ([*ANALYZE, "--model", "photos"], "photos"),
    ([*ANALYZE, "--model", "models://cafe"], "models:/NAME@champion"),
    ([*ANALYZE, "--min-score", "50"], "0 to 1"),
    ([*ANALYZE, "--untracked", "--dask", "tcp://127.0.0.1:1"], "--untracked"),
    (["run", "absent.csv"], "absent.csv"),
    (["run", "reviews.csv", "--aspects", "broken.yaml", "--out", "new"], "broken.yaml"),
    (["run", "reviews.csv", "--aspects", "absent.yaml"], "absent.yaml"),
    (["run", "reviews.csv", "--aspects", "aspects.yaml", "--template", "app"], "not both"),
    (["run", "reviews.csv", "--template", "garage"], "restaurant"),
    (["run", "reviews.csv", "--template", "app"], "your own aspects"),
    (["run", "reviews.csv", "--out", "reviews.csv/new"], "is a file"),
    (["run", "reviews.csv", "--out", "new", "--recipe", "quick"], "quick"),
    (["run", "reviews.csv", "--threads", "0"], "threads"),
    (["run", "."], "another --out"),
    (["evaluate", "absent.jsonl", "--model", "models:/cafe"], "absent.jsonl"),
    (["models", "register", "photos"], "photos"),
    (["serve"], "absa.yaml"),
    (["forget", "r1"], "no workspace"),
    (["clean"], "no workspace"),
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ABSA_WORKSPACE", raising=False)
    synthetic.write_reviews(tmp_path / "reviews.csv", 10)
    synthetic.write_aspects(tmp_path / "aspects.yaml")
    (tmp_path / "broken.yaml").write_text("aspects: [food")
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos" / "holiday.jpg").touch()
    return tmp_path


@pytest.mark.parametrize(("arguments", "named"), MISTAKES)
def test_a_mistake_exits_with_2_names_its_cause_and_writes_nothing(
    folder, capsys, arguments, named
):
    before = set(folder.rglob("*"))
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert (out, err[:7]) == ("", "error: ")
    assert named in err
    assert set(folder.rglob("*")) == before


def test_help_and_mistakes_import_nothing_heavy(folder):
    script = """
import contextlib, json, sys
from absa_pipeline.flows.cli import main
for arguments in json.loads(sys.argv[1]):
    with contextlib.suppress(SystemExit):
        main(arguments)
print(sorted({"torch", "prefect", "mlflow", "numba", "absa_core"} & set(sys.modules)))
"""
    calls = [["--help"], ["train", "--help"], ["train"], *(arguments for arguments, _ in MISTAKES)]
    command = [sys.executable, "-c", script, json.dumps(calls)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "['absa_core']"


def test_json_gives_an_error_as_an_object_wherever_the_flag_stands(folder, capsys):
    for arguments in (["--json", "models", "register", "x"], ["models", "register", "x", "--json"]):
        assert main(arguments) == 2
        assert list(json.loads(capsys.readouterr().out)) == ["error"]


def test_a_folder_with_a_cache_of_its_own_is_not_taken_for_a_workspace(folder):
    (folder / "cache").mkdir()
    assert "not a workspace" in absa(folder, "models", "list", status=2)["error"]


def test_a_newer_workspace_is_refused(folder):
    (folder / "workspace.json").write_text('{"format_version": 99}')
    assert "Upgrade" in absa(folder, "clean", status=2)["error"]


def test_the_form_offers_every_reading_option():
    assert list(Reading.model_fields) == [field.name for field in fields(ReadOptions)]


def test_users_text_cannot_drive_the_terminal():
    assert plain("[red]a\x1b[2J").plain == "[red]a\ufffd[2J"
