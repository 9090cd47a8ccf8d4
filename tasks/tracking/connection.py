"""Reach an MLflow store at once, or say why not. Left alone, MLflow tries for minutes."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import sqlalchemy
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from absa_core.errors import InputError
from absa_pipeline.tasks.environment import environment
from absa_pipeline.tasks.failures import root_cause, without_password

CONNECT_SECONDS = 10

_REFUSED = {"UNAUTHENTICATED", "CUSTOMER_UNAUTHORIZED", "PERMISSION_DENIED"}


def is_shared_database(uri: str) -> bool:
    return urlsplit(uri).scheme.partition("+")[0] in ("postgresql", "mysql", "mssql")


def connect(uri: str) -> MlflowClient:
    """Return a client of the user's store, which has answered it once."""
    if is_shared_database(uri):
        _try_database(uri)
    impatient = {
        "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
        "MLFLOW_HTTP_REQUEST_TIMEOUT": str(CONNECT_SECONDS),
    }
    with environment(impatient):
        client = MlflowClient(uri)
        client.search_experiments(max_results=1)
    return client


@contextmanager
def explained_failures(uri: str, *, own: bool) -> Iterator[None]:
    """`own` is for the workspace's SQLite file."""
    try:
        yield
    except (MlflowException, SQLAlchemyError) as error:
        store, cause = f"MLflow at {without_password(uri)}", root_cause(error)
        if getattr(error, "error_code", None) in _REFUSED:
            raise InputError(
                f"{store} refused this user ({cause}). Check MLFLOW_TRACKING_USERNAME and "
                "MLFLOW_TRACKING_PASSWORD, or MLFLOW_TRACKING_TOKEN."
            ) from error
        remedy = (
            "Check the workspace's disk and permissions; restore a damaged file from a backup."
            if own
            else "Check that it is up, or unset MLFLOW_TRACKING_URI to use the workspace's own."
        )
        raise OSError(f"{store} failed ({cause}). {remedy}") from error


def _try_database(uri: str) -> None:
    try:
        url = sqlalchemy.make_url(uri)
        waits = {"connect_timeout": CONNECT_SECONDS} if "psycopg" in url.get_driver_name() else {}
        engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, connect_args=waits)
    except ImportError as error:
        raise InputError(
            f"MLFLOW_TRACKING_URI needs the database driver {error.name}, which is not installed. "
            "Install it, or name an MLflow server instead."
        ) from error
    except (ArgumentError, ValueError) as error:
        raise InputError(
            "Cannot read MLFLOW_TRACKING_URI. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE."
        ) from error
    engine.connect().close()
