"""What one model found in the archive's texts: a file for each block, keyed by the text's hash."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from absa_core.common.progress import Progress
from absa_core.common.stage import Spread
from absa_core.dataset.archive import Archive
from absa_core.dataset.copies import TEXT_HASH, as_reviews
from absa_core.dataset.files import is_whole, read, write
from absa_core.inference.counts import OpinionCounts
from absa_core.inference.stage import SAMPLE_REVIEWS, in_batches, loaded
from absa_core.inference.table import opinions_table
from absa_core.storage.schemas import FINDINGS, REVIEWS

_SCHEMA = pa.schema([(TEXT_HASH, pa.binary()), *FINDINGS])


@dataclass(frozen=True, slots=True)
class Findings:
    """The folder is named after the model's version."""

    folder: Path

    def update(
        self, archive: Archive, model: Path, spread: Spread, progress: Progress, threads: int
    ) -> tuple[OpinionCounts, list[str]]:
        """Score the texts that have no findings. Return their tally, and a sample of them."""
        self.check()
        unscored = {block: self._unscored(block) for block in archive.blocks()}
        waiting = {block: mask for block, mask in unscored.items() if mask.any()}
        shards = [(block, self.file(block), model, threads) for block in waiting]
        for done, _ in enumerate(spread(score_block, shards), 1):
            progress(done / len(shards))
        tally, sample = OpinionCounts(), []
        step = 1 + sum(int(mask.sum()) for mask in waiting.values()) // SAMPLE_REVIEWS
        for block, originals in archive.originals():
            if block in waiting:
                new = waiting[block]
                reviews, opinions = self.join(block, originals, REVIEWS, only=new)
                tally.add(opinions)
                sample += reviews["text"][::step].drop_null().to_pylist()
        return tally, sample

    def join(
        self,
        block: Path,
        originals: pa.ChunkedArray,
        schema: pa.Schema,
        only: np.ndarray | None = None,
    ) -> tuple[pa.Table, pa.Table]:
        """Return the block's reviews that have been scored, and their opinions."""
        stored, found = read(block), _read(self.file(block))
        scored = pc.is_in(stored[TEXT_HASH], found[TEXT_HASH]).to_numpy()
        chosen = scored if only is None else scored & only
        reviews = as_reviews(stored, originals, schema).filter(chosen)
        left = _numbered(stored.select([TEXT_HASH]).filter(chosen), "index")
        pairs = left.join(_numbered(found.select([TEXT_HASH]), "at"), TEXT_HASH, join_type="inner")
        pairs = pairs.sort_by([("index", "ascending"), ("at", "ascending")])
        found = found.take(pairs["at"]).append_column("index", pairs["index"])
        return reviews, opinions_table(reviews, found, self.folder.name)

    def check(self) -> None:
        """Delete the files that are damaged, so that their texts are scored again."""
        for file in self.folder.glob("block-*.parquet"):
            if not is_whole(file):
                file.unlink()
                warnings.warn(f"{file} was damaged. Its reviews are scored again.", stacklevel=1)

    def trim(self, archive: Archive) -> None:
        """Drop the findings, and so the sentences, of texts that the archive no longer holds."""
        for block in archive.blocks():
            file = self.file(block)
            held = pc.is_in(
                _read(file, [TEXT_HASH])[TEXT_HASH], read(block, [TEXT_HASH])[TEXT_HASH]
            )
            if not pc.all(held, min_count=0).as_py():
                write(read(file).filter(held), file)

    def file(self, block: Path) -> Path:
        return self.folder / block.name

    def _unscored(self, block: Path) -> np.ndarray:
        known = _read(self.file(block), [TEXT_HASH])[TEXT_HASH]
        return np.asarray(pc.invert(pc.is_in(read(block, [TEXT_HASH])[TEXT_HASH], known)))


def score_block(block: Path, out: Path, model: Path, threads: int) -> None:
    stored, known = read(block), _read(out)
    hashes = stored[TEXT_HASH]
    first = pc.unique(
        pc.index_in(hashes, hashes).filter(pc.invert(pc.is_in(hashes, known[TEXT_HASH])))
    )
    write(
        pa.concat_tables(
            [known, *_score(stored.take(first), model, threads)], promote_options="default"
        ),
        out,
    )


def _score(stored: pa.Table, model: Path, threads: int) -> Iterator[pa.Table]:
    for batch in in_batches(stored):
        opinions = loaded(model).analyze(batch.select(REVIEWS.names), threads=threads)
        hashes = batch[TEXT_HASH].take(pc.index_in(opinions["row"], batch["row"]))
        yield pa.table([hashes, *opinions.select(FINDINGS.names).columns], _SCHEMA)


def _read(file: Path, columns: list[str] | None = None) -> pa.Table:
    return read(file, columns) if file.exists() else _SCHEMA.empty_table()


def _numbered(table: pa.Table, name: str) -> pa.Table:
    return table.append_column(name, pa.array(np.arange(len(table))))
