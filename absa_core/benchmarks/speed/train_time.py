"""How long training takes on the restaurant corpus."""

import hashlib
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Concatenate, ParamSpec

from absa_core.benchmarks.plan import RESTAURANT, BenchmarkSet
from absa_core.benchmarks.speed.skip_gram import time_gensim
from absa_core.benchmarks.speed.timing import Comparison, Setup, Timing, isolated
from absa_core.common.stage import Job, Report, stage_name

P = ParamSpec("P")

TARGET_STAGES = ("targets", "co-attention")


def embed(setup: Setup) -> list[Comparison]:
    """The `embed` stage beside gensim."""
    peer = time_gensim(setup, setup.data.reviews(RESTAURANT))
    stages, peak = isolated(_stage_times, setup, "paper", last="embed")
    return [(Timing("embed", stages["embed"], peak), peer)]


def paper(setup: Setup) -> list[Comparison]:
    """The recipe `paper` beside gensim: JASen's stages, and all of them."""
    peer = time_gensim(setup, setup.data.reviews(RESTAURANT))
    stages, peak = isolated(_stage_times, setup, "paper")
    return [
        (Timing("embed", stages["embed"], peak), peer),
        (_total("paper, without targets", stages, peak, TARGET_STAGES), peer),
        (_total("paper", stages, peak), peer),
    ]


def best(setup: Setup) -> list[Comparison]:
    """The recipe `best` beside gensim: a first run, and the next after a seed is taken out."""
    peer = time_gensim(setup, setup.data.reviews(RESTAURANT))
    first = _total("best", *isolated(_stage_times, setup, "best"))
    edited = _total("best, after a seed edit", *isolated(_stage_times, setup, "best", edited=True))
    return [(first, peer), (edited, peer)]


def scale(setup: Setup) -> list[Comparison]:
    """The recipe `paper` on the corpus ten times over, beside the same on the corpus."""
    once, tenfold = (
        _total(
            f"paper, corpus x {n}", *isolated(_stage_times, setup, "paper", copies=n), ["ingest"]
        )
        for n in (1, 10)
    )
    return [(tenfold, once)]


def trained_model(setup: Setup, recipe: str) -> Path:
    return timed_training(setup, recipe, RESTAURANT)[1]


def timed_training(setup: Setup, recipe: str, dataset: BenchmarkSet) -> tuple[Timing, Path]:
    """From nothing, in a folder of its own. Also returns the model's folder."""
    setup = replace(setup, scratch=setup.scratch / dataset.name)
    setup.scratch.mkdir()
    timing = _total(f"{recipe}, {dataset.name}", *isolated(_stage_times, setup, recipe, dataset))
    return timing, next(setup.scratch.glob("package-*")) / "model"


def _total(name: str, stages: dict[str, float], peak: float, but: Collection[str] = ()) -> Timing:
    counted = {stage: seconds for stage, seconds in stages.items() if stage not in but}
    return Timing(name, sum(counted.values()), peak, counted)


class _FinishedError(Exception):
    """The last stage of interest has run."""


@dataclass(slots=True)
class _Stopwatch:
    """A `Runner` that times each stage, and skips one that has run with the same arguments."""

    setup: Setup
    last: str | None
    seconds: dict[str, float] = field(default_factory=dict)

    def __call__(
        self, stage: Callable[Concatenate[Job, P], Report], /, *args: P.args, **kwargs: P.kwargs
    ) -> Path:
        name = stage_name(stage)
        arguments = hashlib.sha256(repr((args, kwargs)).encode()).hexdigest()[:16]
        out = self.setup.scratch / f"{name}-{arguments}"
        if not out.exists():
            out.mkdir()
            started = time.perf_counter()
            stage(Job(out, self.setup.threads, "cpu"), *args, **kwargs).write(out)
            self.seconds[name] = self.seconds.get(name, 0) + time.perf_counter() - started
        if name == self.last:
            raise _FinishedError
        return out


def _stage_times(
    setup: Setup,
    recipe: str,
    dataset: BenchmarkSet = RESTAURANT,
    *,
    last: str | None = None,
    edited: bool = False,
    copies: int = 1,
) -> dict[str, float]:
    from absa_core.config import Settings
    from absa_core.readers.aspects import read_seeds
    from absa_core.readers.options import ReadOptions
    from absa_core.readers.reviews.stage import REVIEWS_FILE, ingest
    from absa_core.training.graph import run_stages

    seeds = read_seeds(setup.data.aspects(dataset))
    if edited:
        name, words = max(seeds.aspects.items(), key=lambda aspect: len(aspect[1]))
        seeds = replace(seeds, aspects={**seeds.aspects, name: words[:-1]})
    run = _Stopwatch(setup, last)
    reviews = run(ingest, [setup.data.reviews(dataset)], ReadOptions(), []) / REVIEWS_FILE
    if copies > 1:
        reviews = _repeated(reviews, copies)
    with suppress(_FinishedError):
        run_stages(run, reviews, seeds, Settings.of(recipe), seed=setup.seed)
    return run.seconds


def _repeated(reviews: Path, copies: int) -> Path:
    """Repeat the table after ingest, which would mark the copies so that training left them out."""
    import pyarrow.parquet as pq

    table, path = pq.read_table(reviews), reviews.with_stem("repeated")
    with pq.ParquetWriter(path, table.schema) as writer:
        for _ in range(copies):
            writer.write(table)
    return path
