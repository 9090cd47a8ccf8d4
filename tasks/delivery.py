"""From the scoring stage's folder to the user's file. It needs neither Prefect nor MLflow."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from absa_core.common.stage import Report
from absa_core.inference.counts import OpinionCounts
from absa_core.inference.stage import read_opinions
from absa_core.readers.reviews.stage import REJECTS_FILE
from absa_core.storage.atomic import atomic_file
from absa_core.writers.output import write_opinions
from absa_pipeline.tasks.models import FoundModel, check_drift
from absa_pipeline.tasks.watching import following
from absa_pipeline.tasks.workspace.layout import Workspace


def deliver(
    workspace: Workspace,
    model: FoundModel,
    files: list[Path],
    *,
    ingested: Path,
    scored: Path,
    out: Path,
    redact: bool,
) -> dict[str, Any]:
    """Write the opinions, with the audit's corrections, and return what `absa analyze` prints."""
    provenance = {**model.provenance, "inputs": [file.name for file in files]}
    counts = {name: int(count) for name, count in Report.read(ingested).metrics.items()}
    tally = OpinionCounts()

    def batches() -> Iterator[pa.Table]:
        for table in _corrected(read_opinions(scored), workspace, model):
            tally.add(table)
            pace(tally.reviews / max(counts["rows"], 1))
            yield table

    with following("write") as pace:
        pace.expect(counts["rows"], "reviews")
        write_opinions(batches(), out, provenance=provenance, redact=redact)
    return {
        **provenance,
        **tally.as_json(provenance["aspects"]),
        "out": str(out),
        "rejects": _keep_rejects(ingested / REJECTS_FILE, out, redact),
        "read": counts,
        "drift": check_drift(model, tally, Report.read(scored).metrics["unknown_word_rate"]),
    }


def _corrected(
    tables: Iterator[pa.Table], workspace: Workspace, model: FoundModel
) -> Iterator[pa.Table]:
    if model.version is None:
        return tables
    from absa_core.audit.corrections import Corrections

    corrections = Corrections(workspace.corrections(model.version.name))
    return (corrections.apply(table, model.provenance["aspects"]) for table in tables)


def _keep_rejects(rejects: Path, out: Path, redact: bool) -> str | None:
    """Damaged rows are kept as they were typed, so beside a redacted output they would leak."""
    if not rejects.exists():
        return None
    if redact:
        return str(rejects)
    beside = out.with_suffix(".rejects.csv")
    with atomic_file(beside) as partial:
        shutil.copyfile(rejects, partial)
    return str(beside)
