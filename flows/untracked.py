"""The stages of the analyze flow in this process alone: no Prefect, no MLflow run, no cache."""

import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, Concatenate

from absa_core.common.stage import Job, P, Report, stage_name
from absa_core.config import resolve_runtime
from absa_core.inference import stage as scoring
from absa_core.readers.options import ReadOptions
from absa_core.readers.reviews.stage import REVIEWS_FILE, ingest
from absa_core.storage.model_folder import read_manifest
from absa_pipeline.tasks.delivery import deliver
from absa_pipeline.tasks.models import FoundModel
from absa_pipeline.tasks.tracking.addresses import is_registered
from absa_pipeline.tasks.watching import following, tell
from absa_pipeline.tasks.workspace.forgotten import read_forgotten
from absa_pipeline.tasks.workspace.layout import Workspace


def analyze_untracked(
    root: Path,
    files: list[Path],
    options: ReadOptions,
    model: str,
    out: Path,
    *,
    min_score: float,
    redact: bool,
) -> dict[str, Any]:
    """A workspace is read if there is one, for its registry, corrections and forgotten reviews."""
    workspace, found = Workspace(root), _find(root, model)
    stages: list[dict[str, Any]] = []

    def run(
        stage: Callable[Concatenate[Job, P], Report], /, *args: P.args, **kwargs: P.kwargs
    ) -> Path:
        name, started = stage_name(stage), time.perf_counter()
        (folder := Path(scratch, name)).mkdir()
        with following(name) as pace:
            job = Job(folder, *resolve_runtime(None, "cpu"), pace, expect=pace.expect)
            report = stage(job, *args, **kwargs)
        report.write(folder)
        seconds = time.perf_counter() - started
        stages.append({"name": name, "seconds": round(seconds, 3), "cached": False})
        tell(f"finished {name} in {seconds:.1f} s")
        report.warn()
        return folder

    with tempfile.TemporaryDirectory(prefix="absa-") as scratch:
        forgotten = read_forgotten(workspace, found.version.name if found.version else None)
        ingested = run(ingest, files, options, forgotten)
        scored = run(scoring.analyze, ingested / REVIEWS_FILE, found.folder, min_score)
        result = deliver(
            workspace, found, files, ingested=ingested, scored=scored, out=out, redact=redact
        )
    if redact and result["rejects"]:
        result["rejects"] = None
        warnings.warn(
            "The damaged rows cannot be masked, so they are not listed. "
            "`absa inspect --rejects FILE` lists them.",
            stacklevel=1,
        )
    return result | {"stages": stages, "workspace": str(root), "mlflow_run": None}


def _find(root: Path, model: str) -> FoundModel:
    if not is_registered(model):
        folder = Path(model).expanduser().resolve()
        return FoundModel(folder, read_manifest(folder), None)
    from absa_pipeline.flows.servers.session import quietly

    with quietly(root) as workspace:
        from absa_pipeline.tasks.tracking.registry import Registry
        from absa_pipeline.tasks.tracking.store import open_store

        with open_store(workspace) as store:
            registry = Registry(store)
            folder = registry.fetch(version := registry.find(model))
    return FoundModel(folder, read_manifest(folder), version)
