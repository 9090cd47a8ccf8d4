"""Turn the files, folders and patterns that a user names into a list of files."""

import glob
import zipfile
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from absa_core.errors import InputError

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet")
REVIEW_SUFFIXES = (*_TABLE_SUFFIXES, ".txt")


def find_inputs(paths: Paths) -> list[Path]:
    """Each file once, in the order given; those of a folder or a pattern sorted by name."""
    given = [paths] if isinstance(paths, str | PathLike) else list(paths)
    if not given:
        raise InputError("No reviews were named. Give a file, a folder or a pattern.")
    files: dict[Path, Path] = {}
    for name in given:
        for file in _expand(Path(name).expanduser()):
            files.setdefault(file.resolve(), file)
    return list(files.values())


def suffix_of(path: Path) -> str:
    """The suffix that tells the format: `.csv` for `Reviews.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_review_file(path: Path) -> bool:
    """Whether a folder's file is read. Hidden files, Excel's locks and rejects files are not."""
    if not path.is_file() or _is_aside(path):
        return False
    if path.suffix.lower() != ".zip":
        return suffix_of(path) in REVIEW_SUFFIXES
    try:
        with zipfile.ZipFile(path) as archive:
            held = [Path(name) for name in zipped_files(archive)]
    except (zipfile.BadZipFile, OSError):
        return False
    # An archive that was unpacked where it lies would be read twice.
    unpacked = any(path.with_name(file.name).exists() for file in held[:1])
    return len(held) == 1 and suffix_of(held[0]) in REVIEW_SUFFIXES and not unpacked


def zipped_files(archive: zipfile.ZipFile) -> list[str]:
    """The tables in an archive, without the notes and pictures beside them; else all its files."""
    files = [it for it in archive.namelist() if it[-1:] != "/" and not _is_aside(Path(it))]
    return [it for it in files if suffix_of(Path(it)) in _TABLE_SUFFIXES] or files


def _is_aside(path: Path) -> bool:
    return not path.name or path.name.startswith((".", "~$")) or path.name.endswith(".rejects.csv")


def _expand(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if path.is_dir():
        files = sorted(filter(is_review_file, path.iterdir()))
        if not files:
            raise InputError(
                f"The folder {path} holds no review file ({', '.join(REVIEW_SUFFIXES)}, or one of "
                "them in .gz or .zip). Name the file; for subfolders, give a pattern like **/*.csv."
            )
        return files
    if path.exists():
        raise InputError(f"{path} is not an ordinary file. Save its content to a file first.")
    # Path.glob takes no absolute pattern.
    matches = map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
    if files := sorted(file for file in matches if file.is_file()):
        return files
    raise InputError(f"There is no file {path}. Check the name and the current folder.")
