"""The scoring stage: reviews and a model in, opinions out, in shards of bounded size."""

import shutil
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from absa_core.common.progress import Progress, no_progress
from absa_core.common.stage import Job, Report, in_turn
from absa_core.storage.atomic import atomic_file
from absa_core.storage.model_folder import read_manifest

if TYPE_CHECKING:
    import pyarrow as pa

    from absa_core.inference.model import Model

SHARD_REVIEWS = 20_000
BATCH_REVIEWS = 4096
BATCH_BYTES = 4 * 2**20
SAMPLE_REVIEWS = 2000


def analyze(job: Job, reviews: Path, model: Path, min_score: float) -> Report:
    """Find the opinions in every review."""
    import pyarrow.parquet as pq

    total = pq.read_metadata(reviews).num_rows
    job.expect(total, "reviews")

    def reached(row: float) -> None:
        job.progress(row / max(total, 1))

    # A shard on another machine cannot say how far it is.
    within = reached if job.spread is in_turn else no_progress
    shards = [
        (reviews, start, model, min_score, job.out / f"part-{start:012d}.parquet", within)
        for start in range(0, max(total, 1), SHARD_REVIEWS)
    ]
    for done, _ in enumerate(job.spread(score_shard, shards), 1):
        reached(min(done * SHARD_REVIEWS, total))
    for left_by_a_lost_worker in job.out.glob(".*/"):
        shutil.rmtree(left_by_a_lost_worker)
    rate = loaded(model).unknown_word_rate(sample_texts(reviews))
    return Report(metrics={"unknown_word_rate": rate})


def read_opinions(folder: Path) -> Iterator["pa.Table"]:
    """Yield the stage's opinions in order, in batches of whole reviews."""
    import pyarrow.parquet as pq

    for part in sorted(folder.glob("part-*.parquet")):
        with pq.ParquetFile(part) as file:
            for group in range(file.num_row_groups):
                yield file.read_row_group(group)


def score_shard(
    reviews: Path, start: int, model: Path, min_score: float, out: Path, reached: Progress
) -> None:
    """`reached` is told the number of the file's rows that are done."""
    from itertools import chain

    import pyarrow.parquet as pq

    def scored() -> Iterator["pa.Table"]:
        scorer, row = loaded(model), start
        for group in _rows(reviews, start, start + SHARD_REVIEWS):
            for batch in in_batches(group):
                yield scorer.analyze(batch, min_score=min_score)
                reached(row := row + len(batch))

    tables = scored()
    first = next(tables)
    with atomic_file(out) as partial, pq.ParquetWriter(partial, first.schema) as writer:
        for table in chain([first], tables):
            writer.write(table, row_group_size=max(len(table), 1))


def in_batches(reviews: "pa.Table") -> Iterator["pa.Table"]:
    """Cut a table into batches that are small in rows and in text; an empty one is one batch."""
    size = max(1, min(BATCH_REVIEWS, len(reviews) * BATCH_BYTES // (reviews["text"].nbytes + 1)))
    for start in range(0, max(len(reviews), 1), size):
        yield reviews.slice(start, size)


def sample_texts(reviews: Path) -> list[str]:
    """Texts from evenly spaced places in the file, without repeats."""
    import pyarrow.parquet as pq

    texts = []
    with pq.ParquetFile(reviews) as file:
        step = -(-file.metadata.num_rows // SAMPLE_REVIEWS)
        for group in range(file.num_row_groups):
            table = file.read_row_group(group, columns=["text", "duplicate_of"])
            rows = table[:: max(step, 1)].to_pylist()
            texts += [row["text"] for row in rows if row["text"] and row["duplicate_of"] is None]
    return texts


def loaded(folder: Path) -> "Model":
    """Load a model once for all the shards that a process is given."""
    return _loaded(folder, read_manifest(folder)["model_version"])


@lru_cache(maxsize=1)
def _loaded(folder: Path, version: str) -> "Model":
    from absa_core.inference.model import load

    return load(folder)


def _rows(path: Path, start: int, stop: int) -> Iterator["pa.Table"]:
    import pyarrow.parquet as pq

    with pq.ParquetFile(path) as file:
        if not file.metadata.num_rows:
            yield file.schema_arrow.empty_table()
        first = 0
        for group in range(file.num_row_groups):
            last = first + file.metadata.row_group(group).num_rows
            if max(first, start) < min(last, stop):
                yield file.read_row_group(group)[max(start - first, 0) : stop - first]
            first = last
