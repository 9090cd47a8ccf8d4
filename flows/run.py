"""The run flow: from an export to a report."""

import shutil
from pathlib import Path
from typing import Annotated, Any, Literal

from prefect import flow
from pydantic import Field

from absa_core.config import RECIPES
from absa_core.readers.reviews.stage import REVIEWS_FILE, ingest
from absa_core.report.stage import REPORT_PAGE, check_by, report
from absa_core.seeds.aspects_file import TEMPLATES
from absa_core.seeds.stage import PROPOSAL_FILE, propose
from absa_core.storage.atomic import atomic_file
from absa_pipeline.flows import forms
from absa_pipeline.flows.analyze import analyze_with
from absa_pipeline.flows.checks import check_settings
from absa_pipeline.flows.run_aspects import AspectsChoice
from absa_pipeline.flows.run_plan import RunPlan, leave_project, plan_run
from absa_pipeline.flows.train import train_on
from absa_pipeline.tasks.artifacts import show_summary
from absa_pipeline.tasks.models import find_model
from absa_pipeline.tasks.report_link import link_report
from absa_pipeline.tasks.run import Run, flow_run
from absa_pipeline.tasks.run_page import readable
from absa_pipeline.tasks.watching import tell
from absa_pipeline.tasks.workspace.forgotten import read_forgotten
from absa_pipeline.tasks.workspace.trainings import Output, remember_output, remember_training


@flow(name="run", flow_run_name="run into {out}", persist_result=False)
@readable
def run(
    reviews: forms.Reviews,
    aspects: Annotated[
        str, Field(description="aspects.yaml. If empty: the project's, or else a proposal.")
    ] = "",
    template: Annotated[
        str, Field(description=f"Aspects to start from instead: {', '.join(TEMPLATES)}.")
    ] = "",
    out: Annotated[
        str, Field(min_length=1, description="The folder for the report and the opinions.")
    ] = ".",
    project: Annotated[
        str, Field(description="The project file, for what is left empty. If empty: OUT/absa.yaml.")
    ] = "",
    name: Annotated[str, Field(description="The model's name in the registry.")] = "",
    by: Annotated[str, Field(description="A column to compare by, such as a branch.")] = "",
    title: Annotated[str, Field(description="A name for the report.")] = "",
    recipe: Annotated[str, Field(description=f"One of {', '.join(RECIPES)}.")] = "",
    settings: forms.Changes = (),
    threads: forms.Threads = 0,
    device: Annotated[
        Literal["", "auto", "cpu", "cuda"], Field(description="Where to train.")
    ] = "",
    dask: forms.Dask = "",
    reading: forms.Reading = forms.AS_FOUND,
) -> dict[str, Any]:
    """Train on reviews, find their opinions and draw the report. Only what changed is redone."""
    plan = plan_run(
        reviews, aspects=aspects, template=template, out=out, project=project, name=name, by=by,
        recipe=recipe, settings=settings, threads=threads, device=device, dask=dask,
        reading=reading,
    )  # fmt: skip
    chosen = plan.project
    with flow_run(
        "train", chosen.name, threads=chosen.threads or None, device=chosen.device, dask=chosen.dask
    ) as running:
        return _carry_out(running, plan, title) | running.as_json()


def _carry_out(run: Run, plan: RunPlan, title: str) -> dict[str, Any]:
    project = plan.project
    if plan.project_file.exists():
        tell(f"using {plan.project_file}")
    run.log.params({"reviews": [file.name for file in plan.files]})
    forgotten = read_forgotten(run.workspace, project.name)
    ingested = run.stage(ingest, plan.files, project.reading.options(), forgotten)
    reviews = ingested / REVIEWS_FILE
    if project.by:
        check_by(reviews, project.by)

    aspects = plan.aspects or _proposal(run, plan, reviews)
    aspects.write()
    tell(f"using {aspects.file} ({aspects.origin})")
    trained = train_on(run, reviews, plan.training(aspects.file), corrections=True)
    # The report is on these aspects, even where the gate keeps another version as champion.
    analysed = analyze_with(
        run, find_model(run, trained["uri"]), plan.files, ingested, plan.opinions
    )

    page = run.stage(report, plan.opinions, project.by, title) / REPORT_PAGE
    with atomic_file(plan.report) as partial:
        shutil.copyfile(page, partial)
    leave_project(plan, aspects.file)
    remember_training(run.workspace, trained, **plan.train_arguments(aspects.file))
    remember_output(run.workspace, project.name, Output(str(plan.report.parent), project.by, title))
    places = {
        "report": str(plan.report),
        "opinions": str(plan.opinions),
        "aspects": str(aspects.file),
        "project": str(plan.project_file),
    }
    show_summary("Report", places)
    link_report(run.workspace, places["report"])
    return {**places, "aspects_from": aspects.origin, "train": trained, "analyze": analysed}


def _proposal(run: Run, plan: RunPlan, reviews: Path) -> AspectsChoice:
    settings = check_settings(plan.project.recipe, plan.project.changes)
    proposed = run.stage(propose, reviews, settings) / PROPOSAL_FILE
    return AspectsChoice(Path(plan.project.aspects), f"proposed for {plan.files[0].name}", proposed)
