"""Keep a model's dataset up to date with its inbox and with the champion."""

import json
import tempfile
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from absa_core.audit.corrections import Corrections
from absa_core.dataset.archive import Intake
from absa_core.dataset.inbox import InboxFile, let_settle, list_exports
from absa_core.dataset.stage import collect
from absa_core.dataset.tables import REPORT_FILE, Dataset, Edition
from absa_core.errors import InputError
from absa_core.inference.counts import OpinionCounts
from absa_core.inference.stage import loaded
from absa_core.readers.options import ReadOptions
from absa_core.readers.reviews.api import ingest
from absa_core.readers.reviews.stage import REVIEWS_FILE
from absa_core.storage.atomic import atomic_file
from absa_pipeline.tasks.cache.fingerprint import digest_of
from absa_pipeline.tasks.models import find_model, log_drift
from absa_pipeline.tasks.retries import retried
from absa_pipeline.tasks.run import Run
from absa_pipeline.tasks.tracking.addresses import CHAMPION
from absa_pipeline.tasks.watching import following, tell
from absa_pipeline.tasks.workspace.forgotten import read_forgotten


def read_inbox(
    run: Run, name: str, inbox: Path, options: ReadOptions, settle_seconds: float
) -> dict[str, Any]:
    """Take in the files that are new or changed. A bad one is tried again next time."""
    dataset = Dataset(run.workspace.dataset(name))
    ledger = dataset.folder / "exports.json"
    forgotten = read_forgotten(run.workspace)
    counts = Counter(asdict(Intake()))
    read: list[str] = []
    waiting: list[str] = []
    set_aside = []

    def take(export: InboxFile) -> None:
        digest = digest_of(export.path)
        with tempfile.TemporaryDirectory(dir=dataset.folder, prefix=".partial-") as scratch:
            table = Path(scratch, REVIEWS_FILE)
            summary = ingest([export.path], options, table)
            if not export.unchanged():
                waiting.append(export.name)
                return
            intake = dataset.archive.add(table, export.modified_ns, forgotten)
        for doubt in summary.warnings:
            warnings.warn(doubt, stacklevel=1)
        if intake.repeated:
            warnings.warn(
                f"In {export.name}, {intake.repeated:,} rows have the id of a later row, which "
                "replaces them. If they are different reviews, set `id_column` under `reading`.",
                stacklevel=1,
            )
        taken[export.name] = digest
        with atomic_file(ledger) as partial:
            partial.write_text(json.dumps({"format_version": 1, "files": taken}))
        counts.update(asdict(intake))
        read.append(export.name)
        tell(f"read {export.name}: {intake.new} new, {intake.edited} edited")

    with run.workspace.lock(f"dataset-{name}"):
        dataset.folder.mkdir(parents=True, exist_ok=True)
        taken = json.loads(ledger.read_bytes())["files"] if ledger.exists() else {}
        exports = [it for it in list_exports(inbox) if not _is_taken(it, taken)]
        let_settle(exports, settle_seconds)
        for export in exports:
            try:
                if export.unchanged():
                    retried(take, f"read {export.name}")(export)
                else:
                    waiting.append(export.name)
            except InputError as error:
                if export.unchanged():
                    set_aside.append({"file": export.name, "reason": str(error)})
                    warnings.warn(f"Set aside {export.name}. {error}", stacklevel=1)
                else:
                    waiting.append(export.name)
    for file in waiting:
        tell(f"{file} is still being written; it is left for the next run")
    run.log.metrics({"inbox": {**counts, "files": len(read), "set_aside": len(set_aside)}})
    return {"read": read, "waiting": waiting, "set_aside": set_aside, "intake": dict(counts)}


def _is_taken(export: InboxFile, taken: dict[str, str]) -> bool:
    """By content: a restored inbox has new times, and its old files must not win over edits."""
    with suppress(InputError):
        return export.name in taken and taken[export.name] == digest_of(export.path)
    return False


def archived_reviews(run: Run, name: str, whole: bool = False) -> Path | None:
    """The dataset's reviews as one ingested table, if it has any."""
    archive = Dataset(run.workspace.dataset(name)).archive
    with run.workspace.lock(f"dataset-{name}"):
        return (
            run.stage(collect, archive.folder, whole) / REVIEWS_FILE if archive.blocks() else None
        )


def refresh(run: Run, name: str, by: str | None = None) -> dict[str, Any]:
    """Score what the champion has not seen, then switch the tables. `by` stays unless given."""
    dataset = Dataset(run.workspace.dataset(name))
    with run.workspace.lock(f"dataset-{name}"):
        model = find_model(run, f"models:/{name}@{CHAMPION}")
        findings = dataset.findings(model.manifest["model_version"])

        def score() -> tuple[OpinionCounts, list[str]]:
            with following("score") as progress:
                return findings.update(dataset.archive, model.folder, run.stage.spread, progress)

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
    run.log.metrics({"scored": tally.reviews})
    return {
        **model.provenance,
        "scored": tally.as_json(model.provenance["aspects"]),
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
