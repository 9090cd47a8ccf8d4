"""Join several inputs into one reviews table."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.cells import REASON, has_text
from absa_core.readers.files import open_input
from absa_core.readers.names import unused_name
from absa_core.readers.options import ReadOptions
from absa_core.readers.paths import Paths, find_inputs
from absa_core.readers.reviews.damage import REJECTS, check_damage, rejected_rows
from absa_core.readers.reviews.export import Export
from absa_core.readers.reviews.identity import occurrences
from absa_core.readers.reviews.overlap import store_each
from absa_core.readers.sources import read_batches
from absa_core.readers.spool import Spool
from absa_core.readers.summary import FileSummary, ReadSummary
from absa_core.storage.atomic import atomic_file
from absa_core.storage.cell_text import as_text, storable
from absa_core.storage.csv_file import write_csv
from absa_core.storage.schemas import FIELD_STARTS, RESERVED_NAMES, REVIEWS, with_provenance

_CHECKED_ROWS = 5_000


class MergedInputs:
    """Inputs that have been parsed and checked. `summary` is whole once `batches` is used up."""

    def __init__(self, exports: list[tuple[str | None, Export]], summary: ReadSummary) -> None:
        self._exports, self.summary = exports, summary
        self._renamed, self._others = _other_columns([export for _, export in exports])
        joined = any(export.has_fields for _, export in exports)
        starts = [(FIELD_STARTS, pa.string())] if joined else []
        self.schema = with_provenance(pa.schema([*REVIEWS, *self._others, *starts]), {})

    def batches(self) -> Iterator[pa.Table]:
        ids, duplicate_of = self._identify()
        row = 0
        for (source, export), renamed in zip(self._exports, self._renamed, strict=True):
            for batch, size in enumerate(export.spool.sizes):
                columns = export.content(batch) | {
                    "row": pa.array(np.arange(row, row + size, dtype=np.int64)),
                    "source": pa.repeat(pa.scalar(source, pa.string()), size),
                    "review_id": ids.slice(row, size).cast(pa.string()),
                    "duplicate_of": duplicate_of.slice(row, size).cast(pa.string()),
                }
                for field in self._others:
                    cells = export.spool.get(renamed.get(field.name), batch)
                    if cells.type != field.type:
                        absent = field.name not in renamed
                        cells = pa.nulls(size, field.type) if absent else as_text(cells)
                    columns[field.name] = cells
                table = pa.table([columns[name] for name in self.schema.names], schema=self.schema)
                self._count(table)
                row += size
                yield table
            self.summary.warnings += export.warning_texts()

    def write_rejects(self, path: Path) -> None:
        """List the damaged rows in a CSV file, if there are any."""
        if any(path.resolve() == Path(file.path).resolve() for file in self.summary.files):
            raise InputError(
                f"{path} is one of the inputs, and would be lost. Choose another name."
            )
        if not any(file.damaged for file in self.summary.files):
            return
        tables = (rejected_rows(source or "", export.spool) for source, export in self._exports)
        with atomic_file(path) as partial:
            write_csv(chain.from_iterable(tables), REJECTS, partial)
        self.summary.rejects = str(path)

    def _identify(self) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
        identities = [export.identify() for _, export in self._exports]
        ids = pa.chunked_array([part for found in identities for part in found.ids], pa.string())
        rows = np.flatnonzero(np.concatenate([found.comparable for found in identities]))
        first, number = occurrences(np.concatenate([found.keys for found in identities])[rows])
        originals = np.full(len(ids), -1)
        originals[rows[number > 0]] = rows[first[number > 0]]
        return ids, ids.take(pa.array(originals, mask=originals < 0))

    def _count(self, table: pa.Table) -> None:
        summary, size = self.summary, len(table)
        with_text = pc.sum(has_text(table["text"])).as_py() or 0
        damaged = pc.sum(table["damaged"]).as_py() or 0
        summary.rows += size
        summary.with_text += with_text
        summary.damaged += damaged
        summary.empty += size - with_text - damaged
        summary.duplicates += size - table["duplicate_of"].null_count
        summary.dated += size - table["date"].null_count
        summary.rated += size - table["rating"].null_count


@contextmanager
def read_files(
    paths: Paths, options: ReadOptions, scratch: Path | None = None
) -> Iterator[MergedInputs]:
    """Parse the files, refusing what must be refused. Large ones wait in the folder `scratch`."""
    files = find_inputs(paths)
    namesakes = Counter(file.name for file in files)
    summary = ReadSummary()
    exports: list[tuple[str | None, Export]] = []
    with tempfile.SpooledTemporaryFile(
        16 * limits.MIB, dir=str(scratch) if scratch else None
    ) as store:
        for path in files:
            spool, read = Spool(store), FileSummary(storable(str(path)), format="")
            summary.files.append(read)
            with open_input(path, options.encoding) as file:
                store_each(read_batches(file, options, read, summary.warnings), spool.append)
            read.rows = sum(spool.sizes)
            if not read.rows:
                summary.warnings.append(f"{read.path} has no rows.")
                continue
            check_damage(spool, read, options.skip_damaged, summary.warnings)
            source = storable(path.name) if namesakes[path.name] == 1 else read.path
            exports.append((source, Export(spool, options, read, summary.warnings)))
        if not exports:
            raise InputError(
                f"There are no reviews in {', '.join(read.path for read in summary.files[:5])}: "
                "it is empty, or has only a header. Check the export."
            )
        yield MergedInputs(exports, summary)


def check_files(paths: Paths, options: ReadOptions) -> None:
    """Raise at once what the first rows of each file show that `read_files` would raise."""
    for path in find_inputs(paths):
        spool, read = Spool(), FileSummary(storable(str(path)), format="")
        with (
            open_input(path, options.encoding) as file,
            closing(read_batches(file, options, read, [])) as batches,
        ):
            for batch in batches:
                spool.append(batch)
                read.rows += len(batch)
                if read.rows > _CHECKED_ROWS:
                    break
            else:
                check_damage(spool, read, options.skip_damaged, [])
        # Later rows may be intact where these are not, and in JSON they may bring new fields.
        sure = read.rows <= _CHECKED_ROWS or (read.format != "json" and spool.is_empty(REASON))
        if read.rows and sure:
            Export(spool, options, read, [])


def read_table(table: pa.Table, options: ReadOptions) -> MergedInputs:
    """`table` has at least one row."""
    spool, read = Spool(), FileSummary("The table", format="table", rows=len(table))
    for start in range(0, len(table), 1 << 16):
        spool.append(table.slice(start, 1 << 16))
    summary = ReadSummary(files=[read])
    return MergedInputs([(None, Export(spool, options, read, summary.warnings))], summary)


def _other_columns(exports: list[Export]) -> tuple[list[dict[str, str]], list[pa.Field]]:
    """For each export its own names by ours, and the fields of them all.

    Columns of one name in several files are one column, of text if their types differ.
    """
    fields: dict[str, pa.Field] = {}
    renamed = []
    for export in exports:
        ours: dict[str, str] = {}
        taken = {*RESERVED_NAMES, FIELD_STARTS}
        for name in export.others:
            wanted = f"input_{name}" if name.casefold() in RESERVED_NAMES else name
            free = unused_name(wanted, taken)
            taken.add(free.casefold())
            kind = export.spool.types[name]
            field = fields.setdefault(free.casefold(), pa.field(free, kind))
            if field.type != kind:
                fields[free.casefold()] = field.with_type(pa.string())
            ours[field.name] = name
        renamed.append(ours)
    return renamed, list(fields.values())
