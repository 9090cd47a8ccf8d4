"""Runs stages as cached Prefect tasks."""

import inspect
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

from absa_core.common.stage import Job, Report, Spread, in_turn, stage_name
from absa_pipeline.tasks.cache.entries import Entry
from absa_pipeline.tasks.cache.fingerprint import hash_of
from absa_pipeline.tasks.cache.source_hash import source_hash
from absa_pipeline.tasks.retries import retried
from absa_pipeline.tasks.watching import following, tell

P = ParamSpec("P")

_RECORD = "prefect.json"


@dataclass(frozen=True, slots=True)
class StageRun:
    """`seconds` is what this run spent; `notes` is what was noted when the work was done."""

    name: str
    seconds: float
    cached: bool
    key: str | None = None
    report: Report = field(default_factory=Report)
    notes: dict[str, Any] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "seconds": round(self.seconds, 3), "cached": self.cached}


@dataclass(slots=True)
class CachedRunner:
    """A `Runner` that does a stage's work once for each set of inputs, settings and code."""

    cache: Path
    threads: int
    device: str
    spread: Spread = in_turn
    finished: list[StageRun] = field(default_factory=list)

    def __call__(
        self, stage: Callable[Concatenate[Job, P], Report], /, *args: P.args, **kwargs: P.kwargs
    ) -> Path:
        run = self._run(stage, *args, **kwargs)
        self.note(run)
        run.report.warn()
        return Entry(self.cache / str(run.key)).out

    def aside(
        self, stage: Callable[Concatenate[Job, P], Report], /, *args: P.args, **kwargs: P.kwargs
    ) -> Path:
        """Run something that is cached like a stage, but is no step on the way to the result."""
        return Entry(self.cache / str(self._run(stage, *args, **kwargs).key)).out

    def _run(
        self, stage: Callable[Concatenate[Job, P], Report], /, *args: P.args, **kwargs: P.kwargs
    ) -> StageRun:
        started, name = time.perf_counter(), stage_name(stage)
        key = self._key(stage, args, kwargs)
        entry = Entry(self.cache / key)
        receipt = entry.receipt()
        fresh: dict[str, Any] | None = None

        def work() -> str:
            nonlocal fresh
            fresh = entry.fill(
                lambda out: self._do(name, out, lambda job: stage(job, *args, **kwargs))
            )
            return key

        retried(
            work,
            name,
            description=inspect.getdoc(stage),
            cache_key_fn=lambda *_: f"{key}/{_RECORD}",
            refresh_cache=receipt is None or not _is_json(entry.home / _RECORD),
            persist_result=True,
            result_storage=self.cache,
            result_serializer="json",
        )()
        report = Report.read(entry.out)
        notes = fresh or receipt or entry.receipt() or {}
        return StageRun(name, time.perf_counter() - started, not fresh, key, report, notes)

    def note(self, run: StageRun) -> None:
        self.finished.append(run)
        line = f"finished {run.name} " + ("(cached)" if run.cached else f"in {run.seconds:.1f} s")
        if "gpu" in run.notes and not run.cached:
            line += f" on {run.notes['gpu']}, peak memory {run.notes['gpu_peak_mb']:.0f} MB"
        tell(line)

    def _key(self, stage: Callable[..., Report], args: tuple[Any, ...], kwargs: Any) -> str:
        bound = inspect.signature(stage).bind(None, *args, **kwargs)
        bound.apply_defaults()
        _job, *given = bound.arguments.items()
        machine = (self.threads, self.device) if "seed" in bound.arguments else None
        code = (stage.__module__, stage.__qualname__, source_hash(stage.__module__))
        return f"{stage_name(stage)}-{hash_of([given, machine, code])}"

    def _do(self, name: str, out: Path, stage: Callable[[Job], Report]) -> dict[str, Any]:
        started = time.perf_counter()
        with following(name) as pace:
            stage(Job(out, self.threads, self.device, pace, self.spread, pace.expect)).write(out)
        notes = {"seconds": time.perf_counter() - started}
        return notes | _gpu_use() if self.device == "cuda" else notes


def _gpu_use() -> dict[str, Any]:
    """The card and its peak memory since the last call; nothing if it was left idle."""
    import torch

    if not torch.cuda.is_initialized():
        return {}
    peak = torch.cuda.max_memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    return {"gpu": torch.cuda.get_device_name(), "gpu_peak_mb": peak / 2**20}


def _is_json(file: Path) -> bool:
    """Prefect does not write its record atomically, and fails on one that a kill cut short."""
    try:
        json.loads(file.read_bytes())
    except (FileNotFoundError, ValueError):
        return False
    return True
