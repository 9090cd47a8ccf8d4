"""The analyze flow: from reviews and a model to a file of opinions."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import pyarrow as pa
from prefect import flow
from pydantic import Field

from absa_core.audit.corrections import Corrections
from absa_core.common.stage import Report
from absa_core.inference import stage as scoring
from absa_core.inference.counts import OpinionCounts
from absa_core.readers.reviews.stage import REJECTS_FILE, REVIEWS_FILE, ingest
from absa_core.storage.atomic import atomic_file
from absa_core.writers.output import write_opinions
from absa_pipeline.flows import forms
from absa_pipeline.flows.checks import check_analysis, check_reviews
from absa_pipeline.tasks.artifacts import show_opinions, show_summary
from absa_pipeline.tasks.models import find_model, log_drift
from absa_pipeline.tasks.retries import retried
from absa_pipeline.tasks.run import flow_run
from absa_pipeline.tasks.watching import following
from absa_pipeline.tasks.workspace.forgotten import read_forgotten


@flow(flow_run_name="analyze with {model}", persist_result=False)
def analyze(
    reviews: forms.Reviews,
    model: forms.ModelAddress,
    out: Annotated[
        str, Field(min_length=1, description="The file to write: .parquet, .csv, .jsonl or .xlsx.")
    ],
    min_score: Annotated[
        float, Field(ge=0, le=1, description="Drop opinions that are less likely than this.")
    ] = 0.0,
    redact: Annotated[bool, Field(description="Mask e-mail addresses and phone numbers.")] = False,
    dask: forms.Dask = "",
    reading: forms.Reading = forms.AS_FOUND,
) -> dict[str, Any]:
    """Find the opinions in reviews, and write them to a file."""
    files = check_reviews(reviews, reading.options())
    path = check_analysis(files, model, out, min_score, dask)
    with flow_run("analyze", path.name, dask=dask) as run:
        found = find_model(run, model)
        provenance = {**found.provenance, "inputs": [file.name for file in files]}
        run.log.params({"reviews": provenance["inputs"], "min_score": min_score, "out": path})
        ingested = run.stage(ingest, files, reading.options(), read_forgotten(run.workspace))
        scored = run.stage(scoring.analyze, ingested / REVIEWS_FILE, found.folder, min_score)
        counts = {name: int(count) for name, count in Report.read(ingested).metrics.items()}
        corrections = found.version and Corrections(run.workspace.corrections(found.version.name))

        def write() -> OpinionCounts:
            tally = OpinionCounts()

            def batches() -> Iterator[pa.Table]:
                for table in scoring.read_opinions(scored):
                    if corrections:
                        table = corrections.apply(table, provenance["aspects"])
                    tally.add(table)
                    progress(tally.reviews / max(counts["rows"], 1))
                    yield table

            with following("write") as progress:
                write_opinions(batches(), path, provenance=provenance, redact=redact)
            return tally

        tally = retried(write, f"write {path.name}")()
        result = {
            **provenance,
            **tally.as_json(provenance["aspects"]),
            "out": str(path),
            "rejects": _keep_rejects(ingested / REJECTS_FILE, path, redact),
            "read": counts,
            "drift": log_drift(run, found, tally, Report.read(scored).metrics["unknown_word_rate"]),
        }
        run.log.metrics({it: result[it] for it in ("reviews", "statuses", "opinions")})
        show_summary("Opinions", {it: result[it] for it in ("model", "reviews", "out", "rejects")})
        show_opinions(result["opinions"])
        return result | run.as_json()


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
