"""Keep a run's page in the Prefect UI readable for someone who started it from a form."""

import logging
import re
import sys
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import ParamSpec, TypeVar

from prefect.context import FlowRunContext
from prefect.exceptions import TerminationSignal

from absa_core.errors import InputError
from absa_core.readers.options import ReadOptions
from absa_pipeline.tasks.failures import explain

P = ParamSpec("P")
R = TypeVar("R")


def readable(flow: Callable[P, R]) -> Callable[P, R]:
    """Goes under `@flow`."""

    @wraps(flow)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        for name in ("prefect.flow_runs", "prefect.task_runs"):
            logging.getLogger(name).addFilter(_tidy)
        try:
            return flow(*args, **kwargs)
        except InputError as error:
            error.args = (_in_form_words(str(error)),)
            raise

    return run


def _tidy(record: logging.LogRecord) -> bool:
    # A task takes every signal for a crash. The flow knows a cancellation, and says which it was.
    if record.name == "prefect.task_runs" and isinstance(sys.exception(), TerminationSignal):
        return False
    if record.exc_info and (error := record.exc_info[1]) and (message := explain(error)):
        record.msg, record.args, record.exc_info = message, (), None
    record.msg, record.args = _in_form_words(record.getMessage()), ()
    return True


def _in_form_words(message: str) -> str:
    """Name the form's fields in place of flags. A command in backticks keeps its flags."""
    context = FlowRunContext.get()
    if not (context and context.flow and context.flow_run and context.flow_run.deployment_id):
        return message
    names = {name: name for name in context.flow.parameters.properties}
    if "settings" in names:
        names["set"] = "settings"
    names |= {field.name: f"reading.{field.name}" for field in fields(ReadOptions)}

    def reword(found: re.Match[str]) -> str:
        name = names.get((found[1] or "").replace("-", "_"))
        return f"`{name}`" if name else found[0]

    return re.sub(r"`[^`]*`|(?<![^\s(])--([a-z]+(?:-[a-z]+)*)", reword, message)
