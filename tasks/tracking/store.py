"""Where MLflow keeps things: SQLite in the workspace, or the user's `MLFLOW_TRACKING_URI`."""

import os
import re
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import cast
from urllib.parse import quote, urlsplit

import mlflow
from mlflow import MlflowClient
from mlflow.entities import Experiment
from mlflow.exceptions import MlflowException

from absa_core.storage.atomic import atomic_file
from absa_pipeline.tasks.tracking.connection import connect, explained_failures, is_shared_database
from absa_pipeline.tasks.workspace.layout import Workspace

ARTIFACT_ROOT = "MLFLOW_DEFAULT_ARTIFACT_ROOT"

# Without it, MLflow's UI opens an experiment on its page for language models, which has no runs.
_KIND, _TRAINING = "mlflow.experimentKind", "custom_model_development"

# MLflow records where artifacts are as absolute addresses, in these columns.
_ADDRESSES = {
    "experiments": ["artifact_location"],
    "runs": ["artifact_uri"],
    "logged_models": ["artifact_location"],
    "model_versions": ["source", "storage_location"],
}


@dataclass(frozen=True, slots=True)
class Store:
    workspace: Workspace
    uri: str
    client: MlflowClient

    @property
    def is_server(self) -> bool:
        return urlsplit(self.uri).scheme in ("http", "https")

    @property
    def own_artifacts(self) -> str:
        return (self.workspace.mlflow / "artifacts").as_uri()

    @property
    def artifacts(self) -> str:
        """Where a database's new experiments keep their files."""
        shared = os.environ.get(ARTIFACT_ROOT) if is_shared_database(self.uri) else None
        return shared.rstrip("/") if shared else self.own_artifacts

    def experiment(self, name: str) -> str:
        """Return the experiment's id, making or restoring it if need be."""
        with self.workspace.lock("mlflow"):
            found = self.client.get_experiment_by_name(name) or self._new_experiment(name)
            if found.lifecycle_stage == "deleted":
                self.client.restore_experiment(found.experiment_id)
            if found.tags.get(_KIND, "inferred").endswith(("inferred", "inferred_type")):
                self.client.set_experiment_tag(found.experiment_id, _KIND, _TRAINING)
        place = found.artifact_location
        if is_shared_database(self.uri) and re.fullmatch(f"file:.*/mlflow/artifacts/{name}", place):
            warnings.warn(
                f"The experiment {name} keeps its files at {place}, where others who use this "
                f"database may not reach them. Set {ARTIFACT_ROOT} to a shared folder or bucket, "
                "and rename the experiment in MLflow so that a new one is made.",
                stacklevel=1,
            )
        return str(found.experiment_id)

    def _new_experiment(self, name: str) -> Experiment:
        # A server chooses the place; a database would choose the current folder.
        place = None if self.is_server else f"{self.artifacts}/{name}"
        try:
            self.client.create_experiment(name, artifact_location=place, tags={_KIND: _TRAINING})
        except MlflowException as error:
            # A colleague's first run may have made it meanwhile.
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise
        return cast(Experiment, self.client.get_experiment_by_name(name))


@contextmanager
def open_store(workspace: Workspace) -> Iterator[Store]:
    """MLflow's module-level functions use the store too while the block runs."""
    given = os.environ.get("MLFLOW_TRACKING_URI") or None
    database = workspace.mlflow / "mlflow.db"
    uri = given or _sqlite(database)
    own = uri == _sqlite(database)
    with explained_failures(uri, own=own):
        with workspace.lock("mlflow"):
            if own:
                if not database.exists():
                    _create(database)
                _follow_move(database)
            client = MlflowClient(uri) if own else connect(uri)
        mlflow.set_tracking_uri(uri)
        try:
            yield Store(workspace, uri, client)
        finally:
            mlflow.set_tracking_uri(given)  # type: ignore[arg-type]


def _create(database: Path) -> None:
    """MLflow's migrations are not atomic, and it refuses a database that a kill left half made."""
    with atomic_file(database) as partial:
        MlflowClient(_sqlite(partial)).search_experiments()


def _sqlite(database: Path) -> str:
    return f"sqlite:///{quote(database.as_posix())}"


def _follow_move(database: Path) -> None:
    """Point the stored addresses at where the workspace is now."""
    here = database.parent.as_uri()
    marker = database.with_name("location.txt")
    before = marker.read_text() if marker.exists() else None
    if before == here:
        return
    if before:
        with closing(sqlite3.connect(database, timeout=60)) as connection, connection:
            for table, columns in _ADDRESSES.items():
                for column in columns:
                    connection.execute(
                        f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
                        f"WHERE substr({column}, 1, length(:old)) = :old",
                        {"old": f"{before}/artifacts", "new": f"{here}/artifacts"},
                    )
    with atomic_file(marker) as partial:
        partial.write_text(here)
