"""Failures that are no bug and no mistake in the input, in words that a user can act on."""

import errno
import re
import sqlite3
import sys

from absa_core.errors import InputError

DISK_IS_FULL = "disk is full"
"""SQLite's words, which MLflow passes on."""

_MAKE_ROOM = "Make room (`absa clean --all` frees the cache), and run the same command again."


def explain(error: BaseException) -> str | None:
    """The cause and the remedy; None for a bug, whose traceback is wanted."""
    torch = sys.modules.get("torch")
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or lower --threads."
    if torch and isinstance(error, torch.OutOfMemoryError):
        return "The GPU's memory is full. Stop what else uses it, or use --device cpu."
    if not isinstance(error, OSError | sqlite3.Error):
        return None
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or DISK_IS_FULL in str(error):
        return f"The disk is full. {_MAKE_ROOM}"
    if isinstance(error, sqlite3.Error):
        return f"A database in the workspace failed ({error}). Check its disk and permissions."
    return str(error)


def root_cause(error: BaseException) -> str:
    """The first line of the innermost error: clients wrap it in several layers of their own."""
    while inner := error.__cause__ or (None if error.__suppress_context__ else error.__context__):
        error = inner
    line = str(error).strip().partition("\n")[0] or type(error).__name__
    return without_password(line)[:300].rstrip(".")


def without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@|(?<=password=)[^&\s]+", "", text)
