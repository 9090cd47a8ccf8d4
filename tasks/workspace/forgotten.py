"""The ids of the reviews that must not come back."""

import json
from collections.abc import Iterable

from absa_core.errors import InputError
from absa_core.storage.atomic import atomic_file
from absa_pipeline.tasks.workspace.layout import Workspace


def read_forgotten(workspace: Workspace) -> list[str]:
    if not workspace.forgotten.exists():
        return []
    try:
        return list(json.loads(workspace.forgotten.read_bytes())["review_ids"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{workspace.forgotten} is damaged. Restore it from a backup.") from error


def add_forgotten(workspace: Workspace, ids: Iterable[str]) -> None:
    content = {"format_version": 1, "review_ids": sorted({*read_forgotten(workspace), *ids})}
    with atomic_file(workspace.forgotten) as partial:
        partial.write_text(json.dumps(content))
