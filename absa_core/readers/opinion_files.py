"""Read back the opinions that were written, in any of the output formats."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from absa_core.errors import InputError
from absa_core.readers.cells import REASON
from absa_core.readers.files import InputFile, open_input
from absa_core.readers.formats.detect import format_of
from absa_core.readers.options import ReadOptions
from absa_core.readers.reviews.dates import read_dates, settle_order
from absa_core.readers.sources import read_batches
from absa_core.readers.spool import Spool
from absa_core.readers.summary import FileSummary
from absa_core.storage.csv_file import FORMULA_START
from absa_core.storage.migrations import FIRST_OPINIONS, opinion_names, upgrade_opinions
from absa_core.storage.schemas import OPINIONS, SCHEMA_VERSION, read_provenance


def read_opinions(path: str | Path) -> pa.Table:
    """A file of opinions, or a folder of Parquet files. Only Parquet keeps the provenance.

    The table has today's columns, whichever release wrote it.
    """
    if Path(path).is_dir():
        return _parquet(Path(path), path)
    with open_input(path) as file:
        return _parquet(file.path, path) if format_of(file) == "parquet" else _typed(file)


def _parquet(path: Path, name: object) -> pa.Table:
    try:
        table = pq.read_table(path)
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            f"{name} is not readable as Parquet ({error}). Run `absa analyze` again."
        ) from error
    if (version := read_provenance(table.schema).get("schema_version", 0)) > SCHEMA_VERSION:
        raise InputError(
            f"{name} has version {version} of the opinions table, and this absa reads up to "
            f"{SCHEMA_VERSION}. Upgrade absa."
        )
    _check_columns(name, table.column_names)
    return upgrade_opinions(table)


def _typed(file: InputFile) -> pa.Table:
    spool, summary = Spool(), FileSummary(str(file), format="")
    for batch in read_batches(file, ReadOptions(), summary, []):
        spool.append(batch)
    _check_columns(file, spool.names)
    if not spool.is_empty(REASON):
        raise InputError(f"{file} has damaged rows. Run `absa analyze` again.")
    columns = {}
    names = opinion_names(pa.schema((name, pa.string()) for name in spool.names))
    for written, name in zip(spool.names, names, strict=True):
        column = pa.concat_arrays(list(spool.texts(written)))
        if summary.format == "csv":
            column = pc.replace_substring_regex(column, f"^'({FORMULA_START})", r"\1")
        columns[name] = _as_written(file, name, column) if name in OPINIONS.names else column
    return upgrade_opinions(pa.table(columns))


def _as_written(file: InputFile, name: str, column: pa.Array) -> pa.Array:
    kind = OPINIONS.field(name).type
    if name == "date":
        dates = read_dates(column, settle_order([column]), None).moment
        if dates.null_count == column.null_count:
            return dates
    elif kind == pa.string():
        return column
    else:
        try:
            return pc.replace_substring(column, ",", ".").cast(kind)
        except pa.ArrowInvalid:
            pass
    raise InputError(
        f"The column {name!r} of {file} is no longer as `absa analyze` wrote it. Give the file "
        "as it was, or run that command again."
    )


def _check_columns(name: object, columns: list[str]) -> None:
    if missing := [column for column in FIRST_OPINIONS if column not in columns]:
        raise InputError(
            f"{name} is not a table of opinions: it lacks {', '.join(missing[:6])}. Give the file "
            "that `absa analyze` wrote."
        )
