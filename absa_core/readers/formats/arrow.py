"""Parquet files and tables in memory, whose columns keep their types."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.cells import BATCH_BYTES, BATCH_ROWS
from absa_core.readers.files import (
    InputFile,
    check_expansion,
    check_width,
    nested_too_deep,
    row_too_large,
)
from absa_core.readers.names import clean_names
from absa_core.storage.cell_text import cell_text, strings

_BYTES_OF_ANY_ROW = 64
_STRINGS = (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def parquet_batches(file: InputFile) -> Iterator[pa.Table]:
    try:
        yield from _parquet_batches(file)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(
            f"{file} is not a readable Parquet file ({error}). If it was cut off, copy it again."
        ) from error


def _parquet_batches(file: InputFile) -> Iterator[pa.Table]:
    metadata = pq.read_metadata(file.path)
    check_width(file, metadata.num_columns)
    stored = [0] * metadata.num_columns
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for at in range(metadata.num_columns):
            stored[at] += group.column(at).total_uncompressed_size
    size = _BYTES_OF_ANY_ROW * metadata.num_rows
    check_expansion(file, file.size, size + sum(stored), limits.FREE_PARQUET_BYTES)
    # A value that is stored once for many rows stays so until its full size is known.
    repeated = [
        column.path
        for column, total in zip(metadata.schema, stored, strict=True)
        if column.physical_type == "BYTE_ARRAY"
        and column.max_repetition_level == 0
        and (total < 16 * metadata.num_rows or file.size < 16 * limits.MIB)
    ]
    rows = max(1, min(BATCH_ROWS, BATCH_BYTES * metadata.num_rows // (sum(stored) or 1)))
    with pq.ParquetFile(
        file.path, read_dictionary=repeated, buffer_size=limits.MIB, pre_buffer=False
    ) as parquet:
        for batch in parquet.iter_batches(rows, use_threads=False):
            table = _flat(str(file), pa.Table.from_batches([batch]))
            grown = sum(_full_size(file, column) for column in table.columns)
            size += grown
            check_expansion(file, file.size, size, limits.FREE_PARQUET_BYTES)
            step = max(1, len(table) * 2 * BATCH_BYTES // max(grown, 1))
            for start in range(0, len(table), step):
                plain = _decoded(table.slice(start, step))
                plain.validate(full=True)
                yield plain


def _full_size(file: InputFile, column: pa.ChunkedArray) -> int:
    values = column.chunk(0)
    coded = pa.types.is_dictionary(values.type)
    if (values.dictionary if coded else values).type not in _STRINGS:
        return int(column.nbytes)
    lengths = pc.binary_length(values.dictionary if coded else values)
    lengths = lengths.take(values.indices) if coded else lengths
    if (pc.max(lengths).as_py() or 0) > limits.MAX_ROW_BYTES:
        raise row_too_large(f"A row of {file}")
    return int(pc.sum(lengths).as_py() or 0)


def table_of(reviews: Any) -> pa.Table:
    """A table, a DataFrame, columns in a dict, or a sequence of texts or of dicts, as a table."""
    if isinstance(reviews, str | bytes | PathLike) or not isinstance(reviews, Iterable | pa.Table):
        raise InputError(
            f"The reviews must be a list of texts, a DataFrame or a table, not {reviews!r:.60}. "
            "Put one text in a list; read a file with read_reviews."
        )
    if isinstance(reviews, pa.Table | pa.RecordBatch):
        table = pa.table(reviews)
    elif hasattr(reviews, "iloc") and hasattr(reviews, "columns"):
        table = _from_pandas(reviews)
    elif hasattr(reviews, "columns") and hasattr(reviews, "__arrow_c_stream__"):
        table = pa.table(reviews)
    elif isinstance(reviews, Mapping):
        table = _from_columns(reviews)
    elif isinstance(reviews, pa.Array | pa.ChunkedArray):
        table = pa.table({"text": reviews})
    else:
        values = list(reviews)
        if values and all(isinstance(value, Mapping) for value in values):
            keys = dict.fromkeys(key for value in values for key in value)
            table = _from_columns({key: [value.get(key) for value in values] for key in keys})
        else:
            table = pa.table({"text": _texts(values)})
    return _decoded(_flat("The table", table))


def _from_pandas(frame: Any) -> pa.Table:
    if named := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(named)
    columns = [_column(frame.iloc[:, at]) for at in range(frame.shape[1])]
    return pa.table(columns, names=clean_names(frame.columns))


def _from_columns(columns: Mapping[Any, Any]) -> pa.Table:
    lengths = {
        len(cells) if hasattr(cells, "__len__") and not isinstance(cells, str) else -1
        for cells in columns.values()
    }
    if len(lengths) > 1 or -1 in lengths:
        raise InputError("Reviews in a dict must be columns: lists that all have the same length.")
    return pa.table([_column(cells) for cells in columns.values()], names=clean_names(columns))


def _column(values: Any) -> pa.Array:
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeError, TypeError):
        return _texts(list(values))


def _texts(values: list[Any]) -> pa.Array:
    if all(isinstance(value, str) for value in values):
        return strings(values)
    import pandas as pd

    return strings([None if pd.isna(value) is True else cell_text(value) for value in values])


def _flat(name: str, table: pa.Table) -> pa.Table:
    for _ in range(limits.MAX_NESTING):
        if not any(map(pa.types.is_struct, table.schema.types)):
            return table.rename_columns(clean_names(table.column_names)).replace_schema_metadata()
        table = table.flatten()
    raise nested_too_deep(name)


def _decoded(table: pa.Table) -> pa.Table:
    """One type for all strings, and no dictionaries, so that batches and files agree."""
    for at, field in enumerate(table.schema):
        kind = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
        if kind in (pa.large_string(), pa.string_view(), pa.null()):
            kind = pa.string()
        if kind != field.type:
            table = table.set_column(at, field.name, table.column(at).cast(kind))
    return table
