"""Find the model that a user names: a folder, or a version in the registry."""

import json
import warnings
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absa_core.evaluation.drift import measure_drift
from absa_core.inference.counts import OpinionCounts
from absa_core.storage.model_folder import read_manifest
from absa_pipeline.tasks.tracking.addresses import is_registered

# An untracked analysis uses this module, and imports neither Prefect nor MLflow.
if TYPE_CHECKING:
    from absa_pipeline.tasks.run import Run
    from absa_pipeline.tasks.tracking.registry import Version

EVALUATION_FILE = "evaluation.json"
"""Beside the manifest of a model that was saved with `--out` and measured with `--eval`."""


@dataclass(frozen=True, slots=True)
class FoundModel:
    folder: Path
    manifest: dict[str, Any]
    version: "Version | None"

    @property
    def evaluation(self) -> dict[str, Any] | None:
        if self.version:
            return self.version.evaluation
        file = self.folder / EVALUATION_FILE
        return dict(json.loads(file.read_bytes())) if file.exists() else None

    @property
    def provenance(self) -> dict[str, Any]:
        """What a table of this model's opinions says of it."""
        return {
            "model": self.version.uri if self.version else self.folder.name,
            "model_version": self.manifest["model_version"],
            "aspects": list(self.manifest["seeds"]["aspects"]),
            "evaluation": self.evaluation and {**self.evaluation, "correct": {}, "by_aspect": {}},
        }


def find_model(run: "Run", model: str) -> FoundModel:
    from absa_pipeline.tasks.retries import retried

    def fetch() -> tuple[Path, "Version"]:
        version = run.registry.find(model)
        return run.registry.fetch(version), version

    folder, version = Path(model).expanduser().resolve(), None
    if is_registered(model):
        folder, version = retried(fetch, f"fetch {model}")()
    found = FoundModel(folder, read_manifest(folder), version)
    run.log.params({name: found.provenance[name] for name in ("model", "model_version")})
    return found


def log_drift(
    run: "Run", model: FoundModel, tally: OpinionCounts, unknown_word_rate: float
) -> dict[str, Any]:
    drift = check_drift(model, tally, unknown_word_rate)
    run.log.metrics({"drift": drift})
    return drift


def check_drift(
    model: FoundModel, tally: OpinionCounts, unknown_word_rate: float
) -> dict[str, Any]:
    drift = measure_drift(tally, unknown_word_rate, model.manifest["profile"])
    for message in drift.warnings():
        warnings.warn(message, stacklevel=1)
    return asdict(drift)
