"""From a checked audit to a better model: keep it, retrain, compare, rescore and report."""

import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from absa_core.audit.corrections import Corrections
from absa_core.errors import InputError
from absa_core.evaluation.by_aspect import compare
from absa_core.readers.aspects import read_seeds
from absa_core.readers.labels.audit_sheet import Checked
from absa_core.report.page import write_report
from absa_pipeline.flows.analyze import analyze
from absa_pipeline.flows.evaluate import evaluate
from absa_pipeline.flows.forms import Reading
from absa_pipeline.flows.project import read_project
from absa_pipeline.flows.scheduled import retrain, score
from absa_pipeline.flows.train import train
from absa_pipeline.tasks.tracking.addresses import CHAMPION
from absa_pipeline.tasks.tracking.registry import Registry
from absa_pipeline.tasks.tracking.store import open_store
from absa_pipeline.tasks.workspace.layout import Workspace
from absa_pipeline.tasks.workspace.trainings import Output, recall_training


def learn(
    checked: Sequence[Checked],
    name: str,
    *,
    project: str,
    output: Output,
    redact: bool,
    dask: str,
) -> dict[str, Any]:
    """Repeat the champion's training, or the project's, with the sentences as corrections."""
    workspace, champion = Workspace.open(), f"models:/{name}@{CHAMPION}"
    with open_store(workspace) as store:
        before = Registry(store).find(champion).as_json()
    arguments: dict[str, Any] = (
        {"project": project} if project else recall_training(workspace, before)
    )
    project = arguments.get("project", "")
    aspects = read_project(project).aspects if project else arguments["aspects"]
    corrections = Corrections(workspace.corrections(name))
    _check(checked, corrections, read_seeds(Path(aspects)).aspects)
    corrections.keep(checked)

    if project:
        trained = retrain(project, dask)
    else:
        arguments["reading"] = Reading(**arguments["reading"])
        trained = train(**arguments, name=name, corrections=True, dask=dask)
    # Before rescoring, since the report shows what this measures of the champion.
    change = _change(before, trained)
    if project:
        scored = score(project, dask)
        opinions, report = scored["dataset"], scored["report"]
    else:
        out = Path(output.folder).expanduser().absolute()
        opinions, report = str(out / "opinions.parquet"), str(out / "report.html")
        reviews, reading = arguments["reviews"], arguments["reading"]
        scored = analyze(reviews, champion, opinions, redact=redact, dask=dask, reading=reading)
        write_report(opinions, report, by=output.by or None, title=output.title or None)
    kept = Counter(it.part for it in corrections.read().values())
    return {
        "kept": {"measure": kept["measure"], "teach": kept["teach"]},
        "before": before["uri"],
        "train": trained,
        "change": change,
        "scored_by": scored["model"],
        "opinions": opinions,
        "report": report,
    }


def _check(checked: Sequence[Checked], corrections: Corrections, aspects: Collection[str]) -> None:
    """Before anything is kept: a kept slip would stop every later training."""
    known = {aspect.lower() for aspect in aspects}
    for sentence in checked:
        if strange := [it.aspect for it in sentence.labels if it.aspect not in known]:
            raise InputError(
                f"{sentence.text[:80]!r} is given the aspect {strange[0]!r}, but the aspects are "
                f"{', '.join(aspects)}. Correct the row, or add the aspect."
            )
    every = [*checked, *corrections.read().values()]
    if not any(it.labels for it in every if it.part == "teach"):
        raise InputError(
            "No checked sentence of the part `teach` holds an opinion, so there is nothing to "
            "learn from. Check more of them, or only measure the model, with `absa evaluate`."
        )


def _change(before: dict[str, Any], trained: dict[str, Any]) -> dict[str, Any] | None:
    if not trained["by_aspect"]:
        warnings.warn(
            "There are no labelled opinions to compare the models on. Check the part `measure` "
            "too, to see what got better.",
            stacklevel=1,
        )
        return None
    if trained["uri"] == before["uri"]:
        return None
    measured = evaluate(trained["measured_on"], before["uri"])
    return compare(measured["by_aspect"], trained["by_aspect"])
