"""The evaluate flow: a model's scores on a labelled file."""

from typing import Annotated, Any

from prefect import flow
from pydantic import Field

from absa_core.evaluation.stage import evaluated
from absa_pipeline.flows import forms
from absa_pipeline.flows.checks import check_labelled, check_model
from absa_pipeline.tasks.artifacts import show_scores
from absa_pipeline.tasks.models import find_model
from absa_pipeline.tasks.run import flow_run
from absa_pipeline.tasks.run_page import readable


@flow(flow_run_name="evaluate {model}", persist_result=False)
@readable
def evaluate(
    labelled: Annotated[
        str, Field(min_length=1, description="Labelled sentences, opinions or targets.")
    ],
    model: forms.ModelAddress,
) -> dict[str, Any]:
    """Measure a model on a labelled file. A registered version keeps the scores."""
    file = check_labelled(labelled)
    check_model(model)
    with flow_run("evaluate", file.name) as run:
        found = find_model(run, model)
        evaluation = evaluated(run.stage, file, found.folder)
        run.log.json("evaluation.json", evaluation)
        if found.version:
            run.registry.note_evaluation(found.version, evaluation)
        show_scores(evaluation)
        return {
            **{it: found.provenance[it] for it in ("model", "model_version")},
            **{it: evaluation[it] for it in ("kind", "count", "scores", "confusions", "by_aspect")},
            **run.as_json(),
        }
