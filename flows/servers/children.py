"""Start and stop the servers that commands need, as child processes."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from absa_pipeline.tasks.workspace.layout import Workspace

LOOPBACK = "127.0.0.1"
START_SECONDS = 600


@dataclass(frozen=True, slots=True)
class Child:
    name: str
    process: subprocess.Popen[bytes]
    log: Path

    def check(self) -> None:
        if self.process.poll() is not None:
            last = self.log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise ChildProcessError(f"{self.name} stopped ({last}). Its log is {self.log}.")

    def wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            self.check()
            if time.monotonic() > deadline:
                raise TimeoutError(f"{self.name} did not start. Its log is {self.log}.")
            time.sleep(0.1)


@contextmanager
def child(name: str, module: Sequence[str], env: Mapping[str, str], log: Path) -> Iterator[Child]:
    """Run `python -m MODULE...` while the block runs."""
    # -P keeps the user's files, in the current folder, from standing in for modules.
    python = [sys.executable, "-P", "-m"]
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*python, "absa_pipeline.flows.servers.tether", *python, *module],
            env={**os.environ, **env},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            # Ctrl-C goes to us alone, so that things stop in order.
            start_new_session=True,
        )
    with process:
        yield Child(name, process, log)


def prefect_server(
    workspace: Workspace, host: str, port: int, variables: Mapping[str, str], log: Path
) -> AbstractContextManager[Child]:
    """Hold the workspace's `prefect` lock until it answers: two first starts would collide."""
    workspace.prefect.mkdir(exist_ok=True)
    defaults = {
        "PREFECT_HOME": str(workspace.prefect),
        "PREFECT_SERVER_DATABASE_TIMEOUT": "60",
        "PREFECT_SERVER_DATABASE_CONNECTION_TIMEOUT": "60",
        "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING",
    }
    module = ["absa_pipeline.flows.servers.prefect_server", host, str(port), str(workspace.root)]
    return child("The Prefect server", module, {**defaults, **variables}, log)


def answers(host: str, port: int, path: str) -> bool:
    connection = HTTPConnection(host, port, timeout=30)
    with suppress(OSError, HTTPException):
        try:
            connection.request("GET", path)
            return connection.getresponse().status == 200
        finally:
            connection.close()
    return False


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])
