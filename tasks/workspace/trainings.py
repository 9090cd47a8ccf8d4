"""How each model was trained and reported on, so that `absa learn` can do it again.

It names this machine's files, so it stays in the workspace and out of a shared registry.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from absa_core.errors import InputError
from absa_core.storage.atomic import atomic_file
from absa_pipeline.tasks.workspace.layout import Workspace, check_name


@dataclass(frozen=True, slots=True)
class Output:
    """The folder of the opinions and the report, and how the report is drawn."""

    folder: str = "learned"
    by: str = ""
    title: str = ""


def remember_output(workspace: Workspace, name: str, output: Output) -> None:
    with atomic_file(_folder(workspace, name) / "output.json") as partial:
        partial.write_text(json.dumps({"format_version": 1, "output": asdict(output)}, indent=1))


def recall_output(workspace: Workspace, name: str) -> Output:
    """That of the last `absa run`, if there was one."""
    try:
        stored = json.loads((_folder(workspace, name) / "output.json").read_bytes())
        return Output(**stored["output"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return Output()


def remember_training(workspace: Workspace, version: Mapping[str, Any], **arguments: Any) -> None:
    """`arguments` are those of the flow `train`, or the `project` of `retrain`."""
    with atomic_file(_file(workspace, version)) as partial:
        content = {"format_version": 1, "arguments": arguments}
        partial.write_text(json.dumps(content, indent=1, default=str))


def recall_training(workspace: Workspace, version: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return dict(json.loads(_file(workspace, version).read_bytes())["arguments"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise InputError(
            f"This workspace has no record of how {version['uri']} was trained. Give `absa learn` "
            "the project file with --project, or run `absa audit --keep FILE` and then "
            "`absa train REVIEWS --aspects FILE --corrections`."
        ) from None


def _file(workspace: Workspace, version: Mapping[str, Any]) -> Path:
    return _folder(workspace, version["name"]) / f"{check_name(version['model_version'])}.json"


def _folder(workspace: Workspace, name: str) -> Path:
    return workspace.root / "trainings" / check_name(name)
