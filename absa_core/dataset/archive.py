"""The newest copy of every review that any export held.

A review keeps the `row` it got on arrival, and lives in the block of rows that this falls in. A
run thus rewrites only the blocks that its exports touch, and holds one block at a time.
"""

import json
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from absa_core.dataset.rollups import ADDED_NAMES
from absa_core.readers.reviews.identity import hash_texts, is_substantial
from absa_core.storage.atomic import atomic_file
from absa_core.storage.schemas import REVIEWS

BLOCK_REVIEWS = 20_000

TEXT_HASH, _DUPLICATE_KEY, _EXPORTED = "absa.text", "absa.duplicate_key", "absa.exported"
_PRIVATE = pa.schema(
    [(TEXT_HASH, pa.binary()), (_DUPLICATE_KEY, pa.uint64()), (_EXPORTED, pa.int64())]
)
_STORED = pa.schema([*REVIEWS, *_PRIVATE])


@dataclass(slots=True)
class Intake:
    """What became of an export's rows. Each row is counted once."""

    new: int = 0
    edited: int = 0
    unchanged: int = 0
    outdated: int = 0
    repeated: int = 0
    forgotten: int = 0
    damaged: int = 0


@dataclass(frozen=True, slots=True)
class Archive:
    folder: Path

    def blocks(self) -> list[Path]:
        return sorted(self.folder.glob("block-*.parquet"))

    def add(self, export: Path, exported_ns: int, forgotten: Collection[str]) -> Intake:
        """Take in an ingested export. It replaces what older exports said of the same ids."""
        intake = Intake()
        rows = self._rows_for(export, exported_ns, forgotten, intake)
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder, prefix=".partial-") as scratch:
            _sort_into_blocks(export, rows, exported_ns, Path(scratch))
            # In order, so that after a kill the remaining reviews get the same rows.
            for pieces in sorted(Path(scratch).iterdir()):
                incoming = pa.concat_tables(map(read, pieces.iterdir()))
                self._merge(self.folder / f"{pieces.name}.parquet", incoming, intake)
        return intake

    def texts(self, ids: Collection[str]) -> list[str]:
        wanted = pc.field("review_id").isin(pa.array(ids, pa.string()))
        found = (read(block, ["review_id", "text"]).filter(wanted) for block in self.blocks())
        return [text for table in found for text in table["text"].drop_null().to_pylist()]

    def remove(self, ids: Collection[str]) -> int:
        removed, unwanted = 0, pa.array(ids, pa.string())
        for block in self.blocks():
            found = pc.is_in(read(block, ["review_id"])["review_id"], unwanted)
            if count := pc.sum(found, min_count=0).as_py():
                write(read(block).filter(pc.invert(found)), block)
                removed += count
        return removed

    def schema(self) -> pa.Schema:
        """The reviews table's, with every column that any export had."""
        merged = pa.unify_schemas([_STORED, *map(pq.read_schema, self.blocks())])
        return pa.schema(field for field in merged if field.name not in _PRIVATE.names)

    def originals(self) -> Iterator[tuple[Path, pa.ChunkedArray]]:
        """Yield each block with its `duplicate_of`, which an edit in another block can change."""
        index = self._index(["review_id", _DUPLICATE_KEY])
        keys, ids = index[_DUPLICATE_KEY], index["review_id"]
        first = ids.take(pc.index_in(keys, keys, skip_nulls=True))
        originals = pc.if_else(pc.equal(first, ids), None, first)
        start = 0
        for block in self.blocks():
            count = pq.read_metadata(block).num_rows
            yield block, originals.slice(start, count)
            start += count

    def export(self, out: Path, whole: bool = False) -> None:
        """Write the reviews as one ingested table, for training.

        Unless `whole`, without their sources and other columns, so that a new export of the same
        reviews leaves it as it was.
        """
        schema = self.schema() if whole else REVIEWS
        with atomic_file(out) as partial, pq.ParquetWriter(partial, schema) as writer:
            for block, originals in self.originals():
                stored = read(block).drop_columns([] if whole else "source")
                writer.write(as_reviews(stored, originals, schema))

    def _index(self, columns: list[str]) -> pa.Table:
        empty = _STORED.empty_table().select(columns)
        return pa.concat_tables([empty, *(read(block, columns) for block in self.blocks())])

    def _rows_for(
        self, export: Path, exported_ns: int, forgotten: Collection[str], intake: Intake
    ) -> npt.NDArray[np.int64]:
        """Return the archive's row for each of the export's, or -1 where it is not taken."""
        stored = self._index(["review_id", "row", _EXPORTED])
        incoming = read(export, ["review_id", "damaged"])
        ids = pc.if_else(incoming["damaged"], None, incoming["review_id"])
        place = pc.index_in(ids, stored["review_id"])
        rows: npt.NDArray[np.int64] = stored["row"].take(place).fill_null(-1).to_numpy().copy()
        taken = np.ones(len(ids), bool)

        def refuse(where: npt.ArrayLike) -> int:
            refused = taken & np.asarray(where, bool)
            taken[refused] = False
            return int(refused.sum())

        intake.damaged = refuse(incoming["damaged"])
        intake.forgotten = refuse(pc.is_in(ids, pa.array(forgotten, pa.string())))
        intake.repeated = refuse(ids.to_pandas().duplicated(keep="last"))
        intake.outdated = refuse(
            pc.greater(stored[_EXPORTED].take(place), exported_ns).fill_null(False)
        )
        new = taken & (rows < 0)
        intake.new = int(new.sum())
        rows[new] = np.arange(intake.new) + (stored["row"][-1].as_py() + 1 if len(stored) else 0)
        rows[~taken] = -1
        return rows

    def _merge(self, block: Path, incoming: pa.Table, intake: Intake) -> None:
        stored = read(block) if block.exists() else _STORED.empty_table()
        before = stored[TEXT_HASH].take(pc.index_in(incoming["row"], stored["row"]))
        same = pc.equal(before, incoming[TEXT_HASH]).drop_null().to_pylist()
        intake.unchanged += sum(same)
        intake.edited += len(same) - sum(same)
        kept = stored.filter(pc.invert(pc.is_in(stored["row"], incoming["row"])))
        write(pa.concat_tables([kept, incoming], promote_options="default").sort_by("row"), block)


def as_reviews(stored: pa.Table, originals: pa.ChunkedArray, schema: pa.Schema) -> pa.Table:
    """Return a block as a reviews table with exactly the given columns."""
    columns = dict(zip(stored.column_names, stored.columns, strict=True))
    columns["duplicate_of"] = originals
    return pa.table(
        [columns.get(field.name, pa.nulls(len(stored), field.type)) for field in schema], schema
    )


def read(path: Path, columns: list[str] | None = None) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return file.read(columns)


def write(table: pa.Table, path: Path) -> None:
    with atomic_file(path) as partial:
        pq.write_table(table, partial, compression="zstd")


def _sort_into_blocks(
    export: Path, rows: npt.NDArray[np.int64], exported_ns: int, scratch: Path
) -> None:
    start = 0
    with pq.ParquetFile(export) as file:
        for group in range(file.num_row_groups):
            table = file.read_row_group(group)
            placed = rows[start : start + len(table)]
            start += len(table)
            table = _stored(table.set_column(0, "row", pa.array(placed)), exported_ns)
            for block in np.unique(placed[placed >= 0] // BLOCK_REVIEWS):
                piece = table.filter(placed // BLOCK_REVIEWS == block)
                write(piece, scratch / f"block-{block:06d}" / f"{group}.parquet")


def _stored(reviews: pa.Table, exported_ns: int) -> pa.Table:
    texts = reviews["text"].combine_chunks()
    table = reviews.select(REVIEWS.names).replace_schema_metadata()
    private = [
        # Of the exact text, since offsets index it.
        [blake2b((text or "").encode(), digest_size=16).digest() for text in texts.to_pylist()],
        pa.array(hash_texts(texts), mask=~is_substantial(texts)),
        [exported_ns] * len(texts),
    ]
    for field, values in zip(_PRIVATE, private, strict=True):
        table = table.append_column(field, pa.array(values, field.type))
    for name in reviews.column_names[len(REVIEWS) :]:
        new = name
        while new.casefold() in ADDED_NAMES or new in table.column_names:
            new = f"input_{new}"
        table = table.append_column(new, _as_text(reviews[name]))
    return table


def _as_text(column: pa.ChunkedArray) -> pa.Array:
    """One export's numbers are another's text, and a dataset's column has one type."""
    try:
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        cells = column.to_pylist()
        return pa.array(
            [it if it is None else json.dumps(it, default=str) for it in cells], "string"
        )
