"""Give a command a Prefect server: the user's, that of `absa serve`, or one of its own."""

import json
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from importlib import import_module
from pathlib import Path
from urllib.parse import urlsplit

from filelock import Timeout

from absa_core.storage.atomic import atomic_file
from absa_pipeline.flows.cli.terminal import TerminalWatcher
from absa_pipeline.flows.servers.children import LOOPBACK, answers, free_port, prefect_server
from absa_pipeline.flows.servers.connection import (
    API_URL,
    explained_failures,
    past_proxies,
    users_server,
)
from absa_pipeline.tasks.environment import environment
from absa_pipeline.tasks.watching import following, watched_by
from absa_pipeline.tasks.workspace.layout import REPORTS_PATH, REPORTS_VARIABLE, Workspace

NO_TELEMETRY = {
    "DO_NOT_TRACK": "true",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
}
_SERVERS = "servers.json"
CHECK_SERVER = f"Check that it is up, or set {API_URL} to nothing to use the workspace's own."
_DEFAULTS = {
    # Half a minute in all. MLflow's own seven tries take four.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "4",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}


@contextmanager
def session(root: Path) -> Iterator[Workspace]:
    """Flows called in the block run in this workspace and show their progress on the terminal.

    Import them inside the block: Prefect and MLflow read the environment when first imported.
    """
    with quietly(root) as workspace, ExitStack() as stack:
        with following("setup"):
            check_users_mlflow(workspace)
            if os.environ.get(API_URL):
                stack.enter_context(explained_failures(CHECK_SERVER))
            else:
                stack.enter_context(_temporary_server(workspace))
            stack.enter_context(prefect_settings())
        yield workspace


@contextmanager
def quietly(root: Path, *, existing: bool = False) -> Iterator[Workspace]:
    """A session that starts no Prefect server, for commands that run no flow."""
    workspace = Workspace.open(root, existing=existing)
    variables = {**_DEFAULTS, **os.environ, **NO_TELEMETRY, "ABSA_WORKSPACE": str(workspace.root)}
    with (
        environment(variables | past_proxies(LOOPBACK, "localhost")),
        environment(_servers(workspace)),
        watched_by(TerminalWatcher()),
    ):
        yield workspace


def check_users_mlflow(workspace: Workspace) -> None:
    """Fail before anything is started."""
    if os.environ.get("MLFLOW_TRACKING_URI"):
        from absa_pipeline.tasks.tracking.store import open_store

        with open_store(workspace):
            pass


@contextmanager
def announced(workspace: Workspace, variables: Mapping[str, str]) -> Iterator[None]:
    """Let other commands find the servers. The caller holds the workspace's `serve` lock."""
    with atomic_file(workspace.root / _SERVERS) as partial:
        partial.touch(mode=0o600)
        partial.write_text(json.dumps(dict(variables)))
    try:
        yield
    finally:
        (workspace.root / _SERVERS).unlink(missing_ok=True)


def _servers(workspace: Workspace) -> dict[str, str]:
    """The variable comes first, then a running `absa serve`, then Prefect's other settings."""
    served, own = _served(workspace), {"PREFECT_HOME": str(workspace.prefect)}
    if API_URL in served and not os.environ.get(API_URL):
        return served | own | past_proxies(urlsplit(served[API_URL]).hostname or LOOPBACK)
    pages = {name: value for name, value in served.items() if name.startswith("ABSA_")}
    if api := users_server():
        return pages | {API_URL: api}
    # A later `absa serve` shows these runs, on whatever port it then has.
    return {REPORTS_VARIABLE: REPORTS_PATH} | pages | own


def _served(workspace: Workspace) -> dict[str, str]:
    file = workspace.root / _SERVERS
    if not file.exists():
        return {}
    try:
        with workspace.lock("serve").acquire(timeout=0):
            return {}  # Left by an `absa serve` that was killed.
    except Timeout:
        return dict(json.loads(file.read_bytes()))


@contextmanager
def _temporary_server(workspace: Workspace) -> Iterator[None]:
    """Prefect's own has no password, outlives a kill, and starts only after our imports."""
    port, password = free_port(), f"absa:{secrets.token_hex(16)}"
    for_server = {
        "PREFECT_SERVER_API_AUTH_STRING": password,
        "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
        "PREFECT__SERVER_EPHEMERAL": "1",
    }
    for_client = {
        "PREFECT_API_URL": f"http://{LOOPBACK}:{port}/api",
        "PREFECT_API_AUTH_STRING": password,
    }
    with ExitStack() as stack:
        with workspace.lock("prefect"):
            log = workspace.log("prefect-temporary")
            server = stack.enter_context(prefect_server(workspace, LOOPBACK, port, for_server, log))
            stack.enter_context(environment(for_client))
            import_module("absa_pipeline.tasks.run")
            server.wait_until(lambda: answers(LOOPBACK, port, "/api/health"))
        with explained_failures(f"Check that the disk has room. Its log is {log}."):
            yield


@contextmanager
def prefect_settings() -> Iterator[None]:
    """Have Prefect read the environment again, in case it was imported before it was set."""
    from prefect.context import SettingsContext, get_settings_context
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker
    from prefect.settings import Settings

    with SettingsContext(profile=get_settings_context().profile, settings=Settings()):
        try:
            yield
        finally:
            # Task states and logs are sent in the background, and the server may be about to stop.
            EventsWorker.drain_all(timeout=10)
            APILogWorker.drain_all(timeout=10)
