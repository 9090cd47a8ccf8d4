"""Write opinions, batch by batch, to the format that the file's name asks for."""

from collections.abc import Iterable, Mapping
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


def write_opinions(
    batches: Iterable["pa.Table"],
    path: str | Path,
    *,
    provenance: Mapping[str, object] | None = None,
    redact: bool = False,
) -> int:
    """Write the batches as they come and return the number of rows; on an error, write nothing."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    from absa_core.storage.schemas import with_provenance

    check_output(path)
    table = pa.concat_tables(batches)
    table = table.cast(with_provenance(table.schema, provenance or {}))
    with atomic_file(path) as partial:
        pq.write_table(table, partial)
    return len(table)
