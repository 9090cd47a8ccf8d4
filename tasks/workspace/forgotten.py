"""The ids of the reviews that must not come back."""

import json
from collections.abc import Iterable
from typing import Any

from absa_core.errors import InputError
from absa_core.storage.atomic import atomic_file
from absa_pipeline.tasks.workspace.layout import Workspace

ASKED, OTHER = "review_ids", "other_ids"
"""The ids given to `absa forget`, and those that the same reviews may have in other files."""


def read_forgotten(
    workspace: Workspace, name: str | None = None, kinds: Iterable[str] = (ASKED, OTHER)
) -> list[str]:
    """Those forgotten everywhere, and those forgotten under the model's `name`."""
    content = _read(workspace)
    scopes = (content, content["names"].get(name, {}))
    return sorted({id for kind in kinds for scope in scopes for id in scope.get(kind, [])})


def add_forgotten(workspace: Workspace, name: str | None, kind: str, ids: Iterable[str]) -> None:
    content = _read(workspace)
    scope = content["names"].setdefault(name, {}) if name else content
    scope[kind] = sorted({*scope.get(kind, []), *ids})
    with atomic_file(workspace.forgotten) as partial:
        partial.write_text(json.dumps(content))


def _read(workspace: Workspace) -> dict[str, Any]:
    empty = {"format_version": 1, ASKED: [], "names": {}}
    if not workspace.forgotten.exists():
        return empty
    try:
        content = dict(json.loads(workspace.forgotten.read_bytes()))
        return empty | content | {ASKED: list(content[ASKED])}
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{workspace.forgotten} is damaged. Restore it from a backup.") from error
