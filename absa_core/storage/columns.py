"""NumPy arrays and lists of words in a Parquet file, as the stages pass them on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray


def write_columns(path: Path, **columns: NDArray[Any] | Sequence[str]) -> None:
    """Write columns of one length. A matrix becomes a column of fixed-size lists."""
    table = pa.table({name: _to_arrow(column) for name, column in columns.items()})
    pq.write_table(table, path, use_dictionary=False, write_statistics=False)


def read_columns(path: Path, *names: str) -> dict[str, NDArray[Any]]:
    """Read the named columns, or all of them."""
    with pq.ParquetFile(path) as file:
        table = file.read(list(names) or None)
    return {name: _to_numpy(table[name].combine_chunks()) for name in table.column_names}


def _to_arrow(column: NDArray[Any] | Sequence[str]) -> pa.Array:
    if not isinstance(column, np.ndarray):
        return pa.array(column, pa.large_string())
    if column.ndim == 2:
        return pa.FixedSizeListArray.from_arrays(column.ravel(), column.shape[1])
    return pa.array(column)


def _to_numpy(column: pa.Array) -> NDArray[Any]:
    if pa.types.is_fixed_size_list(column.type):
        return _to_numpy(column.flatten()).reshape(-1, column.type.list_size)
    return np.asarray(column.to_numpy(zero_copy_only=False, writable=True))
