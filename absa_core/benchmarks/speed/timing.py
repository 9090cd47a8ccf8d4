"""Timing work in a process of its own, so that it has its own peak memory and no warm caches."""

import multiprocessing
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import ParamSpec, TypeVar

from absa_core.benchmarks.data import Data

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Setup:
    """One round of a benchmark. `scratch` is an empty folder; `model`, a model folder to use."""

    data: Data
    scratch: Path
    threads: int
    seed: int
    model: Path | None = None


@dataclass(frozen=True, slots=True)
class Timing:
    """`peak_mb` is the resident memory of the whole process, libraries included."""

    name: str
    seconds: float
    peak_mb: float
    details: dict[str, float] = field(default_factory=dict)


Comparison = tuple[Timing, Timing]
"""Ours, then its peer."""


def isolated(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> tuple[T, float]:
    """Return what `work` returns in a new process, and that process's peak memory in MB."""
    # A spawned process would start with its parent's peak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_with_peak, partial(work, *args, **kwargs)).result()


def seconds_of(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _with_peak(work: Callable[[], T]) -> tuple[T, float]:
    import resource

    result = work()
    bytes_each = 1 if sys.platform == "darwin" else 1024
    return result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_each / 2**20
