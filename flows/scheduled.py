"""The flows that run unattended. They read the project file afresh each time."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from prefect import flow

from absa_core.errors import InputError
from absa_core.readers.reviews.stage import REVIEWS_FILE, ingest
from absa_pipeline.flows import forms
from absa_pipeline.flows.alerting import alert_of_crash, alerting
from absa_pipeline.flows.checks import check_reviews
from absa_pipeline.flows.project import DEFAULT_FILE, Project, read_project
from absa_pipeline.flows.train import train_on
from absa_pipeline.tasks.alerts import Alerts
from absa_pipeline.tasks.artifacts import show_opinions, show_summary, show_table
from absa_pipeline.tasks.cache.entries import prune
from absa_pipeline.tasks.dataset import archived_reviews, read_inbox, refresh
from absa_pipeline.tasks.report_link import link_report
from absa_pipeline.tasks.run import Run, flow_run
from absa_pipeline.tasks.run_page import readable
from absa_pipeline.tasks.tracking.registry import Registry
from absa_pipeline.tasks.tracking.store import open_store
from absa_pipeline.tasks.watching import tell
from absa_pipeline.tasks.workspace.forgotten import read_forgotten
from absa_pipeline.tasks.workspace.layout import Workspace
from absa_pipeline.tasks.workspace.trainings import remember_training
from absa_pipeline.tasks.workspace.upkeep import needed_cache

STALE_CACHE_SECONDS = 14 * 24 * 3600


def _dated(kind: str) -> Callable[[], str]:
    return lambda: f"{kind} {datetime.now(UTC):%Y-%m-%d %H:%M} UTC"


@flow(flow_run_name=_dated("score"), persist_result=False, on_crashed=[alert_of_crash])
@alerting
@readable
def score(project: forms.ProjectFile = DEFAULT_FILE, dask: forms.Dask = "") -> dict[str, Any]:
    """Score the inbox's new and changed reviews with the champion, and renew the report."""
    plan = read_project(project)
    with open_store(Workspace.open()) as store:
        registry = Registry(store)
        registry.catch_up(plan.name)
        untrained = registry.is_new(plan.name) or not registry.versions(plan.name)
    first = None
    if untrained:
        tell("there is no model yet, so one is trained first")
        first = retrain(project, dask)["inbox"]
    with flow_run("score", plan.name, threads=plan.threads or None, dask=dask or plan.dask) as run:
        result = _read_inbox(run, plan, first) | refresh(run, plan.name, plan.by)
        result["trained"] = untrained
        facts = {
            "trained": "first, as there was no model" if untrained else None,
            "files read": len(result["read"]),
            **{f"rows {kind}": count or None for kind, count in result["intake"].items()},
            "reviews scored": result["scored"]["reviews"],
            "reviews now held": result["held"],
        }
        show_summary("Scoring", facts | {it: result[it] for it in ("model", "dataset", "report")})
        show_opinions(result["scored"]["opinions"])
        url = link_report(run.workspace, result["report"])
        Alerts(run.workspace, plan.name, plan.notify).flags(url)
        return result | run.as_json()


@flow(flow_run_name=_dated("retrain"), persist_result=False, on_crashed=[alert_of_crash])
@alerting
@readable
def retrain(project: forms.ProjectFile = DEFAULT_FILE, dask: forms.Dask = "") -> dict[str, Any]:
    """Train a challenger on all the reviews so far. If it passes the gate, rescore with it."""
    plan = read_project(project)
    training = plan.training()
    with flow_run(
        "train", plan.name, threads=plan.threads or None, device=plan.device, dask=dask or plan.dask
    ) as run:
        inbox = None if plan.train_on else _read_inbox(run, plan)
        result = train_on(run, _training_reviews(run, plan), training, corrections=True)
        result["inbox"] = inbox
        remember_training(run.workspace, result, project=Path(project).expanduser().absolute())
        needed = needed_cache(run.registry)
    # A year of weekly trainings would otherwise fill the disk.
    with run.workspace.alone(wait=False) as alone:
        if alone:
            prune(run.workspace.cache, needed, STALE_CACHE_SECONDS)
    return result


def _training_reviews(run: Run, plan: Project) -> Path:
    if plan.train_on:
        files = check_reviews(plan.train_on, options := plan.reading.options())
        forgotten = read_forgotten(run.workspace, plan.name)
        return run.stage(ingest, files, options, forgotten) / REVIEWS_FILE
    return _held_reviews(run, plan)


def inbox_reviews(run: Run, plan: Project, whole: bool = False) -> Path:
    """Take in the inbox's new files, and return all that the dataset holds as an ingested table."""
    _read_inbox(run, plan)
    return _held_reviews(run, plan, whole)


def _held_reviews(run: Run, plan: Project, whole: bool = False) -> Path:
    if reviews := archived_reviews(run, plan.name, whole):
        return reviews
    raise InputError(f"There are no reviews yet. Put an export in {plan.inbox}.")


def _read_inbox(run: Run, plan: Project, first: dict[str, Any] | None = None) -> dict[str, Any]:
    """`first` is what the training before this run read, which counts as this run's."""
    result = read_inbox(run, plan.name, Path(plan.inbox), plan.inbox_rules(), plan.settle_seconds)
    if first:
        result["read"] = [*dict.fromkeys(first["read"] + result["read"])]
        result["intake"] = {it: n + first["intake"][it] for it, n in result["intake"].items()}
        run.log.metrics({"inbox": {**result["intake"], "files": len(result["read"])}})
    show_table("Files set aside", result["set_aside"])
    Alerts(run.workspace, plan.name, plan.notify).set_aside(result["set_aside"])
    return result
