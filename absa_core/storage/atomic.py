"""Writes that appear whole or not at all, even after a power cut."""

import os
import shutil
import tempfile
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from absa_core.errors import InputError


@contextmanager
def atomic_file(path: str | Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` if the block ends without an error.

    A working file need not be `durable`, which saves waiting for the disk.
    """
    path = Path(path)
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Give the name of a file.")
    with _scratch_beside(path) as scratch:
        yield scratch / path.name
        if durable:
            sync(scratch / path.name)
        try:
            (scratch / path.name).replace(path)
        except PermissionError as error:
            raise InputError(
                f"Cannot replace {path}: {error.strerror}. Close the program that has it open, "
                "or choose another name."
            ) from error
        if durable:
            sync(path.parent)


@contextmanager
def atomic_folder(
    path: str | Path, keep: Callable[[Path], Collection[str]] = lambda folder: ()
) -> Iterator[Path]:
    """Yield an empty folder, which replaces `path` if the block ends well.

    Of what `path` holds at that moment, only the names that `keep` gives for it stay.
    """
    path = Path(path).resolve()
    if path.exists() and not path.is_dir():
        raise InputError(f"Cannot write the folder {path}: a file has that name. Choose another.")
    with _scratch_beside(path) as scratch:
        new = scratch / "new"
        # In plain sight and outside `scratch`, since a stop may leave someone's files in it.
        old = path.with_name(path.name + scratch.name.replace(".partial", ".replaced"))
        new.mkdir()
        yield new
        sync_tree(new)
        # A rename cannot replace a folder that has files in it.
        if path.exists():
            path.rename(old)
        try:
            new.rename(path)
        except BaseException:
            if old.exists() and not path.exists():
                old.rename(path)
            raise
        sync(path.parent)
        if old.exists():
            _carry_over(keep(old), old, path)


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    # Windows and some network file systems cannot sync a folder.
    with suppress(OSError) if path.is_dir() else nullcontext():
        descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def sync_tree(folder: Path) -> None:
    for path in [*folder.rglob("*"), folder]:
        sync(path)


def _carry_over(names: Collection[str], old: Path, new: Path) -> None:
    taken = sorted(name for name in names if (new / name).exists())
    for name in {*names} - {*taken}:
        (old / name).rename(new / name)
    if taken:
        warnings.warn(f"{new} had its own {taken[0]}, which is now in {old}.", stacklevel=1)
    else:
        shutil.rmtree(old, ignore_errors=True)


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
