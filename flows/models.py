"""The flows behind `absa models`."""

from typing import Any

from prefect import flow

from absa_core.evaluation.stage import evaluated
from absa_core.inference.model import load
from absa_core.readers.reviews.stage import REVIEWS_FILE, ingest
from absa_pipeline.flows import forms
from absa_pipeline.flows.checks import check_labelled, check_reviews
from absa_pipeline.flows.train import log_model
from absa_pipeline.tasks.dataset import archived_reviews, follow_champion, refresh
from absa_pipeline.tasks.models import find_model
from absa_pipeline.tasks.register import GateInputs, audited_labels, register
from absa_pipeline.tasks.run import flow_run
from absa_pipeline.tasks.workspace.forgotten import read_forgotten


@flow(flow_run_name="register {name}", persist_result=False)
def register_folder(
    folder: str, name: str, eval: str, reviews: list[str], reading: forms.Reading
) -> dict[str, Any]:
    """Bring in a model that was trained elsewhere, through the gate."""
    with flow_run("register", name) as run:
        found = find_model(run, folder)
        load(found.folder)
        if reviews:
            files = check_reviews(reviews, reading.options())
            forgotten = read_forgotten(run.workspace, name)
            table = run.stage(ingest, files, reading.options(), forgotten) / REVIEWS_FILE
        aspects = found.provenance["aspects"]
        evidence = GateInputs(
            reviews=table if reviews else archived_reviews(run, name),
            labelled=check_labelled(eval) if eval else audited_labels(run, name, aspects),
        )
        measured = evidence.labelled and evaluated(run.stage, evidence.labelled, found.folder)
        log_model(run, found.folder)
        run.log.metrics(found.manifest["metrics"])
        registered = register(run, name, found.folder, evidence, measured or found.evaluation)
        return {**registered, "dataset": follow_champion(run, name), **run.as_json()}


@flow(flow_run_name="rescore {name}", persist_result=False)
def rescore(name: str, dask: str) -> dict[str, Any]:
    """Score a model's dataset with its champion, and switch to the result."""
    with flow_run("score", name, dask=dask) as run:
        return refresh(run, name)
