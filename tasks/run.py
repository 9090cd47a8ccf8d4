"""What every flow works with: the workspace, a cached runner, the registry and an MLflow run."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from mlflow.exceptions import MlflowException
from prefect import get_run_logger
from prefect.runtime import flow_run as prefect_run

from absa_core.config import resolve_runtime
from absa_pipeline.tasks.artifacts import PrefectWatcher, show_link, show_summary
from absa_pipeline.tasks.cache.runner import CachedRunner
from absa_pipeline.tasks.retries import retried
from absa_pipeline.tasks.shards import spread_over
from absa_pipeline.tasks.tracking.registry import Registry
from absa_pipeline.tasks.tracking.run_log import RunLog, logged_run
from absa_pipeline.tasks.tracking.store import open_store
from absa_pipeline.tasks.watching import watched_by
from absa_pipeline.tasks.workspace.layout import Workspace


@dataclass(frozen=True, slots=True)
class Run:
    workspace: Workspace
    stage: CachedRunner
    registry: Registry
    log: RunLog

    def as_json(self) -> dict[str, Any]:
        return {
            "stages": [stage.as_json() for stage in self.stage.finished],
            "workspace": str(self.workspace.root),
            "mlflow_run": self.log.id,
        }


@contextmanager
def flow_run(
    kind: str, title: str, *, threads: int | None = None, device: str = "cpu", dask: str = ""
) -> Iterator[Run]:
    """Open a run from inside a Prefect flow. It goes into the MLflow experiment `absa-KIND`."""
    asked, (threads, device) = device, resolve_runtime(threads, device)
    workspace = Workspace.open()
    with ExitStack() as stack:
        enter = stack.enter_context
        enter(watched_by(PrefectWatcher()))
        enter(_logged_warnings())
        enter(workspace.in_use())
        runner = CachedRunner(workspace.cache, threads, device, enter(spread_over(dask, asked)))
        store = retried(lambda: enter(open_store(workspace)), "reach MLflow")()
        experiment = retried(store.experiment, "open MLflow")(f"absa-{kind}")
        name = f"{title} {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"
        log = enter(logged_run(store, experiment, name, {"prefect_run": str(prefect_run.id)}))
        if log.url:
            show_link("MLflow run", log.url)
        else:
            show_summary("MLflow run", {"experiment": f"absa-{kind}", "run": log.id})
        log.params({"threads": threads, "device": device})
        try:
            yield Run(workspace, runner, Registry(store), log)
        except BaseException:
            # What was finished stays on record, unless the store is what failed.
            with suppress(MlflowException):
                log.stages(runner.finished)
            raise
        log.stages(runner.finished)


@contextmanager
def _logged_warnings() -> Iterator[None]:
    """Put doubts in the run's log, as well as wherever they were going."""
    logger, passed_on = get_run_logger(), warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *more: Any, **named: Any) -> None:
        if issubclass(category, UserWarning):
            logger.warning("%s", message)
        passed_on(message, category, *more, **named)

    with warnings.catch_warnings():
        warnings.showwarning = show
        yield
