"""Checks of what a user asks for. They need neither torch nor Prefect, and answer at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from absa_core.config import DEFAULT_RECIPE, Settings, resolve_runtime
from absa_core.errors import InputError
from absa_core.readers.aspects import read_seeds
from absa_core.readers.labels.labelled import read_labelled
from absa_core.readers.options import ReadOptions
from absa_core.readers.paths import find_inputs
from absa_core.readers.reviews.merge import check_files
from absa_core.records import Seeds
from absa_core.storage.model_folder import check_destination, read_manifest
from absa_core.teaching.language_model.address import check_language_model
from absa_core.text.rules import parse_languages
from absa_core.training.stages.other_teachers import check_own_table
from absa_core.writers.output import check_output
from absa_pipeline.tasks.shards import check_dask
from absa_pipeline.tasks.tracking.addresses import is_registered, parse_address
from absa_pipeline.tasks.workspace.layout import check_name


@dataclass(frozen=True, slots=True)
class Training:
    name: str
    seeds: Seeds
    settings: Settings
    seed: int
    out: Path | None
    eval: Path | None
    labels: Path | None
    targets: Path | None
    vectors: Path | None
    teacher: Path | None = None


def check_training(
    *,
    aspects: str,
    name: str,
    out: str = "",
    recipe: str,
    settings: Iterable[str],
    eval: str,
    labels: str,
    targets: str,
    vectors: str,
    teacher: str = "",
    seed: int,
    threads: int,
    device: str,
    dask: str,
) -> Training:
    if not 0 <= seed < 2**31:
        raise InputError(f"The seed is {seed}. Give a number from 0 to {2**31 - 1}.")
    # Only torch can tell whether there is a GPU, and `auto` cannot be wrong.
    resolve_runtime(threads or None, "cpu" if device == "auto" else device)
    check_dask(dask)
    training = Training(
        name=check_name(name),
        seeds=read_seeds(Path(aspects).expanduser()),
        settings=check_settings(recipe, settings),
        seed=seed,
        out=Path(out).expanduser().resolve() if out else None,
        eval=check_labelled(eval) if eval else None,
        labels=check_labelled(labels, "teach") if labels else None,
        targets=check_labelled(targets, "teach") if targets else None,
        vectors=_file(vectors) if vectors else None,
        teacher=_file(teacher) if teacher else None,
    )
    check_own_table(training.teacher, training.seeds, training.settings)
    if training.out:
        check_destination(training.out)
    return training


def check_settings(recipe: str | None, changes: Iterable[str]) -> Settings:
    settings = Settings.of(recipe or DEFAULT_RECIPE, dict(map(read_setting, changes)))
    parse_languages(settings.text.languages)
    check_language_model(settings)
    return settings


def check_reviews(reviews: Iterable[str], options: ReadOptions) -> list[Path]:
    files = find_inputs(reviews)
    check_files(files, options)
    return [file.absolute() for file in files]


def check_analysis(files: list[Path], model: str, out: str, min_score: float, dask: str) -> Path:
    """Return the output's path."""
    if not 0 <= min_score <= 1:
        raise InputError(f"--min-score is {min_score}. Give a probability, from 0 to 1.")
    check_model(model)
    check_dask(dask)
    check_output(path := Path(out).expanduser().absolute(), files)
    return path


def check_model(model: str) -> None:
    if is_registered(model):
        check_name(parse_address(model)[0])
    else:
        read_manifest(Path(model).expanduser())


def check_labelled(name: str, part: Literal["measure", "teach"] = "measure") -> Path:
    read_labelled(path := _file(name), part=part)
    return path


def _file(name: str) -> Path:
    path = Path(name).expanduser().absolute()
    if not path.is_file():
        raise InputError(f"There is no file {name}. Check the name and the current folder.")
    return path


def read_setting(change: str) -> tuple[str, str]:
    name, sign, value = change.partition("=")
    if not sign:
        raise InputError(f"Cannot read the setting {change!r}. Write NAME=VALUE: topics.epochs=3.")
    return name.strip(), value.strip()
