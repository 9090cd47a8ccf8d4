"""One MLflow run. It is written from the stages' reports, so a run of cache hits is whole too."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlflow.entities import Metric, Param, RunTag
from mlflow.exceptions import MlflowException

from absa_pipeline.tasks.cache.runner import StageRun
from absa_pipeline.tasks.failures import without_password
from absa_pipeline.tasks.tracking.store import Store


@dataclass(frozen=True, slots=True)
class RunLog:
    store: Store
    experiment_id: str
    id: str

    @property
    def url(self) -> str | None:
        """The run's page, if an MLflow UI is known to be up."""
        ui = self.store.uri if self.store.is_server else os.environ.get("ABSA_MLFLOW_UI")
        ui = ui and without_password(ui).rstrip("/")
        return ui and f"{ui}/#/experiments/{self.experiment_id}/runs/{self.id}"

    def params(self, values: Mapping[str, Any]) -> None:
        params = [Param(_key(name), str(value)[:6000]) for name, value in flat(values)]
        self.store.client.log_batch(self.id, params=params)

    def tags(self, values: Mapping[str, object]) -> None:
        self.store.client.log_batch(self.id, tags=[RunTag(k, str(v)) for k, v in values.items()])

    def metrics(self, values: Mapping[str, Any]) -> None:
        """Log numbers, and lists of numbers as curves, under their dotted names."""
        now = int(time.time() * 1000)
        metrics = [
            Metric(_key(name), float(point), now, step)
            for name, value in flat(values)
            for step, point in enumerate(value if isinstance(value, list) else [value])
            if point is not None
        ]
        self.store.client.log_batch(self.id, metrics=metrics)

    def stages(self, runs: Iterable[StageRun]) -> None:
        """A stage's `seconds` are those its work took, in this run or the one that cached it."""
        values = {}
        for run in runs:
            values[run.name] = {**run.report.metrics, **run.report.curves}
            values[run.name] |= {
                "cached": run.cached,
                "seconds": run.notes.get("seconds", run.seconds),
                "gpu_peak_mb": run.notes.get("gpu_peak_mb"),
            }
            if "gpu" in run.notes:
                self.tags({"gpu": run.notes["gpu"]})
        self.metrics(values)

    def json(self, name: str, content: dict[str, Any]) -> None:
        self.store.client.log_dict(self.id, content, name)

    def file(self, path: Path) -> None:
        self.store.client.log_artifact(self.id, str(path))

    def child(self, title: str) -> AbstractContextManager["RunLog"]:
        return logged_run(self.store, self.experiment_id, title, {"mlflow.parentRunId": self.id})


@contextmanager
def logged_run(
    store: Store, experiment_id: str, title: str, tags: dict[str, str]
) -> Iterator[RunLog]:
    run_id = store.client.create_run(experiment_id, run_name=title, tags=tags).info.run_id
    try:
        yield RunLog(store, experiment_id, run_id)
    except BaseException as error:
        # On a full disk this fails too, and must not hide the cause.
        with suppress(MlflowException):
            store.client.set_terminated(
                run_id, "FAILED" if isinstance(error, Exception) else "KILLED"
            )
        raise
    store.client.set_terminated(run_id)


def flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from flat(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _key(name: str) -> str:
    """MLflow refuses most punctuation in a name, and aspects are named by users.

    Each such character is spelled by its code, so that `c++` and `c#` stay two names.
    """
    return re.sub(r"[^\w .-]|^\.|\.(?=\.)", lambda found: f"_{ord(found[0]):x}_", name)[:250]
