"""Servers that are down, refusing, behind a proxy or set elsewhere; full disks and useless GPUs."""

import errno
import os
import sqlite3
import sys

import httpx
import pytest
import torch

from absa_core import config
from absa_core.errors import InputError
from absa_pipeline.flows.cli.commands import models
from absa_pipeline.flows.servers.session import quietly
from absa_pipeline.tasks.shards import _run_shard
from tests.commands import absa, registry_of
from tests.receiver import down, receiver
from tests.released import unpack


def listing(workspace, status):
    return absa(workspace, "models", "list", status=status)["error"]


@pytest.mark.parametrize("scheme", ["http", "postgresql+psycopg"])
def test_an_mlflow_that_is_down_is_named_without_its_password(tmp_path, monkeypatch, scheme):
    with down() as address:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"{scheme}://me:hunter2@{address}/db")
        error = listing(tmp_path, 1)
    assert (address in error, "refused" in error, "hunter2" in error) == (True, True, False)


def test_an_mlflow_that_refuses_names_the_variables(tmp_path, monkeypatch):
    with receiver(401) as mlflow:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://{mlflow.address}")
        assert "MLFLOW_TRACKING_TOKEN" in listing(tmp_path, 2)


def test_a_missing_database_driver_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    with down() as address:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"mysql+pymysql://{address}/db")
        assert "driver pymysql" in listing(tmp_path, 2)


def test_a_damaged_or_full_database_is_named(tmp_path, monkeypatch):
    workspace = unpack("format-1", tmp_path) / "absa-workspace"
    with pytest.raises(OSError, match="disk is full"), registry_of(workspace) as registry:
        client = registry.store.client
        with client._tracking_client.store.engine.connect() as pooled:
            pooled.exec_driver_sql("PRAGMA max_page_count = 1")
        for number in range(100):
            client.set_experiment_tag("0", str(number), "x" * 4000)

    damaged = unpack("format-1", tmp_path / "damaged") / "absa-workspace"
    (damaged / "mlflow" / "mlflow.db").write_bytes(b"cut short" * 100)
    assert "not a database" in listing(damaged, 1)


@pytest.mark.parametrize(
    ("error", "named"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "absa clean --all"),
        (sqlite3.OperationalError("database or disk is full"), "absa clean --all"),
        (MemoryError(), "memory"),
        (torch.OutOfMemoryError(), "--device cpu"),
    ],
)
def test_running_out_of_room_comes_with_a_remedy(tmp_path, monkeypatch, error, named):
    def run(args):
        raise error

    monkeypatch.setattr(models, "run", run)
    assert named in listing(tmp_path, 1)


def test_a_prefect_that_is_down_or_refuses_is_named(tmp_path, monkeypatch):
    project = unpack("format-1", tmp_path) / "absa.yaml"
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "home"))
    with down() as address, receiver(401) as refusing:
        for command in ("score", "serve"):
            monkeypatch.setenv("PREFECT_API_URL", f"http://{address}/api")
            assert address in absa(tmp_path / "w", command, project, status=1)["error"]
            monkeypatch.setenv("PREFECT_API_URL", f"http://{refusing.address}/api")
            error = absa(tmp_path / "w", command, project, status=2)["error"]
            assert "PREFECT_API_AUTH_STRING" in error


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("home/profiles.toml", 'active = "team"\n[profiles.team]\nPREFECT_API_URL = "{}"'),
        ("prefect.toml", 'api.url = "{}"'),
        (".env", "PREFECT_API_URL={}"),
    ],
)
def test_a_server_in_prefects_settings_is_used(tmp_path, monkeypatch, file, content):
    (tmp_path / "home").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    with down() as address:
        (tmp_path / file).write_text(content.format(api := f"http://{address}/api"))
        with quietly(tmp_path / "w"):
            assert os.environ["PREFECT_API_URL"] == api
            assert os.environ["PREFECT_HOME"] == str(tmp_path / "home")
        monkeypatch.setenv("PREFECT_API_URL", "")
        with quietly(tmp_path / "w"):
            assert os.environ["PREFECT_API_URL"] == ""


def test_a_proxy_sees_nothing_that_is_meant_for_loopback(tmp_path, monkeypatch):
    with receiver(502) as proxy, receiver() as ours:
        for name in ("no_proxy", "NO_PROXY", "http_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTP_PROXY", f"http://{proxy.address}")
        with quietly(tmp_path):
            assert httpx.get(f"http://{ours.address}").status_code == 200
        assert proxy.bodies == []
        assert httpx.get(f"http://{ours.address}").status_code == 502


def test_a_gpu_that_torch_has_no_kernels_for_is_not_used(monkeypatch):
    def ones(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nmore")

    monkeypatch.setattr("importlib.metadata.version", lambda _: "2.13.0")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    with pytest.warns(UserWarning, match="no kernel image"):
        assert config.resolve_runtime(1, "auto") == (1, "cpu")
        with pytest.raises(InputError, match="--device cpu"):
            config.resolve_runtime(1, "cuda")


def test_a_worker_without_a_gpu_does_not_take_the_callers(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    used = []
    _run_shard(lambda text, device: used.append((text, device)), ("cuda", "cuda"), "auto")
    assert used == [("cuda", "cpu")]
