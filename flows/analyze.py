"""The analyze flow: from reviews and a model to a file of opinions."""

from pathlib import Path
from typing import Annotated, Any

from prefect import flow
from pydantic import Field

from absa_core.errors import InputError
from absa_core.inference import stage as scoring
from absa_core.readers.reviews.stage import REVIEWS_FILE, ingest
from absa_pipeline.flows import forms
from absa_pipeline.flows.checks import check_analysis, check_reviews
from absa_pipeline.flows.project import read_project
from absa_pipeline.flows.scheduled import inbox_reviews
from absa_pipeline.tasks.artifacts import show_opinions, show_summary
from absa_pipeline.tasks.delivery import deliver
from absa_pipeline.tasks.models import FoundModel, find_model
from absa_pipeline.tasks.retries import retried
from absa_pipeline.tasks.run import Run, flow_run
from absa_pipeline.tasks.run_page import readable
from absa_pipeline.tasks.workspace.forgotten import read_forgotten


@flow(flow_run_name="analyze with {model}", persist_result=False)
@readable
def analyze(
    reviews: Annotated[
        list[str],
        Field(
            min_length=1,
            description="Review files, folders or patterns; or absa.yaml alone, for the reviews "
            "of its inbox as `score` reads them.",
        ),
    ],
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
    is_project = len(reviews) == 1 and Path(reviews[0]).suffix.lower() in (".yaml", ".yml")
    project = read_project(reviews[0]) if is_project else None
    if project and reading not in (forms.AS_FOUND, project.reading):
        raise InputError(
            f"The inbox is read as {reviews[0]} says. Change `reading` there, or name the files."
        )
    files = [Path(project.inbox)] if project else check_reviews(reviews, reading.options())
    path = check_analysis(files, model, out, min_score, dask)
    with flow_run("analyze", path.name, dask=dask) as run:
        names = [file.name for file in files]
        run.log.params({"reviews": names, "min_score": min_score, "out": path})
        found = find_model(run, model)
        if project:
            ingested = inbox_reviews(run, project, whole=True).parent
        else:
            forgotten = read_forgotten(run.workspace, found.version.name if found.version else None)
            ingested = run.stage(ingest, files, reading.options(), forgotten)
        return analyze_with(run, found, files, ingested, path, min_score=min_score, redact=redact)


def analyze_with(
    run: Run,
    model: FoundModel,
    files: list[Path],
    ingested: Path,
    out: Path,
    *,
    min_score: float = 0.0,
    redact: bool = False,
) -> dict[str, Any]:
    scored = run.stage(scoring.analyze, ingested / REVIEWS_FILE, model.folder, min_score)

    def write() -> dict[str, Any]:
        return deliver(
            run.workspace, model, files, ingested=ingested, scored=scored, out=out, redact=redact
        )

    result = retried(write, f"write {out.name}")()
    run.log.metrics({it: result[it] for it in ("reviews", "statuses", "opinions", "drift")})
    show_summary("Opinions", {it: result[it] for it in ("model", "reviews", "out", "rejects")})
    show_opinions(result["opinions"])
    return result | run.as_json()
