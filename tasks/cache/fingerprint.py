"""Hashes of what a stage is given: files by their content, other arguments by their value."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path

from absa_core.errors import InputError
from absa_core.storage.model_folder import file_hash


def hash_of(value: object) -> str:
    return hashlib.sha256(json.dumps(_plain(value)).encode()).hexdigest()[:32]


def digest_of(path: Path) -> str:
    """Hash a file's bytes, or the names and bytes of all the files in a folder."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file())
        return hash_of([(file.relative_to(path).as_posix(), digest_of(file)) for file in files])
    try:
        return file_hash(path)
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Check its name and its permissions."
        ) from error


def _plain(value: object) -> object:
    match value:
        case Enum():
            return _plain(value.value)
        case None | bool() | int() | float() | str():
            return value
        case Path():
            # A file's name tells its format and fills the `source` column; its place does not.
            return {"name": "" if value.is_dir() else value.name, "content": digest_of(value)}
        case Mapping():
            # Not sorted: the order of the aspects is the order of the model's classes.
            return {"items": [[_plain(key), _plain(item)] for key, item in value.items()]}
        case list() | tuple():
            return [_plain(item) for item in value]
        case set() | frozenset():
            return sorted(hash_of(item) for item in value)
    if is_dataclass(value):
        named = {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
        return [type(value).__qualname__, named]
    raise TypeError(
        f"A stage's argument cannot be a {type(value).__name__}: it has no fingerprint."
    )
