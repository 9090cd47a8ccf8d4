"""Hold a file's batches, so that it is parsed once though its columns are read several times.

Each column is one Arrow message. A mapped Arrow file would count against the process's memory, and
needs one schema, while a JSON file's batches may each bring new columns.
"""

from collections.abc import Iterator
from typing import IO

import pyarrow as pa

from absa_core.readers.cells import DAMAGE_COLUMNS
from absa_core.storage.cell_text import as_text


class Spool:
    """The batches of one input: in `store`, a column at a time, or in memory if that is None."""

    def __init__(self, store: IO[bytes] | None = None) -> None:
        self._store = store
        # Each column that has a value, or its offset in the store.
        self._batches: list[dict[str, pa.Array | int]] = []
        self.sizes: list[int] = []
        self.types: dict[str, pa.DataType] = {}

    @property
    def names(self) -> list[str]:
        return [name for name in self.types if name not in DAMAGE_COLUMNS]

    def append(self, batch: pa.Table) -> None:
        self.types |= dict(zip(batch.column_names, batch.schema.types, strict=True))
        self.sizes.append(len(batch))
        kept: dict[str, pa.Array | int] = {}
        for name, column in zip(batch.column_names, batch.columns, strict=True):
            if column.null_count < len(column):
                whole = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
                kept[name] = self._put(whole)
        self._batches.append(kept)

    def is_empty(self, name: str) -> bool:
        return not any(name in batch for batch in self._batches)

    def get(self, name: str | None, batch: int) -> pa.Array:
        """One column of one batch; nulls for a column that is not there."""
        kind = self.types.get(name or "", pa.string())
        kept = self._batches[batch].get(name or "")
        if kept is None:
            return pa.nulls(self.sizes[batch], kind)
        if self._store is None:
            return kept
        self._store.seek(kept)
        message = pa.ipc.read_message(pa.PythonFile(self._store, "r"))
        return pa.ipc.read_record_batch(message, pa.schema([("", kind)])).column(0)

    def texts(self, name: str | None) -> Iterator[pa.Array]:
        return (as_text(self.get(name, batch)) for batch in range(len(self.sizes)))

    def _put(self, column: pa.Array) -> pa.Array | int:
        if self._store is None:
            return column
        offset = self._store.seek(0, 2)
        self._store.write(pa.record_batch([column], [""]).serialize())
        return offset
