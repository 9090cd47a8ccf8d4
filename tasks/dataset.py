"""Keep a model's dataset up to date with its inbox and with the champion."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from absa_core.audit.corrections import Corrections
from absa_core.dataset.inbox import InboxRules, list_exports
from absa_core.dataset.intake import take_all
from absa_core.dataset.recovery import open_history
from absa_core.dataset.stage import collect
from absa_core.dataset.tables import REPORT_FILE, Dataset, Edition
from absa_core.inference.counts import OpinionCounts
from absa_core.inference.stage import loaded
from absa_core.readers.reviews.stage import REVIEWS_FILE
from absa_pipeline.tasks.models import find_model, log_drift
from absa_pipeline.tasks.retries import retried
from absa_pipeline.tasks.run import Run
from absa_pipeline.tasks.tracking.addresses import CHAMPION
from absa_pipeline.tasks.watching import following, tell
from absa_pipeline.tasks.workspace.forgotten import read_forgotten


def read_inbox(
    run: Run, name: str, inbox: Path, rules: InboxRules, settle_seconds: float
) -> dict[str, Any]:
    """Take in the files that are new or changed. A bad one is tried again next time."""
    forgotten = read_forgotten(run.workspace, name)
    with run.workspace.lock(f"dataset-{name}"):
        history = open_history(Dataset(run.workspace.dataset(name)))
        files = list_exports(inbox)
        result = take_all(
            history, files, rules, forgotten, settle_seconds=settle_seconds, attempt=retried
        )
    if result.read:
        tell("read {}: {new} new, {edited} edited".format(", ".join(result.read), **result.intake))
    for file in result.waiting:
        tell(f"{file} is still being written; it is left for the next run")
    files_counted = {"files": len(result.read), "set_aside": len(result.set_aside)}
    run.log.metrics({"inbox": result.intake | files_counted})
    return asdict(result)


def archived_reviews(run: Run, name: str, whole: bool = False) -> Path | None:
    """The dataset's reviews as one ingested table, if it has any."""
    dataset = Dataset(run.workspace.dataset(name))
    with run.workspace.lock(f"dataset-{name}"):
        if not dataset.folder.exists() or not open_history(dataset).archive.count():
            return None
        return run.stage(collect, dataset.archive.folder, whole) / REVIEWS_FILE


def refresh(run: Run, name: str, by: str | None = None) -> dict[str, Any]:
    """Score what the champion has not seen, then switch the tables. `by` stays unless given."""
    dataset = Dataset(run.workspace.dataset(name))
    with run.workspace.lock(f"dataset-{name}"):
        held = open_history(dataset).archive.count()
        model = find_model(run, f"models:/{name}@{CHAMPION}")
        findings = dataset.findings(model.manifest["model_version"])

        def score() -> tuple[OpinionCounts, list[str]]:
            with following("score") as progress:
                spread, threads = run.stage.spread, run.stage.threads
                return findings.update(dataset.archive, model.folder, spread, progress, threads)

        def publish() -> bool:
            before = dataset.edition()
            split = by if by is not None else before.by if before else ""
            corrections = Corrections(run.workspace.corrections(name))
            with following("publish"):
                switched = dataset.publish(Edition(model.provenance, split), corrections)
                dataset.sweep(keep_previous=True)
            return switched

        tally, sample = retried(score, "score")()
        tell(f"finished score: {tally.reviews} reviews")
        drift = sample and log_drift(
            run, model, tally, loaded(model.folder).unknown_word_rate(sample)
        )
        switched = retried(publish, "publish")()
        tell("finished publish" + ("" if switched else " (nothing changed)"))
    report = dataset.current / REPORT_FILE
    run.log.metrics({"scored": tally.reviews, "held": held})
    return {
        **model.provenance,
        "scored": tally.as_json(model.provenance["aspects"]),
        "held": held,
        "drift": drift or None,
        "switched": switched,
        "dataset": str(dataset.current),
        "report": str(report) if report.exists() else None,
    }


def follow_champion(run: Run, name: str) -> str | None:
    """Rescore the model's dataset, if it has one that another version scored. Return its folder."""
    edition = Dataset(run.workspace.dataset(name)).edition()
    champion = edition and run.registry.champion(name)
    if edition and champion and edition.provenance["model"] != champion.uri:
        # A run's params cannot change, and this one's already name a model.
        with run.log.child(f"rescore {name}") as log:
            return str(refresh(replace(run, log=log), name)["dataset"])
    return None
