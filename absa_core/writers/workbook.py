"""Excel workbooks, in which text is never a formula."""

import warnings
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter

from absa_core import limits
from absa_core.errors import InputError
from absa_core.storage.cell_text import as_text
from absa_core.writers.json_lines import plain_values

_EXACT_IN_EXCEL = 10**15


def write_xlsx(batches: Iterable[pa.Table], schema: pa.Schema, path: Path) -> None:
    book = xlsxwriter.Workbook(
        path,
        {
            "constant_memory": True,
            "tmpdir": path.parent,
            "use_zip64": True,
            "remove_timezone": True,
            "default_date_format": "yyyy-mm-dd",
        },
    )
    sheet = book.add_worksheet("opinions")
    try:
        rows, cut = _fill(book, sheet, batches, schema)
    except BaseException:
        # Closing the book would first compress all that is about to be thrown away.
        sheet.row_data_fh.close()
        raise
    sheet.autofilter(0, 0, rows, len(schema) - 1)
    book.close()
    if cut:
        warnings.warn(
            f"{cut:,} cells were cut at Excel's limit of {limits.MAX_EXCEL_CELL_CHARS:,} "
            "characters. Write .csv or .parquet to keep them whole.",
            stacklevel=2,
        )


def _fill(book: Any, sheet: Any, batches: Iterable[pa.Table], schema: pa.Schema) -> tuple[int, int]:
    """Return how many rows were written below the header, and how many cells were cut."""
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    for at, name in enumerate(schema.names):
        sheet.set_column(at, at, 70 if name == "sentence" else min(max(len(name) + 4, 12), 40))
        _write_text(sheet, 0, at, name)
    row = cut = 0
    for batch in batches:
        if row + len(batch) >= limits.MAX_EXCEL_ROWS:
            raise InputError(
                f"There are more opinions than the {limits.MAX_EXCEL_ROWS:,} rows that an Excel "
                "sheet holds. Write .csv or .parquet instead, or analyse fewer reviews at a time."
            )
        for values in zip(*map(_cells, batch.columns), strict=True):
            row += 1
            for at, value in enumerate(values):
                if isinstance(value, str):
                    kept = _fitted(value)
                    cut += len(kept) < len(value)
                    _write_text(sheet, row, at, kept)
                elif isinstance(value, date) and value.year < 1900:
                    _write_text(sheet, row, at, str(value))
                elif value is not None:
                    sheet.write(row, at, value)
    return row, cut


def _fitted(text: str) -> str:
    """Excel counts in UTF-16, where an emoji takes two places."""
    units = text.encode("utf-16-le")[: 2 * limits.MAX_EXCEL_CELL_CHARS]
    return units.decode("utf-16-le", errors="ignore")


def _cells(column: pa.ChunkedArray) -> list[Any]:
    kind = column.type
    if pa.types.is_integer(kind):
        ends = pc.min_max(column).as_py().values()
        native = all(abs(end or 0) < _EXACT_IN_EXCEL for end in ends)
    else:
        tests = (pa.types.is_floating, pa.types.is_boolean, pa.types.is_date, pa.types.is_timestamp)
        native = any(test(kind) for test in tests)
    return plain_values(column if native else as_text(column))


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, and would write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
