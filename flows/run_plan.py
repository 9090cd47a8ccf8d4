"""What `absa run` is to do, from its flags and from the files that an earlier run left."""

import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from absa_core.errors import InputError
from absa_core.report.stage import REPORT_PAGE
from absa_core.seeds.aspects_file import TEMPLATES
from absa_core.storage.atomic import atomic_file, atomic_folder
from absa_core.writers.output import check_output
from absa_pipeline.flows.checks import Training, check_reviews, read_setting
from absa_pipeline.flows.forms import Reading
from absa_pipeline.flows.project import DEFAULT_FILE, Project, read_project
from absa_pipeline.flows.run_aspects import AspectsChoice, choose_aspects

_OPINIONS = "opinions.parquet"
_NEW_PROJECT = {"inbox": "inbox", "aspects": "aspects.yaml"}
_KEPT_KEYS = {"by", "recipe", "settings", "reading"}
_HEADER = """\
# `absa run` reads this file, and its flags win over it.
# `absa serve` scores the inbox's new exports each night, and retrains each week.
"""


@dataclass(frozen=True, slots=True)
class RunPlan:
    """`project` is the project file with the flags laid over it."""

    files: list[Path]
    opinions: Path
    report: Path
    project_file: Path
    project: Project
    aspects: AspectsChoice | None

    def training(self, aspects: Path) -> Training:
        return self.project.model_copy(update={"aspects": str(aspects)}).training()

    def train_arguments(self, aspects: Path) -> dict[str, Any]:
        """What the flow `train` needs to make the same model."""
        same = {"recipe", "eval", "labels", "targets", "vectors", "seed", "threads", "device"}
        given = {"reviews": self.files, "aspects": aspects, "settings": self.project.changes}
        return given | self.project.model_dump(include=same | {"teacher", "reading"})


def plan_run(
    reviews: list[str],
    *,
    aspects: str,
    template: str,
    out: str,
    settings: Iterable[str],
    reading: Reading,
    project: str = "",
    **flags: Any,
) -> RunPlan:
    """Check all that can be checked at once, and write nothing. An empty flag was not given."""
    folder = Path(out).expanduser().absolute()
    _check_folder(folder, reviews)
    file = Path(project).expanduser().absolute() if project else folder / DEFAULT_FILE
    if project or file.exists():
        base = read_project(str(file))
    else:
        base = Project.model_validate(_NEW_PROJECT, context=folder)
    given = {name: value for name, value in flags.items() if value} | {
        "settings": {**base.settings, **dict(map(read_setting, settings))},
        "reading": base.reading.model_copy(update=reading.model_dump(exclude_defaults=True)),
    }
    merged = base.model_copy(update=given)
    try:
        files = check_reviews(reviews, merged.reading.options())
    except InputError as error:
        if merged.reading == reading:
            raise
        raise InputError(f"{error} The `reading` settings of {file} were applied.") from error
    check_output(folder / _OPINIONS, files)
    choice = choose_aspects(Path(merged.aspects), aspects, template)
    plan = RunPlan(files, folder / _OPINIONS, folder / REPORT_PAGE, file, merged, choice)
    # Until there is a proposal, any aspects will do to check the rest with.
    plan.training(choice.source or choice.file if choice else min(TEMPLATES.values()))
    return plan


def _check_folder(folder: Path, reviews: list[str]) -> None:
    if not (nearest := next(it for it in (folder, *folder.parents) if it.exists())).is_dir():
        raise InputError(f"Cannot write into {folder}: {nearest} is a file. Give another --out.")
    if not os.access(nearest, os.W_OK) or (folder / REPORT_PAGE).is_dir():
        raise InputError(f"Cannot write {folder / REPORT_PAGE}. Give another --out.")
    if folder.resolve() in (Path(name).expanduser().resolve() for name in reviews):
        raise InputError(
            f"{folder} holds the reviews, so the next run would read the opinions as reviews. "
            "Give another --out, or name the files."
        )


def leave_project(plan: RunPlan, aspects: Path) -> None:
    """Write absa.yaml if there is none, and an inbox that starts with the same exports."""
    if plan.project_file.exists():
        return
    if not (inbox := Path(plan.project.inbox)).exists():
        clash = len({file.name for file in plan.files}) < len(plan.files)
        with atomic_folder(inbox) as new:
            # Copies, since a link would let the next export overwrite the original.
            for number, file in enumerate(plan.files, 1):
                shutil.copy2(file, new / (f"{number}-{file.name}" if clash else file.name))
    content = {
        "name": plan.project.name,
        **_NEW_PROJECT,
        "aspects": os.path.relpath(aspects.resolve(), plan.project_file.parent.resolve()),
        # `as_of` is the day of one export, and would misdate the next.
        **plan.project.model_dump(
            mode="json", include=_KEPT_KEYS, exclude={"reading": {"as_of"}}, exclude_defaults=True
        ),
    }
    with atomic_file(plan.project_file) as partial:
        text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
        partial.write_text(_HEADER + text, encoding="utf-8")
