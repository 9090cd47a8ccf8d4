"""Hold a file's batches, so that it is parsed once though its columns are read several times."""

from collections.abc import Iterator
from typing import IO, NamedTuple

import pyarrow as pa

from absa_core.readers.cells import DAMAGE_COLUMNS
from absa_core.storage.cell_text import as_text


class _Place(NamedTuple):
    offset: int
    size: int


class Spool:
    """The batches of one input: in `store`, a column at a time, or in memory if that is None."""

    def __init__(self, store: IO[bytes] | None = None) -> None:
        self._store = store
        self._batches: list[dict[str, pa.Array | _Place]] = []
        self.sizes: list[int] = []
        self.types: dict[str, pa.DataType] = {}

    @property
    def names(self) -> list[str]:
        return [name for name in self.types if name not in DAMAGE_COLUMNS]

    def append(self, batch: pa.Table) -> None:
        self.types |= dict(zip(batch.column_names, batch.schema.types, strict=True))
        self.sizes.append(len(batch))
        kept: dict[str, pa.Array | _Place] = {}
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
        if not isinstance(kept, _Place):
            return kept
        assert self._store is not None
        self._store.seek(kept.offset)
        data = pa.py_buffer(self._store.read(kept.size))
        return pa.ipc.read_record_batch(data, pa.schema([("", kind)])).column(0)

    def texts(self, name: str | None) -> Iterator[pa.Array]:
        return (as_text(self.get(name, batch)) for batch in range(len(self.sizes)))

    def _put(self, column: pa.Array) -> pa.Array | _Place:
        if self._store is None:
            return column
        data = pa.record_batch([column], [""]).serialize()
        place = _Place(self._store.seek(0, 2), data.size)
        self._store.write(data)
        return place
