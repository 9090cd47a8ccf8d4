import json
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from tests.commands import absa, registry_of
from tests.released import unpack


@pytest.fixture
def stored(tmp_path):
    """Its workspace has a champion, corrections, and a forgotten review that is in the inbox."""
    return unpack("format-1", tmp_path)


def test_the_output_is_that_of_a_tracked_run_and_no_run_is_logged(stored, server):
    def analyze(name, *more):
        arguments = [stored / "inbox", "--model", "models:/cafe", "--out", stored / name, *more]
        return absa(stored / "absa-workspace", "analyze", *arguments, "--min-score", 0.6)

    tracked, untracked = analyze("a.parquet"), analyze("b.parquet", "--untracked")
    assert pq.read_table(tracked["out"]).equals(pq.read_table(untracked["out"]), True)
    assert untracked["read"]["forgotten"] == 1
    assert {it for it in tracked if tracked[it] != untracked[it]} == {"out", "stages", "mlflow_run"}
    with registry_of(stored / "absa-workspace") as registry:
        client = registry.store.client
        runs = client.search_runs([client.get_run(tracked["mlflow_run"]).info.experiment_id])
    assert runs[0].info.run_id == tracked["mlflow_run"]


def test_a_folder_needs_neither_prefect_mlflow_nor_a_workspace(stored, tmp_path):
    (here := tmp_path / "here").mkdir()
    (here / "new.jsonl").write_text('{"text": "Great pizza."}\n{"text": "cut\n{"text": "Rude."}\n')
    script = """
import sys
sys.modules.update(prefect=None, mlflow=None)
from absa_pipeline.flows.cli import main
sys.exit(main())
"""
    command = [sys.executable, "-c", script, "analyze", "new.jsonl", "--out", "out.csv", "--json"]
    command += ["--model", stored / "model", "--untracked", "--redact"]
    result = json.loads(subprocess.check_output(command, cwd=here))
    assert (result["reviews"], result["statuses"]["damaged"], result["rejects"]) == (3, 1, None)
    assert any("not listed" in it for it in result["warnings"])
    assert {it.name for it in here.iterdir()} == {"new.jsonl", "out.csv"}
