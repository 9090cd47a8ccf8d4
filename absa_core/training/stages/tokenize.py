"""Stage: the reviews fit to learn from, as sentences of tokens."""

import tempfile
from pathlib import Path

from absa_core.common.stage import Job, Report
from absa_core.errors import InputError

MIN_SENTENCES = 100
_SHARD_ROWS = 50_000


def tokenize(job: Job, reviews: Path) -> Report:
    """Leaves out repeats, and reviews that are empty, too long or not in English."""
    import numpy as np
    import pyarrow.parquet as pq

    from absa_core.storage.columns import read_columns, write_columns
    from absa_core.text.corpus import Corpus

    rows = pq.read_metadata(reviews).num_rows
    with tempfile.TemporaryDirectory(dir=job.out) as scratch:
        shards = [
            (reviews, first, Path(scratch) / str(first))
            for first in range(0, max(rows, 1), _SHARD_ROWS)
        ]
        for done, _ in enumerate(job.spread(tokenize_shard, shards), 1):
            job.progress(done / len(shards))
        corpus = Corpus.join([Corpus.read(folder) for _, _, folder in shards])
    used = len(np.unique(corpus.reviews))
    if len(corpus) < MIN_SENTENCES:
        raise InputError(
            f"Too little text to train on: {len(corpus)} sentences in {used} usable reviews (of "
            f"{rows} rows; repeats and other languages do not count). Training needs at least "
            f"{MIN_SENTENCES} sentences, and does well from about 1,000 reviews. Add reviews."
        )
    corpus.write(job.out)
    write_columns(job.out / "ratings.parquet", **read_columns(reviews, "rating"))
    return Report({"reviews": used, "sentences": len(corpus), "tokens": len(corpus.starts)})


def tokenize_shard(reviews: Path, first: int, out: Path) -> None:
    from dataclasses import replace

    import numpy as np
    import pyarrow.parquet as pq

    from absa_core.limits import MAX_REVIEW_CHARS
    from absa_core.storage.atomic import atomic_folder
    from absa_core.text.language import not_english
    from absa_core.text.sentences import split

    with pq.ParquetFile(reviews) as file:
        sizes = [file.metadata.row_group(n).num_rows for n in range(file.num_row_groups)]
        bounds = np.cumsum([0, *sizes])
        groups = np.flatnonzero((bounds[1:] > first) & (bounds[:-1] < first + _SHARD_ROWS))
        table = file.read_row_groups(groups.tolist(), ["text", "duplicate_of"])
    table = table.slice(first - (bounds[groups[0]] if len(groups) else 0), _SHARD_ROWS)
    texts = [
        text if text and not repeats and len(text) <= MAX_REVIEW_CHARS else ""
        for text, repeats in zip(*table.to_pydict().values(), strict=True)
    ]
    corpus = split(texts)
    corpus = corpus.take(np.flatnonzero(~not_english(texts, corpus)[corpus.reviews]))
    with atomic_folder(out) as folder:
        replace(corpus, reviews=corpus.reviews + first).write(folder)
