"""Start what `absa serve` needs, keep it up, and stop it.

The deployments run in a process of their own, `absa_pipeline.deployments`.
"""

import errno
import json
import os
import re
import signal
import socket
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from filelock import Timeout

from absa_core.errors import InputError
from absa_pipeline.flows.project import Project
from absa_pipeline.flows.servers.children import LOOPBACK, Child, answers, child, prefect_server
from absa_pipeline.flows.servers.connection import API_URL, explained_failures, past_proxies
from absa_pipeline.flows.servers.session import (
    CHECK_SERVER,
    announced,
    check_users_mlflow,
    prefect_settings,
    quietly,
)
from absa_pipeline.tasks.environment import environment
from absa_pipeline.tasks.watching import following, tell
from absa_pipeline.tasks.workspace.layout import REPORTS_PATH, REPORTS_VARIABLE, Workspace

PASSWORD_VARIABLE = "PREFECT_SERVER_API_AUTH_STRING"
READY = "deployments are ready"


def serve(root: Path, project: Project, file: Path) -> dict[str, Any]:
    """Return after Ctrl-C or SIGTERM; raise if one of the servers stops by itself."""
    own_mlflow = not os.environ.get("MLFLOW_TRACKING_URI", "").startswith(("http", "databricks"))
    with quietly(root) as workspace, ExitStack() as stack:
        try:
            stack.enter_context(workspace.lock("serve").acquire(timeout=1))
        except Timeout:
            raise InputError(
                f"`absa serve` is already running in {workspace.root}. Stop it first, or give "
                "another --workspace."
            ) from None
        own_prefect = not os.environ.get(API_URL)
        if own_prefect:
            _check_password(project.host)
        else:
            _check_users_prefect()
        check_users_mlflow(workspace)
        with ExitStack() as ports:
            if own_prefect:
                ports.enter_context(_claim(project.host, project.prefect_port, "--prefect-port"))
            if own_mlflow:
                ports.enter_context(_claim(LOOPBACK, project.mlflow_port, "--mlflow-port"))

        for number in (signal.SIGINT, signal.SIGTERM):
            stack.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        shared: dict[str, str] = {}
        children: list[Child] = []
        try:
            with following("setup"):
                if own_prefect:
                    children.append(_start_prefect(stack, workspace, project, shared))
                if own_mlflow:
                    children.append(_start_mlflow(stack, workspace, project.mlflow_port, shared))
                stack.enter_context(environment(shared | past_proxies(project.host)))
                stack.enter_context(announced(workspace, shared))
                children.append(_start_deployments(stack, workspace, file))
            _tell_ready(shared, workspace)
            while True:
                for running in children:
                    running.check()
                time.sleep(1)
        except KeyboardInterrupt:
            tell("stopping")
    return {"stopped": True}


def _check_password(host: str) -> None:
    user, _, password = os.environ.get(PASSWORD_VARIABLE, "").partition(":")
    if host not in (LOOPBACK, "localhost") and not (user and password):
        raise InputError(
            f"Anyone who reaches the Prefect server on {host} could run code on this machine. "
            f"Set {PASSWORD_VARIABLE}=USER:PASSWORD, or keep to {LOOPBACK}."
        )


def _check_users_prefect() -> None:
    from prefect import get_client

    with explained_failures(CHECK_SERVER), prefect_settings(), get_client(sync_client=True) as api:
        api.read_deployments(limit=1)


def _claim(host: str, port: int, flag: str) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is taken. Stop what listens there, or choose another with {flag}."
            ) from None
        raise InputError(
            f"Cannot listen on {host}:{port} ({error.strerror}). Check --host and {flag}."
        ) from None


def _start_prefect(
    stack: ExitStack, workspace: Workspace, project: Project, shared: dict[str, str]
) -> Child:
    variables = {
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        # By default Prefect unpacks its UI into its own installation, which may be read-only.
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(workspace.prefect / "ui"),
    }
    host = LOOPBACK if project.host == "0.0.0.0" else project.host
    with workspace.lock("prefect"):
        log = workspace.log("prefect")
        server = stack.enter_context(
            prefect_server(workspace, project.host, project.prefect_port, variables, log)
        )
        server.wait_until(lambda: answers(host, project.prefect_port, "/api/health"))
    shared["PREFECT_API_URL"] = f"http://{host}:{project.prefect_port}/api"
    # A server that listens everywhere cannot know the name by which a browser reaches it.
    origin = f"http://{host}:{project.prefect_port}" if host == project.host else ""
    shared[REPORTS_VARIABLE] = origin + REPORTS_PATH
    if password := os.environ.get(PASSWORD_VARIABLE):
        shared["PREFECT_API_AUTH_STRING"] = password
    return server


def _start_mlflow(
    stack: ExitStack, workspace: Workspace, port: int, shared: dict[str, str]
) -> Child:
    """It has no password, so it stays on loopback whatever `--host` says."""
    from absa_pipeline.tasks.tracking.store import ARTIFACT_ROOT, open_store

    with open_store(workspace) as store:
        variables = {
            # The address may hold a password, and every user can read a command line.
            "MLFLOW_BACKEND_STORE_URI": store.uri,
            ARTIFACT_ROOT: store.artifacts,
            # Its job runner, for judging language models, would start several more processes.
            "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        }
    command = ["mlflow", "server", "--no-serve-artifacts", "--workers", "1"]
    command += ["--host", LOOPBACK, "--port", str(port)]
    server = stack.enter_context(
        child("The MLflow UI", command, variables, workspace.log("mlflow"))
    )
    server.wait_until(lambda: answers(LOOPBACK, port, "/health"))
    shared["ABSA_MLFLOW_UI"] = f"http://{LOOPBACK}:{port}"
    return server


def _start_deployments(stack: ExitStack, workspace: Workspace, file: Path) -> Child:
    command = ["absa_pipeline.deployments", str(file)]
    variables = {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "INFO"}
    log = workspace.log("deployments")
    runner = stack.enter_context(child("The runner of the deployments", command, variables, log))
    runner.wait_until(lambda: bool(_schedules(workspace)))
    return runner


def _schedules(workspace: Workspace) -> dict[str, str]:
    """Those in force, as the runner says once it is ready."""
    log = workspace.log("deployments").read_text(errors="replace")
    return dict(json.loads(found[1])) if (found := re.search(f"{READY} (.*)\n", log)) else {}


def _tell_ready(shared: dict[str, str], workspace: Workspace) -> None:
    if api := shared.get("PREFECT_API_URL"):
        tell(f"Prefect UI: {api.removesuffix('/api')}")
    if ui := shared.get("ABSA_MLFLOW_UI"):
        tell(f"MLflow UI:  {ui}")
    for name, words in _schedules(workspace).items():
        tell(f"{name + ':':11} {words}")
    tell(f"Logs:       {workspace.log('deployments').parent}")
    tell("serving; Ctrl-C stops")
