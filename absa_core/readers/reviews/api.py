"""Reviews from files or from memory, as one table whose columns are those of `REVIEWS`."""

import warnings
from collections.abc import Sequence
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from absa_core.readers.formats.arrow import table_of
from absa_core.readers.options import ReadOptions
from absa_core.readers.paths import Paths
from absa_core.readers.reviews.merge import MergedInputs, read_files, read_table
from absa_core.readers.reviews.overlap import store_each
from absa_core.readers.summary import ReadSummary
from absa_core.storage.atomic import atomic_file
from absa_core.storage.schemas import REVIEWS

__all__ = ["ReadOptions", "as_reviews", "ingest", "read_reviews"]


def read_reviews(
    path: Paths | Any,
    *,
    text_column: str | Sequence[str] | None = None,
    title_column: str | None = None,
    id_column: str | None = None,
    date_column: str | None = None,
    rating_column: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    date_order: str | None = None,
    as_of: str | date | None = None,
    skip_damaged: bool = False,
    rejects: str | Path | None = None,
) -> pa.Table:
    """Read a file, a folder, a pattern, a list of those, or a DataFrame.

    The table has a row for each data row of the input: `row`, `source`, `review_id`,
    `duplicate_of`, `text`, `date`, `date_precision`, `rating`, `date_raw`, `rating_raw`, `damaged`
    and the input's other columns. The arguments are the command line's flags, and what they leave
    open is worked out from the input. Damaged rows are listed in the CSV file `rejects`, if given.

    Several text columns are joined by blank lines, and each opinion's `field` names its own.

    Raises `InputError` where the input cannot be read or is ambiguous, and warns of lesser faults.
    """
    options = ReadOptions(
        text_column=text_column,
        title_column=title_column,
        id_column=id_column,
        date_column=date_column,
        rating_column=rating_column,
        encoding=encoding,
        separator=separator,
        sheet=None if sheet is None else str(sheet),
        date_order=date_order,
        as_of=f"{as_of:%Y-%m-%d}" if isinstance(as_of, date) else as_of,
        skip_damaged=skip_damaged,
    )
    if not isinstance(path, str | PathLike) and (
        hasattr(path, "columns") or not hasattr(path, "__iter__")
    ):
        return _from_memory(table_of(path), options)
    with read_files(path, options) as reading:
        table = pa.concat_tables(reading.batches())
        if rejects is not None:
            reading.write_rejects(Path(rejects))
    _warn(reading)
    return table


def as_reviews(reviews: Any) -> pa.Table:
    """Texts, a DataFrame or a table as a reviews table. One that is so already stays as it is."""
    if isinstance(reviews, pa.Table) and list(reviews.schema)[: len(REVIEWS)] == list(REVIEWS):
        return reviews
    table = table_of(reviews)
    if set(REVIEWS.names) <= set(table.column_names):
        # By way of pandas, which changes the types.
        others = [field for field in table.schema if field.name not in REVIEWS.names]
        schema = pa.schema([*REVIEWS, *others])
        try:
            return table.select(schema.names).cast(schema)
        except pa.ArrowException:
            pass
    return _from_memory(table, ReadOptions())


def ingest(
    paths: Paths, options: ReadOptions, out: Path, *, rejects: Path | None = None
) -> ReadSummary:
    """Write the reviews table to the Parquet file `out`, holding only a batch of it at a time.

    Damaged rows are listed in `rejects`, by default `<out's stem>.rejects.csv`. Doubts are
    returned in the summary and not raised.
    """
    with (
        atomic_file(out, durable=False) as partial,
        read_files(paths, options, partial.parent) as reading,
    ):
        repetitive = [
            name for name in reading.schema.names if name not in ("row", "review_id", "text")
        ]
        with pq.ParquetWriter(
            partial, reading.schema, use_dictionary=repetitive, write_statistics=False
        ) as writer:
            store_each(filter(len, reading.batches()), writer.write_table)
        reading.write_rejects(rejects or out.with_suffix(".rejects.csv"))
    return reading.summary


def _from_memory(table: pa.Table, options: ReadOptions) -> pa.Table:
    if not len(table):
        return REVIEWS.empty_table()
    reading = read_table(table, options)
    reviews = pa.concat_tables(reading.batches())
    _warn(reading, stacklevel=4)
    return reviews


def _warn(reading: MergedInputs, stacklevel: int = 3) -> None:
    for doubt in reading.summary.warnings:
        warnings.warn(doubt, stacklevel=stacklevel)
