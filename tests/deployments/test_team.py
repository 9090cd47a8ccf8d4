"""A team's set-up: MLflow on PostgreSQL, a Prefect server of its own, and two workspaces."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import httpx
import pandas as pd
import pytest

from absa_pipeline.flows.servers.children import LOOPBACK, answers, child, free_port
from absa_pipeline.flows.servers.session import NO_TELEMETRY
from tests.commands import COMMAND, absa, unconnected
from tests.receiver import receiver
from tests.released import unpack

INITDB = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=0)

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not INITDB, reason="needs PostgreSQL's initdb")]


@pytest.fixture
def database():
    # PostgreSQL refuses to run as root, and its own user cannot enter pytest's folders.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [Path(INITDB).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text("hunter2")
        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "team", "--pwfile=password", "--auth=scram-sha-256", "-N", "-E", "UTF8")
        options = f"-h {LOOPBACK} -p {(port := free_port())} -k '' -F"
        run("pg_ctl", "start", "-o", options, "-l", "log")
        try:
            yield f"postgresql+psycopg://team:hunter2@{LOOPBACK}:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture
def mlflow(database, tmp_path):
    port = free_port()
    command = ["mlflow", "server", "--host", LOOPBACK, "--port", str(port), "--workers", "1"]
    command += ["--artifacts-destination", str(tmp_path / "team-files")]
    env = {"MLFLOW_BACKEND_STORE_URI": database, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with child("MLflow", command, env | NO_TELEMETRY, tmp_path / "mlflow.log") as running:
        running.wait_until(lambda: answers(LOOPBACK, port, "/health"))
        yield f"http://{LOOPBACK}:{port}"


def test_one_members_model_is_anothers_champion(server, mlflow, tmp_path, monkeypatch):
    stored, other = unpack("format-1", tmp_path / "a"), unpack("format-1-best", tmp_path / "b")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", mlflow)
    first, second = tmp_path / "first", tmp_path / "second"
    absa(first, "models", "register", stored / "model", "--name=cafe")
    held = absa(first, "models", "register", other / "model", "--name=cafe")
    assert held["decision"] == "held"
    shutil.rmtree(first)
    moved = {"name": "cafe", "alias": "champion", "version": "2"}
    httpx.post(f"{mlflow}/api/2.0/mlflow/registered-models/alias", json=moved).raise_for_status()

    # This member names Prefect in a profile, and works behind a proxy.
    (home := tmp_path / "home").mkdir()
    profile = f'active = "team"\n[profiles.team]\nPREFECT_API_URL = "{server}"\n'
    (home / "profiles.toml").write_text(profile)
    unset = ("prefect_api_url", "no_proxy", "http_proxy")
    env = {name: value for name, value in unconnected().items() if name.lower() not in unset}
    with receiver(502) as proxy:
        env |= {"PREFECT_HOME": str(home), "HTTP_PROXY": f"http://{proxy.address}"}
        command = [*COMMAND, "score", "--json", "--workspace", second]
        scored = json.loads(subprocess.check_output(command, cwd=stored, env=env))
    assert (scored["model"], proxy.bodies) == ("models:/cafe/2", [])
    run = httpx.get(f"{mlflow}/api/2.0/mlflow/runs/get?run_id={scored['mlflow_run']}").json()["run"]
    tags = {it["key"]: it["value"] for it in run["data"]["tags"]}
    flow_run = httpx.get(f"{server}/flow_runs/{tags['prefect_run']}").json()
    assert flow_run["state_name"] == "Completed"

    restored = absa(second, "models", "rollback", "cafe")
    versions = pd.read_parquet(f"{restored['dataset']}/reviews").model_version
    assert (restored["version"], set(versions)) == (1, {restored["model_version"]})
    assert not (second / "mlflow").exists()


def test_a_shared_database_keeps_files_in_a_shared_place(server, database, tmp_path, monkeypatch):
    stored = unpack("format-1", tmp_path / "stored")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", database)
    monkeypatch.setenv("MLFLOW_DEFAULT_ARTIFACT_ROOT", str(tmp_path / "team-files"))
    registered = absa(tmp_path / "first", "models", "register", stored / "model", "--name=cafe")
    assert registered["warnings"] == []
    shutil.rmtree(tmp_path / "first")

    monkeypatch.delenv("MLFLOW_DEFAULT_ARTIFACT_ROOT")
    arguments = [stored / "inbox", "--model=models:/cafe", "--out", tmp_path / "out.parquet"]
    analysed = absa(tmp_path / "second", "analyze", *arguments)
    assert analysed["reviews"] == 790
    assert "MLFLOW_DEFAULT_ARTIFACT_ROOT" in " ".join(analysed["warnings"])
