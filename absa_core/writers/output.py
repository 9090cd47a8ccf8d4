"""Write opinions, batch by batch, to the format that the file's name asks for."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from absa_core.errors import InputError
from absa_core.storage.atomic import atomic_file

if TYPE_CHECKING:
    import pyarrow as pa

OUTPUT_SUFFIXES = (".parquet", ".csv", ".jsonl", ".xlsx")


def check_output(path: str | Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse an output that cannot or must not be written, before any slow work."""
    path = Path(path)
    if path.suffix.lower() not in OUTPUT_SUFFIXES:
        raise InputError(
            f"Cannot tell a format from the name {path}. End it in {', '.join(OUTPUT_SUFFIXES)}."
        )
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Give the name of a file.")
    if any(path.resolve() == file.resolve() for file in inputs):
        raise InputError(f"{path} is one of the inputs, and would be lost. Choose another name.")


def write_opinions(
    batches: Iterable["pa.Table"],
    path: str | Path,
    *,
    provenance: Mapping[str, object] | None = None,
    redact: bool = False,
) -> int:
    """Write the batches as they come and return the number of rows; on an error, write nothing.

    Only Parquet has a place for `provenance`.
    """
    from absa_core.storage.schemas import OPINIONS, with_provenance
    from absa_core.writers.redact import redacted

    check_output(path)
    rows = 0

    def counted() -> Iterator["pa.Table"]:
        nonlocal rows
        for batch in batches:
            rows += len(batch)
            yield redacted(batch) if redact else batch

    with atomic_file(path) as partial:
        rest = counted()
        first = next(rest, OPINIONS.empty_table())
        _write(chain([first], rest), with_provenance(first.schema, provenance or {}), partial)
    return rows


def write_table(table: "pa.Table", path: str | Path) -> None:
    """Write any table, with the same care."""
    check_output(path)
    with atomic_file(path) as partial:
        _write([table], table.schema, partial)


def _write(tables: Iterable["pa.Table"], schema: "pa.Schema", path: Path) -> None:
    import pyarrow.parquet as pq

    from absa_core.storage.csv_file import write_csv
    from absa_core.writers.json_lines import write_jsonl
    from absa_core.writers.workbook import write_xlsx

    if (suffix := path.suffix.lower()) != ".parquet":
        {".csv": write_csv, ".jsonl": write_jsonl, ".xlsx": write_xlsx}[suffix](
            tables, schema, path
        )
        return
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for table in tables:
            writer.write_table(table)
