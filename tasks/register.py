"""Register a model, and put it through the gate."""

import time
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from absa_core.audit.corrections import Corrections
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


def audited_labels(run: Run, name: str, aspects: Iterable[str]) -> Path | None:
    """The audit's `measure` part, if a model of these aspects can be scored on it."""
    corrections = Corrections(run.workspace.corrections(name))
    checked = [it for it in corrections.read().values() if it.part == "measure"]
    named = {str(label.aspect).casefold() for it in checked for label in it.labels}
    if named & {aspect.casefold() for aspect in aspects}:
        return corrections.path("measure")
    if checked:
        warnings.warn(
            "None of the audit's `measure` sentences has an opinion on this model's aspects, so "
            "it is not scored on them. Check more sentences with `absa audit`.",
            stacklevel=1,
        )
    return None


def register(
    run: Run, name: str, folder: Path, evidence: GateInputs, evaluation: dict[str, Any] | None
) -> dict[str, Any]:
    """An identical model is not registered twice, and a run that was cut short is completed."""
    registry, started = run.registry, time.perf_counter()

    def work() -> tuple[Version, bool]:
        with following("register"), registry.changing(name):
            version, new = registry.add(name, folder, run.log)
            # The cache entries that `absa clean` keeps while the version has an alias.
            registry.note(version, stages=[it.key for it in run.stage.finished])
            if evaluation:
                registry.note_evaluation(version, evaluation)
            _gate(registry, version, folder, evidence)
            return registry.find(version.uri), new

    version, new = retried(work, f"register {name}")()
    run.stage.note(StageRun("register", time.perf_counter() - started, cached=not new))
    run.log.tags({"decision": version.tags.get("decision"), "version": version.uri})
    promote = (
        None if CHAMPION in version.aliases else f"absa models promote {name} {version.number}"
    )
    return {**version.as_json(), "new_version": new, "promote_with": promote}


def _gate(registry: Registry, version: Version, folder: Path, evidence: GateInputs) -> None:
    champion = registry.champion(version.name)
    # A version that has been champion comes back only when a person says so.
    if CHAMPION in version.aliases or version.tags.get("decision") in ("promoted", "rolled back"):
        return
    if registry.is_new(version.name):
        registry.promote(version, "There was no champion to compare it with.")
        return
    if champion is None:
        registry.hold(version, "held", "The champion's alias was removed, so nothing was compared.")
        registry.note(version, judged="")
        return
    case = hash_of([champion.number, evidence.reviews, evidence.labelled])
    if version.tags.get("judged") == case:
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
    # The lock keeps out neither MLflow's UI nor a colleague's workspace.
    if (now := registry.champion(version.name)) is None or now.number != champion.number:
        registry.hold(version, "held", f"The champion changed during the comparison. {reason}")
    elif verdict.decision == "promoted":
        registry.promote(version, reason)
    else:
        registry.hold(version, verdict.decision, reason)
        registry.note(version, judged=case)
