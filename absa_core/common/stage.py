"""What a stage is, and what runs one.

A stage is a function `stage(job, ...) -> Report` that fills the folder `job.out`. Its other
arguments are paths (files, or the folders of earlier stages), frozen dataclasses and plain
values, so that a runner can fingerprint them. A stage that draws random numbers has an argument
named `seed`; only those stages depend on the device and the number of threads.

Stage modules import heavy packages inside the function: a run made of cache hits never pays
for them.
"""

import json
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Protocol, Self

from absa_core.common.progress import Progress, no_progress

P = ParamSpec("P")

REPORT_FILE = "report.json"


Spread = Callable[[Callable[..., None], Sequence[tuple[Any, ...]]], Iterator[None]]
"""Calls a module-level function on each shard's arguments, and yields as each is done.

A shard may run twice, and on another machine that shares the workspace. It writes one file.
"""


def in_turn(work: Callable[..., None], shards: Sequence[tuple[Any, ...]]) -> Iterator[None]:
    for shard in shards:
        work(*shard)
        yield


@dataclass(frozen=True, slots=True)
class Job:
    """Where and on what a stage runs. `device` is `cpu` or `cuda`.

    `expect(1200, "reviews")` says what the whole of `progress` stands for, to show a rate in.
    """

    out: Path
    threads: int
    device: str
    progress: Progress = no_progress
    spread: Spread = in_turn
    expect: Callable[[int, str], None] = lambda total, unit: None


@dataclass(frozen=True, slots=True)
class Report:
    """What a stage measured and doubted. It holds no times, so equal runs give equal reports."""

    metrics: dict[str, float] = field(default_factory=dict)
    curves: dict[str, list[float]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def write(self, folder: Path) -> None:
        (folder / REPORT_FILE).write_text(json.dumps(asdict(self)), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / REPORT_FILE).read_text(encoding="utf-8")))

    def warn(self) -> None:
        """Raise the doubts; a runner does so after every stage, cached or not."""
        for message in self.warnings:
            warnings.warn(message, stacklevel=2)


class Runner(Protocol):
    """Runs a stage, writes its report into its folder, and returns the folder."""

    def __call__(
        self, stage: Callable[Concatenate[Job, P], Report], /, *args: P.args, **kwargs: P.kwargs
    ) -> Path: ...


def stage_name(stage: Callable[..., Report]) -> str:
    return stage.__name__.replace("_", "-")
