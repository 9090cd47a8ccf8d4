"""The model folder's manifest, and the checks that a folder is whole."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from absa_core.errors import InputError
from absa_core.storage.atomic import atomic_folder

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
EVALUATION = "evaluation.json"
"""Scores that `absa train --eval` leaves beside a model. They are no part of its version."""
TOPICS, VOCABULARY = "topics.parquet", "vocabulary.parquet"
CNN, TRANSFORMER, TOKENIZER = "cnn.onnx", "transformer.onnx", "tokenizer.json"
CO_ATTENTION = "co-attention.safetensors"
PAPER_FILES = ("aspect.safetensors", CO_ATTENTION, "sentiment.safetensors", "tagger.safetensors")
FILES = (*PAPER_FILES, CNN, TRANSFORMER, TOKENIZER, TOPICS, VOCABULARY)
"""All that a model may hold. Its manifest lists those that it does."""
_MAX_MANIFEST_BYTES = 16 << 20
_REMEDY = "Copy the folder again from its source, or train the model again."


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _version(manifest: Mapping[str, Any]) -> str:
    content = {key: value for key, value in manifest.items() if key != "model_version"}
    # The order of the aspects is the order of the networks' outputs, so keys are not sorted.
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def write_manifest(folder: Path, facts: Mapping[str, Any]) -> None:
    """Seal a folder that holds a model's files."""
    files = {name: file_hash(folder / name) for name in FILES if (folder / name).exists()}
    manifest = {"format_version": FORMAT_VERSION, **facts, "files": files}
    sealed = {"model_version": _version(manifest), **manifest}
    (folder / MANIFEST).write_text(json.dumps(sealed, indent=1), encoding="utf-8")


def files_of(manifest: Mapping[str, Any]) -> list[str]:
    return [name for name in FILES if name in manifest["files"]]


def read_manifest(folder: str | Path) -> dict[str, Any]:
    """Return the manifest of a folder that is whole, unaltered and of a known format."""
    folder = Path(folder)
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(
            f"{folder} is not a model folder: it has no {MANIFEST}. Give the folder that "
            "`absa train --out` or `model.save` wrote."
        )
    try:
        with path.open("rb") as file:
            manifest = dict(json.loads(file.read(_MAX_MANIFEST_BYTES)))
        is_newer = manifest["format_version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is cut off or is not a model's manifest. {_REMEDY}") from None
    if is_newer:
        raise InputError(
            f"The model {folder} has format version {manifest['format_version']}, but this release "
            f"reads up to {FORMAT_VERSION}. Upgrade absa."
        )
    if manifest.get("model_version") != _version(manifest):
        raise InputError(f"{path} was altered. {_REMEDY}")
    for name in files_of(manifest):
        if not (folder / name).is_file():
            raise InputError(f"The model {folder} lacks {name}. {_REMEDY}")
        if file_hash(folder / name) != manifest["files"].get(name):
            raise InputError(f"{folder / name} is cut off or was altered. {_REMEDY}")
    return manifest


def foreign_files(folder: Path) -> set[str]:
    """The names in a folder that are no part of a model."""
    present = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    # Other programs write a manifest.json too; ours never stands without the networks.
    is_model = present & {TOPICS, *PAPER_FILES}
    return present - {MANIFEST, EVALUATION, *FILES} if is_model else present


def check_destination(folder: str | Path) -> None:
    """Saving replaces a folder, so it may hold nothing but a model."""
    if others := foreign_files(Path(folder)):
        raise InputError(
            f"Cannot save the model to {folder}: it holds {min(others)}, which is not part of a "
            "model. Choose a new or empty folder."
        )


def copy_model(source: Path, destination: str | Path) -> None:
    check_destination(destination)
    with atomic_folder(destination, keep=foreign_files) as folder:
        for name in (MANIFEST, *files_of(read_manifest(source))):
            shutil.copyfile(source / name, folder / name)
