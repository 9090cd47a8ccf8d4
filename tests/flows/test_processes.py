"""Commands as processes of their own: with no server up, killed, short of disk, or on Dask."""

import json
import os
import re
import resource
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pandas as pd
import psutil
import pytest

from absa_pipeline.flows.servers.children import LOOPBACK, answers, child, free_port
from tests import synthetic
from tests.commands import COMMAND, SETTINGS, SMALL, absa, eventually, recomputed, unconnected


def training(trained, workspace):
    files = [trained.folder / "reviews.csv", "--aspects", trained.folder / "aspects.yaml"]
    return ["train", *map(str, files), *SMALL, "--workspace", str(workspace), "--json"]


def alive(processes):
    return [it for it in processes if it.is_running() and it.status() != psutil.STATUS_ZOMBIE]


def test_the_demo_runs_with_no_server_and_leaves_only_its_workspace(tmp_path):
    (home := tmp_path / "home").mkdir()
    (here := tmp_path / "here").mkdir()
    command = [
        *COMMAND,
        "demo",
        "--recipe",
        "paper",
        *(f"--set={k}={v}" for k, v in SETTINGS.items()),
    ]
    env = unconnected() | {"HOME": str(home)}
    done = subprocess.run(command, cwd=here, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    ours = "started |running |finished |using |warning: "
    assert [it for it in done.stderr.splitlines() if not re.match(ours, it)] == []
    for part in ("The clearest opinions", "of 790 reviews", "report.html"):
        assert part in done.stdout
    assert "service" in (here / "absa-workspace/demo/report.html").read_text()
    assert [it.name for it in here.iterdir()] == ["absa-workspace"]
    assert not (home / ".prefect").exists()


def test_a_child_does_not_outlive_a_killed_parent(tmp_path):
    script = """
import pathlib, sys, time
from absa_pipeline.flows.servers.children import child
with child("sleeper", ["timeit", "import time; time.sleep(60)"], {}, pathlib.Path(sys.argv[1])):
    time.sleep(60)
"""
    parent = psutil.Popen([sys.executable, "-c", script, tmp_path / "log"])
    eventually(lambda: len(parent.children(recursive=True)) == 2)
    family = parent.children(recursive=True)
    parent.kill()
    parent.wait()
    eventually(lambda: not alive(family), 30)


@pytest.mark.slow
def test_killed_in_every_stage_training_goes_on_to_the_same_model(trained, tmp_path):
    stages = [it["name"] for it in trained.first["stages"] if it["name"] != "evaluate"]
    command = [*COMMAND, *training(trained, tmp_path)]

    def begun(stage):
        pattern = (
            "mlflow/artifacts/*/models/*/*/*" if stage == "register" else f"cache/{stage}-*/out"
        )
        return any(tmp_path.glob(pattern))

    for place, stage in enumerate(stages):
        run = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
        eventually(lambda stage=stage: begun(stage), 300)
        run.send_signal(signal.SIGKILL)
        finished = re.findall(r"finished (\S+) \(cached\)", run.communicate()[1])
        assert set(stages[: max(place - 1, 0)]) <= set(finished)
    result = json.loads(subprocess.check_output(command))
    assert set(recomputed(result)) <= {"register"}
    assert result["model_version"] == trained.first["model_version"]
    assert (result["version"], result["aliases"]) == (1, ["champion"])


@pytest.mark.slow
def test_after_a_write_that_fails_for_room_the_next_run_goes_on(trained, workspace, tmp_path):
    """A cap on the size of files stands in for a full disk, which a test cannot mount."""
    reviews = synthetic.write_reviews(tmp_path / "many.csv", 20_000)
    out = tmp_path / "out.csv"
    arguments = ["analyze", str(reviews), "--model", "models:/cafe", "--out", str(out)]
    done = subprocess.run(
        [*COMMAND, *arguments, "--workspace", workspace],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8 << 20, 8 << 20)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "Traceback" in done.stderr, out.exists()) == (1, False, False)
    assert recomputed(absa(workspace, *arguments)) == []
    assert pd.read_csv(out).row.nunique() == 20_000


@pytest.mark.slow
def test_ten_times_the_reviews_take_little_more_memory(workspace, tmp_path):
    def peak(size):
        reviews = synthetic.write_reviews(tmp_path / f"{size}.csv", size)
        arguments = [reviews, "--model", "models:/cafe", "--out", tmp_path / "out.parquet"]
        # A child's peak starts from its parent's, so a small process stands between.
        script = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
        command = [*COMMAND, "analyze", *arguments, "--workspace", workspace]
        return int(subprocess.check_output([sys.executable, "-c", script, *command]))

    assert peak(200_000) <= 1.5 * peak(20_000)


@pytest.mark.slow
def test_mlflow_serves_the_model_over_http(workspace, tmp_path):
    absa(workspace, "models", "list")
    port = free_port()
    command = ["mlflow", "models", "serve", "-m", "models:/cafe@champion", "--env-manager", "local"]
    env = {
        "MLFLOW_TRACKING_URI": f"sqlite:///{workspace}/mlflow/mlflow.db",
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    }
    with child("The model", [*command, "--port", str(port)], env, tmp_path / "log") as server:
        server.wait_until(lambda: answers(LOOPBACK, port, "/ping"))
        records = [{"text": "The waiter was rude."}, {"text": ""}]
        reply = httpx.post(
            f"http://{LOOPBACK}:{port}/invocations",
            json={"dataframe_records": records},
            timeout=120,
        )
    rude, empty = json.loads(reply.text, parse_constant=pytest.fail)["predictions"]
    assert (rude["aspect"], rude["sentiment"], rude["sentence_end"]) == ("service", "negative", 20)
    assert (empty["status"], empty["aspect_score"], empty["date"]) == ("empty", None, None)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two workers."""
    from distributed import Client

    address = f"tcp://{LOOPBACK}:{(port := free_port())}"
    dask = ["--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"]
    worker = ["dask", "worker", address, "--nthreads", "1", "--no-nanny", *dask]
    with ExitStack() as stack:
        scheduler = ["dask", "scheduler", "--port", str(port), *dask]
        stack.enter_context(child("scheduler", scheduler, {}, tmp_path / "scheduler.log"))
        workers = [
            stack.enter_context(child("worker", worker, {}, tmp_path / f"{n}.log")) for n in (1, 2)
        ]
        client = stack.enter_context(Client(address, timeout=120, set_as_default=False))
        client.wait_for_workers(len(workers), timeout=120)
        yield address, client


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_rows_of_a_local_run(workspace, cluster, tmp_path):
    address, client = cluster
    reviews = synthetic.write_reviews(tmp_path / "many.csv", 70_000)
    arguments = ["analyze", str(reviews), "--model", "models:/cafe", "--out"]
    pids = client.run(os.getpid)
    run = subprocess.Popen(
        [
            *COMMAND,
            *arguments,
            tmp_path / "dask.parquet",
            "--dask",
            address,
            "--workspace",
            workspace,
        ]
    )
    eventually(lambda: any(workspace.glob("cache/analyze-*/out/.partial-*")), 300)
    busy = next(worker for worker, tasks in client.processing().items() if tasks)
    os.kill(pids[busy], signal.SIGKILL)
    assert run.wait() == 0
    assert len(client.nthreads()) == 1

    absa(workspace, "clean", "--all")
    assert "analyze" in recomputed(absa(workspace, *arguments, tmp_path / "local.parquet"))
    on_dask, local = (pd.read_parquet(tmp_path / f"{it}.parquet") for it in ("dask", "local"))
    pd.testing.assert_frame_equal(on_dask, local, atol=1e-5)


def test_training_on_a_cluster_gives_the_same_model(trained, server, cluster, tmp_path):
    result = absa(tmp_path / "w", *training(trained, tmp_path / "w"), "--dask", cluster[0])
    assert result["model_version"] == trained.first["model_version"]
    shards = {"task_runs": {"name": {"like_": "1 of "}}}
    eventually(lambda: httpx.post(f"{server}/task_runs/filter", json=shards).json())


@pytest.mark.slow
def test_an_absent_scheduler_is_a_mistake(trained, workspace):
    address = f"tcp://{LOOPBACK}:{free_port()}"
    result = absa(workspace, *training(trained, workspace), "--dask", address, status=2)
    assert address in result["error"]


def test_a_terminal_that_lacks_a_reviews_letters_still_shows_it(tmp_path):
    (file := tmp_path / "reviews.csv").write_text("text\nThe crème was 好\n", encoding="utf-8")
    env = unconnected() | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, "inspect", file], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "The cr?me was ?" in done.stdout
