"""Alerts about a failed `score` or `retrain`, wherever in it the failure came."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from absa_core.errors import InputError
from absa_pipeline.flows.project import DEFAULT_FILE, read_alerting
from absa_pipeline.tasks.alerts import Alerts
from absa_pipeline.tasks.failures import explain, root_cause
from absa_pipeline.tasks.workspace.layout import Workspace

P = ParamSpec("P")
R = TypeVar("R")


@contextmanager
def alerted_failure(flow: str, project: str, root: Path | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        message = explain(error) or f"{type(error).__name__}: {root_cause(error)}"
        cause = root_cause(error)
        _tell(project, root, lambda alerts: alerts.failed(flow, cause, message))
        raise
    _tell(project, root, lambda alerts: alerts.succeeded(flow))


def alerting(flow: Callable[P, R]) -> Callable[P, R]:
    """For a flow whose first parameter is `project`."""

    @wraps(flow)
    def watched(*args: P.args, **kwargs: P.kwargs) -> R:
        project = args[0] if args else kwargs.get("project", DEFAULT_FILE)
        with alerted_failure(flow.__name__, str(project)):
            return flow(*args, **kwargs)

    return watched


def alert_of_crash(flow: Any, flow_run: Any, state: Any) -> None:
    """Prefect's runner calls this when a run's process is killed, as for lack of memory."""
    if flow_run.deployment_id:
        project = flow_run.parameters.get("project", DEFAULT_FILE)
        message = f"The run crashed. {state.message}"
        _tell(project, None, lambda alerts: alerts.failed(flow.name, "crashed", message))


def _tell(project: str, root: Path | None, news: Callable[[Alerts], None]) -> None:
    """What stops an alert, such as a project file that is no YAML, must not hide the run's end."""
    with suppress(InputError, OSError):
        name, addresses = read_alerting(project)
        if addresses:
            news(Alerts(Workspace.open(root), name, addresses))
