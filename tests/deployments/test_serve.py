"""`absa serve` as a process of its own, with its real servers and a real browser."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import pandas as pd
import psutil
import pytest
import yaml
from playwright.sync_api import expect, sync_playwright
from prefect.workers.process import ProcessWorker

from absa_pipeline.flows.servers.children import LOOPBACK, free_port
from tests import synthetic
from tests.commands import (
    COMMAND,
    absa,
    eventually,
    read_table,
    registry_of,
    unconnected,
    write_export,
)


@pytest.fixture
def bare_project(tmp_path, monkeypatch):
    monkeypatch.setenv("PREFECT_API_URL", "")
    synthetic.write_aspects(tmp_path / "aspects.yaml")
    (tmp_path / "absa.yaml").write_text("inbox: .\naspects: aspects.yaml\n")
    return tmp_path / "absa.yaml"


@pytest.mark.parametrize(
    ("flag", "other"), [("--prefect-port", "--mlflow-port"), ("--mlflow-port", "--prefect-port")]
)
def test_a_taken_port_is_named(bare_project, tmp_path, flag, other):
    with socket.create_server((LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        result = absa(
            tmp_path / "w", "serve", bare_project, flag, port, other, free_port(), status=2
        )
    assert f"Port {port} is taken" in result["error"]
    assert flag in result["error"]


def test_listening_beyond_loopback_needs_a_password(bare_project, tmp_path):
    result = absa(tmp_path / "w", "serve", bare_project, "--host", "0.0.0.0", status=2)
    assert "PREFECT_SERVER_API_AUTH_STRING" in result["error"]


@dataclass
class Served:
    folder: Path
    process: subprocess.Popen
    prefect: str
    mlflow: str

    def find(self, what, **filters):
        return httpx.post(f"{self.prefect}/api/{what}/filter", json=filters, timeout=60).json()

    def finished_run(self, flow):
        def ended():
            states = {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}}
            return self.find(
                "flow_runs", flows={"name": {"any_": [flow]}}, flow_runs={"state": states}
            )

        return eventually(ended, 400, pause=1)[0]


@contextmanager
def serving(trained, folder, env=None, **keys):
    shutil.copytree(trained.folder / "workspace", folder / "workspace")
    (folder / "inbox").mkdir()
    write_export(folder / "inbox" / "a.csv", synthetic.reviews(40, seed=8))
    ports = {"prefect_port": free_port(), "mlflow_port": free_port()}
    project = {"name": "cafe", "inbox": "inbox", "aspects": str(trained.folder / "aspects.yaml")}
    (folder / "absa.yaml").write_text(
        yaml.safe_dump(project | ports | keys | {"settle_seconds": 0})
    )
    with (folder / "serve.log").open("w") as log:
        process = subprocess.Popen(
            [*COMMAND, "serve", "--workspace", "workspace"],
            cwd=folder, env=unconnected() | (env or {}), stderr=log,
        )  # fmt: skip
    try:
        eventually(
            lambda: process.poll() is not None or "serving" in Path(log.name).read_text(), 400
        )
        assert process.poll() is None, Path(log.name).read_text()
        yield Served(folder, process, *(f"http://{LOOPBACK}:{port}" for port in ports.values()))
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="class")
def served(trained, tmp_path_factory):
    schedules = {"score": "* * * * *"}
    folder = tmp_path_factory.mktemp("served")
    with serving(trained, folder, schedules=schedules, timezone="Asia/Tokyo") as running:
        yield running


@pytest.mark.slow
class TestServing:
    def test_a_schedule_fires_and_its_run_finishes(self, served):
        run = served.finished_run("score")
        httpx.post(f"{served.prefect}/api/deployments/{run['deployment_id']}/pause_deployment")
        assert (run["state_name"], run["auto_scheduled"]) == ("Completed", True)
        assert len(read_table(served.folder / "workspace/datasets/cafe/current/reviews")) == 40

        artifacts = served.find("artifacts", flow_runs={"id": {"any_": [run["id"]]}})
        (link,) = (it["data"] for it in artifacts if it["description"] == "MLflow run")
        assert served.mlflow in link
        run_id = link.rstrip(")").rpartition("/")[2]
        found = httpx.get(f"{served.mlflow}/api/2.0/mlflow/runs/get?run_id={run_id}", timeout=60)
        assert found.json()["run"]["info"]["status"] == "FINISHED"

    @pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
    def test_a_runs_report_opens_and_works_in_a_sandbox(self, served):
        mine = {"id": {"any_": [served.finished_run("score")["id"]]}}
        artifacts = served.find("artifacts", flow_runs=mine)
        (link,) = (it["data"] for it in artifacts if it["description"] == "Report")
        url = link.rstrip(")").partition("](")[2]
        assert url.startswith(served.prefect)
        assert httpx.get(url, headers={"Host": "other.test"}).status_code == 403
        assert httpx.get(f"{served.prefect}/reports/..%2Fworkspace").status_code == 404
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.route(lambda url: not url.startswith(served.prefect), lambda route: route.abort())
            errors = []
            page.on("pageerror", lambda error: errors.append(error))
            page.set_default_timeout(120_000)
            page.goto(url)
            page.get_by_role("button", name="Search quotes").click()
            expect(page.get_by_role("dialog")).to_be_visible()
            assert (page.evaluate("origin"), errors) == ("null", [])

    def test_every_flow_has_a_described_form_and_retraining_is_weekly(self, served):
        found = {it["entrypoint"].rpartition(".")[2]: it for it in served.find("deployments")}
        assert set(found) == {"run", "train", "analyze", "evaluate", "score", "retrain"}
        weekly = found["retrain"]["schedules"][0]["schedule"]
        assert (weekly["cron"], weekly["timezone"]) == ("0 4 * * 0", "Asia/Tokyo")
        assert "retrain:    0 4 * * 0 (Asia/Tokyo)" in (served.folder / "serve.log").read_text()
        for deployment in found.values():
            schema = deployment["parameter_openapi_schema"]
            groups = schema.get("definitions", {})
            for form in (schema, *groups.values()):
                for name, field in form["properties"].items():
                    group = groups.get(field.get("$ref", "").rpartition("/")[2], {})
                    assert field.get("description") or group.get("description"), name
        wrong = {"parameters": {"out": "x.csv", "min_score": 5}}
        url = f"{served.prefect}/api/deployments/{found['analyze']['id']}/create_flow_run"
        assert "min_score" in httpx.post(url, json=wrong, timeout=60).json()["detail"]

    @pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
    def test_a_run_starts_from_the_form(self, served):
        (deployment,) = served.find("deployments", flows={"name": {"any_": ["analyze"]}})
        out = served.folder / "from-form.csv"
        # As `score` does, the form's default sets this aside.
        (served.folder / "inbox" / "cut.xlsx").write_bytes(b"PK\x03\x04 cut short")
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.route(lambda url: not url.startswith(served.prefect), lambda route: route.abort())
            page.set_default_timeout(120_000)
            page.goto(f"{served.prefect}/v2/deployments/deployment/{deployment['id']}/run")
            expect(page.get_by_text("The file to write")).to_be_visible(timeout=120_000)
            page.get_by_label("out", exact=True).fill(str(out))
            with page.expect_response("**/create_flow_run"):
                page.get_by_role("button", name="Submit").click()
        assert served.finished_run("analyze")["state_name"] == "Completed"
        assert pd.read_csv(out).row.nunique() == 40
        assert set(pd.read_csv(out).source) == {"a.csv"}

    def test_a_cancelled_run_is_no_crash_and_keeps_its_finished_stages(self, served, trained):
        (deployment,) = served.find("deployments", flows={"name": {"any_": ["train"]}})
        endless = {"recipe": "paper", "settings": ["topics.min_epoch_tokens=500000000"]}
        asked = {"parameters": {"reviews": [str(trained.folder / "reviews.csv")], **endless}}
        api = httpx.Client(base_url=f"{served.prefect}/api", timeout=60)
        run = api.post(f"deployments/{deployment['id']}/create_flow_run", json=asked).json()["id"]

        def log():
            lines = served.find("logs", logs={"flow_run_id": {"any_": [run]}})
            return [it["message"] for it in lines]

        eventually(lambda: "started embed" in log(), 400, pause=1)
        api.post(f"flow_runs/{run}/set_state", json={"state": {"type": "CANCELLING"}})
        eventually(lambda: api.get(f"flow_runs/{run}").json()["state_name"] == "Cancelled", pause=1)
        assert not [line for line in log() if "Crash" in line]
        with registry_of(served.folder / "workspace") as registry:
            client = registry.store.client
            experiment = client.get_experiment_by_name("absa-train").experiment_id
            (logged,) = client.search_runs([experiment], f"tags.prefect_run = '{run}'")
        assert (logged.info.status, "phrases.seconds" in logged.data.metrics) == ("KILLED", True)

    def test_other_commands_share_the_servers(self, served, trained):
        command = [
            *COMMAND,
            "evaluate",
            trained.folder / "labelled.jsonl",
            "--model",
            "models:/cafe",
        ]
        command += ["--workspace", served.folder / "workspace"]
        log = served.folder / "workspace/logs/prefect-temporary.log"
        subprocess.run(command, env=unconnected(), check=True)
        assert served.finished_run("evaluate")["state_name"] == "Completed"
        assert not log.exists()

    @pytest.mark.parametrize("header", [{"Origin": "http://other.test"}, {"Host": "other.test"}])
    def test_other_sites_pages_are_refused(self, served, header):
        assert httpx.post(f"{served.prefect}/api/flows/filter", headers=header).status_code == 403

    def test_ctrl_c_stops_everything(self, served):
        family = psutil.Process(served.process.pid).children(recursive=True)
        assert len(family) >= 3
        served.process.send_signal(signal.SIGINT)
        assert served.process.wait(90) == 0
        assert not [it for it in family if it.is_running() and it.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.slow
def test_a_password_guards_the_server_and_a_teams_servers_are_used(trained, tmp_path):
    (team := tmp_path / "team").mkdir()
    (member := tmp_path / "member").mkdir()
    off = {"score": "off", "retrain": "off"}
    with serving(
        trained, team, {"PREFECT_SERVER_API_AUTH_STRING": "ops:pw"}, schedules=off
    ) as ours:
        url = f"{ours.prefect}/api/deployments/filter"
        assert httpx.post(url).status_code == 401
        report = f"{ours.prefect}/reports/{'0' * 32}"
        asked = [httpx.get(report, auth=it) for it in (None, ("ops", "no"), ("ops", "pw"))]
        assert [it.status_code for it in asked] == [401, 401, 404]
        env = {
            "PREFECT_API_URL": f"{ours.prefect}/api",
            "PREFECT_API_AUTH_STRING": "ops:pw",
            "PREFECT_HOME": str(member),
            "MLFLOW_TRACKING_URI": ours.mlflow,
        }
        with serving(trained, member, env, schedules=off, name="bar") as theirs:
            assert len(psutil.Process(theirs.process.pid).children()) == 1
            assert {it["name"] for it in httpx.post(url, auth=("ops", "pw")).json()} == {
                "cafe",
                "bar",
            }

        command = [
            *COMMAND,
            "models",
            "register",
            trained.folder / "model",
            "--name",
            "bar",
            "--json",
        ]
        done = subprocess.check_output(command, cwd=member, env=unconnected() | env)
        assert json.loads(done)["aliases"] == ["champion"]
        assert absa(team / "workspace", "models", "list", "bar")["models"][0]["version"] == 1
        assert not (member / "absa-workspace" / "mlflow").exists()


@pytest.mark.slow
def test_a_teams_worker_runs_what_prefect_yaml_deploys(server, workspace, project, tmp_path):
    write_export(project.with_name("inbox") / "a.csv", synthetic.reviews(10))
    shutil.copy(Path(__file__).parents[2] / "prefect.yaml", tmp_path)
    pool = {
        "name": "team",
        "type": "process",
        "base_job_template": ProcessWorker.get_default_base_job_template(),
    }
    httpx.post(f"{server}/work_pools/", json=pool).raise_for_status()
    ours = {
        "ABSA_WORK_POOL": "team",
        "ABSA_WORKSPACE": str(workspace),
        "ABSA_PROJECT": str(project),
    }

    def prefect(*arguments, env=None):
        command = [sys.executable, "-m", "prefect", "--no-prompt", *arguments]
        subprocess.run(command, cwd=tmp_path, env=os.environ | (env or {}), check=True)

    prefect("deploy", "--all", env=ours)
    prefect("deployment", "run", "score/nightly")
    prefect("worker", "start", "--pool", "team", "--run-once")
    assert len(read_table(workspace / "datasets/cafe/current/reviews")) == 10
