"""What people do in the Prefect UI, sent to its API as the UI sends it."""

import asyncio
import json
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from prefect import get_client
from prefect.flow_engine import run_flow

from absa_pipeline.deployments.catalog import deployments
from absa_pipeline.deployments.schedules import reconcile
from absa_pipeline.flows.analyze import analyze
from absa_pipeline.flows.project import read_project
from absa_pipeline.flows.servers.session import prefect_settings, session
from tests import synthetic
from tests.commands import eventually


@pytest.fixture
def api(server):
    with httpx.Client(base_url=server, timeout=120) as client, prefect_settings():
        yield client


@pytest.fixture
def start(api, tmp_path):
    """Deploy one flow as `absa serve` does; return its address and the line that is printed."""
    made = set()

    async def deploy(flow, more):
        file = tmp_path / "absa.yaml"
        file.write_text(f"name: ui\ninbox: .\naspects: a.yaml\n{more}")
        found = deployments(read_project(str(file)), file)
        (deployment,) = (it for it in found if it.flow_name == flow)
        async with get_client() as client:
            words = await reconcile(client, deployment)
        made.add(address := f"deployments/{await deployment.aapply()}")
        return address, words

    yield lambda flow, more="": asyncio.run(deploy(flow, more))
    for address in made:
        api.delete(address)


def test_a_schedule_stays_as_the_ui_left_it_until_the_file_changes(api, start):
    def in_force():
        return [(it["schedule"]["cron"], it["active"]) for it in api.get(score).json()["schedules"]]

    def change(**fields):
        schedule = api.get(score).json()["schedules"][0]["id"]
        api.patch(f"{score}/schedules/{schedule}", json=fields).raise_for_status()

    score, words = start("score")
    assert words == start("score")[1] == "0 2 * * * (UTC)"
    assert not api.get(score).json()["paused"]

    change(active=False)
    assert start("score")[1].startswith("0 2 * * * (UTC), switched off in the Prefect UI")
    assert in_force() == [("0 2 * * *", False)]

    change(active=True, schedule={"cron": "0 6 * * *", "timezone": "UTC"}, slug="ours")
    assert start("score")[1] == "0 6 * * * (UTC) in the Prefect UI; absa.yaml has 0 2 * * * (UTC)"
    assert in_force() == [("0 6 * * *", True)]

    words = start("score", "schedules: {score: '0 3 * * *'}")[1]
    assert words == "0 3 * * * (UTC) from absa.yaml, in place of 0 6 * * * (UTC)"
    assert in_force() == [("0 3 * * *", True)]

    api.post(f"{score}/pause_deployment")
    assert start("score", "schedules: {score: off}")[1].startswith("paused")
    assert (in_force(), api.get(score).json()["paused"]) == ([], True)


def test_a_form_is_not_lost_while_the_database_is_busy(api, start):
    home = Path(os.environ["PREFECT_HOME"])
    submit, log = f"{start('analyze')[0]}/create_flow_run", home.parent / "logs/prefect.log"
    with ThreadPoolExecutor() as pool, closing(sqlite3.connect(home / "prefect.db", 60)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        answer = pool.submit(api.post, submit, json={"parameters": {"out": "x.csv"}})
        eventually(lambda: answer.done() or submit in log.read_text(), 30)
        writer.rollback()
    assert answer.result().status_code == 201
    same = {"flow_runs": {"deployment_id": {"any_": [answer.result().json()["deployment_id"]]}}}
    assert api.post("flow_runs/count", json=same).json() == 1


def test_a_mistake_in_a_form_names_its_field_and_logs_no_traceback(api, start, tmp_path):
    reviews = synthetic.write_reviews(tmp_path / "reviews.csv", 3)
    asked = {"reviews": [str(reviews)], "out": "x.csv", "reading": {"encoding": "morse"}}
    made = api.post(f"{start('analyze')[0]}/create_flow_run", json={"parameters": asked}).json()
    with session(tmp_path / "w"), get_client(sync_client=True) as client:
        run = client.read_flow_run(made["id"])
        state = run_flow(analyze, run, run.parameters, return_type="state")
    log = json.dumps(
        api.post("logs/filter", json={"logs": {"flow_run_id": {"any_": [made["id"]]}}}).json()
    )
    for text in (state.message, log):
        assert "Give `reading.encoding` a name" in text
        assert "--encoding" not in text and "Traceback" not in text
