"""Register a model, and put it through the gate."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from absa_core.inference.stage import sample_texts
from absa_pipeline.tasks.cache.fingerprint import hash_of
from absa_pipeline.tasks.cache.runner import StageRun
from absa_pipeline.tasks.retries import retried
from absa_pipeline.tasks.run import Run
from absa_pipeline.tasks.tracking.addresses import CHAMPION
from absa_pipeline.tasks.tracking.registry import Registry, Version
from absa_pipeline.tasks.watching import following


@dataclass(frozen=True, slots=True)
class GateInputs:
    """What the gate may compare two models on: ingested reviews, and a labelled file."""

    reviews: Path | None
    labelled: Path | None


def register(
    run: Run, name: str, folder: Path, evidence: GateInputs, evaluation: dict[str, Any] | None
) -> dict[str, Any]:
    """An identical model is not registered twice, and a run that was cut short is completed."""
    registry, started = run.registry, time.perf_counter()

    def work() -> tuple[Version, bool]:
        with following("register"), run.workspace.lock("registry"):
            version, new = registry.add(name, folder, run.log)
            # The cache entries that `absa clean` keeps while the version has an alias.
            registry.note(version, stages=[it.key for it in run.stage.finished])
            if evaluation:
                registry.note_evaluation(version, evaluation)
            _gate(registry, version, folder, evidence)
            return registry.find(version.uri), new

    version, new = retried(work, f"register {name}")()
    run.stage.note(StageRun("register", time.perf_counter() - started, cached=not new))
    promote = (
        None if CHAMPION in version.aliases else f"absa models promote {name} {version.number}"
    )
    return {**version.as_json(), "new_version": new, "promote_with": promote}


def _gate(registry: Registry, version: Version, folder: Path, evidence: GateInputs) -> None:
    champion = registry.champion(version.name)
    if champion is None:
        registry.promote(version, "There was no champion to compare it with.")
        return
    case = hash_of([champion.number, evidence.reviews, evidence.labelled])
    # A version that has been champion comes back only when a person says so.
    reigned = version.tags.get("decision") in ("promoted", "rolled back")
    if champion.number == version.number or reigned or version.tags.get("judged") == case:
        return

    from absa_core.evaluation.gate import judge
    from absa_core.inference.model import load
    from absa_core.readers.labels.labelled import read_labelled

    registry.hold(version, "held", "The gate has not finished.")
    verdict = judge(
        load(registry.fetch(champion)),
        load(folder),
        sample_texts(evidence.reviews) if evidence.reviews else [],
        read_labelled(evidence.labelled) if evidence.labelled else None,
    )
    reason = f"Against version {champion.number}: {verdict.reason}"
    if verdict.decision == "promoted":
        registry.promote(version, reason)
    else:
        registry.hold(version, verdict.decision, reason)
        registry.note(version, judged=case)
