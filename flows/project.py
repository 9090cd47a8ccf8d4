"""The project file, absa.yaml: what `absa serve`, `absa score` and `absa retrain` work from."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
)

from absa_core.config import DEFAULT_RECIPE
from absa_core.dataset.inbox import InboxRules
from absa_core.errors import InputError
from absa_core.readers.options import without_flags
from absa_core.readers.yaml_text import read_yaml
from absa_pipeline.flows import forms
from absa_pipeline.flows.checks import Training, check_training
from absa_pipeline.tasks.workspace.layout import DEFAULT_MODEL_NAME, check_name

DEFAULT_FILE = "absa.yaml"
OFF = "off"


def _beside_file(name: str, info: ValidationInfo) -> str:
    return name and str(Path(str(info.context), Path(name).expanduser()))


def _cron(schedule: str) -> str:
    """Take only what Prefect, which is slow to import, reads as cronsim does."""
    if schedule == OFF:
        return schedule
    advice = f"Write five cron fields, as in '0 2 * * *', or {OFF}"
    try:
        CronSim(schedule, datetime.now())
    except CronSimError as error:
        raise ValueError(f"{error}. {advice}") from None
    fields = schedule.upper().split()
    if len(fields) != 5:
        raise ValueError(advice)
    day, weekday = fields[2], fields[4]
    mixed = "#" in weekday and not all("#" in it for it in weekday.split(","))
    if "LW" in day or "L/" in day or "L" in weekday or mixed:
        raise ValueError(
            "Prefect takes L only for a month's last day, and # on all weekdays or none"
        )
    return schedule


def _zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("Name a time zone, such as UTC or Europe/Paris") from None
    return name


Place = Annotated[str, AfterValidator(_beside_file)]
Cron = Annotated[str, AfterValidator(_cron)]
Addresses = Annotated[
    tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
]
Port = Annotated[int, Field(ge=1, le=65535)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Schedules(_Section):
    score: Cron = "0 2 * * *"
    retrain: Cron = "0 4 * * 0"


class _Alerting(BaseModel):
    name: str = DEFAULT_MODEL_NAME
    notify: Addresses = ()


class Project(_Section):
    inbox: Annotated[Place, Field(min_length=1)]
    aspects: Annotated[Place, Field(min_length=1)]
    name: str = DEFAULT_MODEL_NAME
    schedules: Schedules = Schedules()
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"
    by: str = ""
    notify: Addresses = ()
    reading: forms.Reading = forms.AS_FOUND
    unique_ids: bool = False
    settle_seconds: Annotated[float, Field(ge=0, le=3600)] = 30
    train_on: tuple[Place, ...] = ()
    recipe: str = DEFAULT_RECIPE
    settings: Mapping[str, str] = {}
    eval: Place = ""
    labels: Place = ""
    teacher: Place = ""
    targets: Place = ""
    vectors: Place = ""
    seed: forms.Seed = 0
    threads: forms.Threads = 0
    device: forms.Device = "auto"
    dask: str = ""
    host: str = "127.0.0.1"
    prefect_port: Port = 4200
    mlflow_port: Port = 5000

    @property
    def changes(self) -> list[str]:
        return [f"{name}={value}" for name, value in self.settings.items()]

    def inbox_rules(self) -> InboxRules:
        try:
            return InboxRules(self.reading.options(), self.unique_ids)
        except InputError as error:
            raise InputError(without_flags(str(error))) from None

    def training(self) -> Training:
        same = {"aspects", "name", "recipe", "eval", "labels", "targets", "vectors", "seed"}
        return check_training(
            settings=self.changes,
            **self.model_dump(include=same | {"teacher", "threads", "device", "dask"}),
        )


def read_project(file: str, **flags: object) -> Project:
    """Paths in the file are relative to it. `flags` win over what it says."""
    path = Path(file).expanduser().absolute()
    if not path.is_file():
        raise InputError(
            f"There is no project file {file}. The smallest has two lines, `inbox: FOLDER` and "
            "`aspects: aspects.yaml`."
        )
    try:
        content = read_yaml(path)
        if isinstance(content, dict):
            content = {key: value for key, value in content.items() if value is not None} | flags
        project = Project.model_validate(content, context=path.parent)
    except ValidationError as error:
        raise InputError(f"In {file}: {' '.join(map(_explain, error.errors()))}") from None
    check_name(project.name)
    if not Path(project.inbox).is_dir():
        raise InputError(f"The inbox {project.inbox} is not a folder. Make it, or change {file}.")
    if project.notify:
        from absa_pipeline.tasks.destinations import destinations

        destinations(project.notify)
    return project


def read_alerting(file: str) -> tuple[str, tuple[str, ...]]:
    """The model's name and the addresses for alerts, even where the file's other keys are wrong."""
    try:
        found = _Alerting.model_validate(read_yaml(Path(file).expanduser()))
    except ValidationError:
        return DEFAULT_MODEL_NAME, ()
    return found.name, found.notify


def _explain(error: Mapping[str, Any]) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "missing":
        return f"`{key}` is missing; add it."
    if error["loc"][:1] == ("notify",):
        # It may hold a password, so it is not quoted.
        return "`notify` must be an address, or a list of addresses."
    if error["type"] == "extra_forbidden":
        sections = {"schedules": Schedules.model_fields, "reading": forms.Reading.model_fields}
        known = sections.get(key.partition(".")[0], Project.model_fields)
        return f"`{key}` is not known. Use: {', '.join(known)}."
    if error["type"] == "model_type":
        return f"{key or 'the file'} must hold lines like `name: value`."
    return f"`{key}` cannot be {error['input']!r}. {error['msg'].removeprefix('Value error, ')}."
