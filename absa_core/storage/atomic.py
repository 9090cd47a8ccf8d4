"""Writes that appear whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from absa_core.errors import InputError


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` if the block ends without an error."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Give the name of a file.")
    with _scratch_beside(path) as scratch:
        yield scratch / path.name
        try:
            (scratch / path.name).replace(path)
        except PermissionError as error:
            raise InputError(
                f"Cannot replace {path}: {error.strerror}. Close the program that has it open, "
                "or choose another name."
            ) from error


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """Yield an empty folder, which replaces `path` and all in it if the block ends well."""
    path = Path(path).resolve()
    if path.exists() and not path.is_dir():
        raise InputError(f"Cannot write the folder {path}: a file has that name. Choose another.")
    with _scratch_beside(path) as scratch:
        new, old = scratch / "new", scratch / "old"
        new.mkdir()
        yield new
        # A rename cannot replace a folder that has files in it.
        if path.exists():
            path.rename(old)
        try:
            new.rename(path)
        except BaseException:
            if old.exists() and not path.exists():
                old.rename(path)
            raise


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """A hidden folder on the same file system, since a rename is atomic only within one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".partial-", dir=path.parent))
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Choose a folder that you can write to."
        ) from error
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
