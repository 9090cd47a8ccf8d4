"""The speed benchmarks by name, and their figures over several rounds."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from absa_core.benchmarks.data import Data
from absa_core.benchmarks.speed import analyze, epochs, languages, train_time
from absa_core.benchmarks.speed.timing import Comparison, Setup, Timing

BENCHMARKS: dict[str, Callable[[Setup], list[Comparison]]] = {
    "embed": train_time.embed,
    "paper": train_time.paper,
    "best": train_time.best,
    "scale": train_time.scale,
    "epoch": epochs.epoch,
    "convergence": epochs.convergence,
    "analyze": analyze.analyze,
    "analyze-fast": partial(analyze.analyze, recipe="fast"),
    "french": languages.french,
}


def measure_speed(
    name: str, data: Data, *, rounds: int, threads: int, model: Path | None = None
) -> list[dict[str, Any]]:
    """Return a row for each comparison. Ratios are taken within a round, then their median."""
    measured = []
    for seed in range(rounds):
        with tempfile.TemporaryDirectory(prefix="absa-speed-") as scratch:
            measured.append(BENCHMARKS[name](Setup(data, Path(scratch), threads, seed, model)))
    return [_row(comparisons) for comparisons in zip(*measured, strict=True)]


def _row(rounds: Sequence[Comparison]) -> dict[str, Any]:
    ratios = [peer.seconds / ours.seconds for ours, peer in rounds]
    ours, peers = zip(*rounds, strict=True)
    return {
        **_summary(ours),
        "peer": _summary(peers),
        "times_as_fast": median(ratios),
        "times_as_fast_by_round": ratios,
    }


def _summary(timings: Sequence[Timing]) -> dict[str, Any]:
    return {
        "name": timings[0].name,
        "seconds": median(timing.seconds for timing in timings),
        "peak_mb": max(timing.peak_mb for timing in timings),
        "details_by_round": [timing.details for timing in timings],
    }
