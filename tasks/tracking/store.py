"""Where MLflow keeps things: SQLite in the workspace, or the user's `MLFLOW_TRACKING_URI`."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

import mlflow
from mlflow import MlflowClient

from absa_core.storage.atomic import atomic_file
from absa_pipeline.tasks.workspace.layout import Workspace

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
    def artifacts(self) -> str:
        return (self.workspace.mlflow / "artifacts").as_uri()

    def experiment(self, name: str) -> str:
        """Return the experiment's id, making or restoring it if need be."""
        with self.workspace.lock("mlflow"):
            found = self.client.get_experiment_by_name(name)
            if found is None:
                # A server chooses the place; a database would choose the current folder.
                place = None if self.is_server else f"{self.artifacts}/{name}"
                return str(self.client.create_experiment(name, artifact_location=place))
            if found.lifecycle_stage == "deleted":
                self.client.restore_experiment(found.experiment_id)
            return str(found.experiment_id)


@contextmanager
def open_store(workspace: Workspace) -> Iterator[Store]:
    """MLflow's module-level functions use the store too while the block runs."""
    given = os.environ.get("MLFLOW_TRACKING_URI") or None
    database = workspace.mlflow / "mlflow.db"
    own = _sqlite(database)
    uri = given or own
    with workspace.lock("mlflow"):
        if uri == own:
            if not database.exists():
                _create(database)
            _follow_move(database)
        client = MlflowClient(uri)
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
