"""The newest copy of every review, as the `history` keeps it up to date.

A review keeps the `row` it got on arrival, and lives in the block of rows that this falls in. A
run thus rewrites only the blocks that its exports touch, and holds one block at a time.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from absa_core.dataset.copies import COPIES, DUPLICATE_KEY, PRIVATE, as_reviews
from absa_core.dataset.files import read
from absa_core.storage.atomic import atomic_file
from absa_core.storage.schemas import REVIEWS


@dataclass(frozen=True, slots=True)
class Archive:
    folder: Path

    def blocks(self) -> list[Path]:
        return sorted(self.folder.glob("block-*.parquet"))

    def count(self) -> int:
        return sum(pq.read_metadata(block).num_rows for block in self.blocks())

    def schema(self) -> pa.Schema:
        """The reviews table's, with every column that any export had."""
        merged = pa.unify_schemas([COPIES, *map(pq.read_schema, self.blocks())])
        return pa.schema(field for field in merged if field.name not in PRIVATE.names)

    def index(self, columns: list[str]) -> pa.Table:
        empty = COPIES.empty_table().select(columns)
        return pa.concat_tables([empty, *(read(block, columns) for block in self.blocks())])

    def originals(self) -> Iterator[tuple[Path, pa.ChunkedArray]]:
        """Yield each block with its `duplicate_of`, which an edit in another block can change."""
        index = self.index(["review_id", DUPLICATE_KEY])
        keys, ids = index[DUPLICATE_KEY], index["review_id"]
        first = ids.take(pc.index_in(keys, keys, skip_nulls=True))
        originals = pc.if_else(pc.equal(first, ids), None, first)
        start = 0
        for block in self.blocks():
            count = pq.read_metadata(block).num_rows
            yield block, originals.slice(start, count)
            start += count

    def export(self, out: Path, whole: bool = False) -> None:
        """Write the reviews as one ingested table.

        Unless `whole`, it has only what training needs. Without their sources, a new export of
        the same reviews leaves it as it was.
        """
        schema = self.schema() if whole else REVIEWS
        with (
            atomic_file(out, durable=False) as partial,
            pq.ParquetWriter(partial, schema) as writer,
        ):
            for block, originals in self.originals():
                stored = read(block).drop_columns([] if whole else "source")
                writer.write(as_reviews(stored, originals, schema))
