"""Prefect tasks that try again after a passing fault, and never after a user's mistake."""

import errno
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from mlflow.exceptions import MlflowException
from prefect import Task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State, TaskRun

from absa_pipeline.tasks.failures import DISK_IS_FULL, root_cause
from absa_pipeline.tasks.watching import tell

P = ParamSpec("P")
R = TypeVar("R")

RETRY_DELAYS = [2.0, 20.0]

_LASTING = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES, errno.EPERM, errno.EROFS}
_BUSY = {"INTERNAL_ERROR", "TEMPORARILY_UNAVAILABLE", "REQUEST_LIMIT_EXCEEDED"}


def may_pass(error: object) -> bool:
    """A dropped connection or a busy server may; a full disk or a bug will fail again."""
    if DISK_IS_FULL in str(error):
        return False
    if isinstance(error, MlflowException):
        return error.error_code in _BUSY
    return isinstance(error, OSError) and error.errno not in _LASTING


def retried(work: Callable[P, R], name: str, **options: Any) -> Task[P, R]:
    """Make a task of `work`. Unless `options` say otherwise, its result is not stored."""
    options = options or {"cache_policy": NO_CACHE, "persist_result": False}
    return Task(
        work,
        name=name.partition(" ")[0],
        # Prefect would read braces in a plain string, such as a file's name, as a template.
        task_run_name=lambda: name,
        retries=len(RETRY_DELAYS),
        retry_delay_seconds=RETRY_DELAYS,
        retry_condition_fn=_worth_retrying,
        **options,
    )


def _worth_retrying(task: object, task_run: TaskRun, state: State[Any]) -> bool:
    if isinstance(state.data, Exception) and may_pass(state.data):
        tell(f"{task_run.name} failed ({root_cause(state.data)}); trying again")
        return True
    return False
