"""Excel workbooks."""

import re
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from typing import IO, Any

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers import names
from absa_core.readers.cells import Record, Row
from absa_core.readers.files import InputFile, check_expansion, check_width, row_too_large
from absa_core.readers.formats.header import SEARCHED_ROWS, Header, extent, find_header
from absa_core.readers.options import ReadOptions
from absa_core.storage.cell_text import cell_text

_STRICT = re.compile(rb"""(=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")


class Sheet:
    """One sheet, and its header if it has any rows."""

    def __init__(self, file: InputFile, sheet: Any, text_column: str | None) -> None:
        self._file, self._sheet = file, sheet
        self.title = str(sheet.title)
        # Many programs write a wrong size for the sheet, which would cut rows off.
        sheet.reset_dimensions()
        first = list(islice(self._rows(), SEARCHED_ROWS))
        self.header: Header | None = find_header(first, text_column) if first else None
        labels = self.header.names if self.header else ()
        wanted = names.key_of(text_column or "")
        self.names_the_text = len(first) > 1 and any(
            wanted in {names.key_of(name), *names.keys_of_parts(name)}
            if wanted
            else names.is_text(name)
            for name in labels
        )
        self.merit = (
            self.names_the_text,
            len(labels) > 1,
            0 if self.names_the_text else len(first),
        )

    def records(self) -> Iterator[Record]:
        if (header := self.header) is None:
            return
        for row in self._rows():
            if header.is_above_data(row.line) or header.is_repeated_in(row.cells):
                continue
            if (beyond := len(row.cells) - len(header.names)) > 0:
                wider = names.clean_names([*header.names, *[""] * beyond])
                header = replace(header, names=tuple(wider))
            yield header.record(row)

    def _rows(self) -> Iterator[Row]:
        rows, line = self._sheet.iter_rows(min_row=1, min_col=1), 0
        packed, total = self._file.size, 0
        while True:
            with _as_input_error(self._file):
                chunk = [[_typed(cell) for cell in row] for row in islice(rows, 64)]
            if not chunk:
                return
            for cells in chunk:
                line += 1
                if line > limits.MAX_EXCEL_ROWS:
                    raise InputError(
                        f"{self._file} has rows past Excel's limit of {limits.MAX_EXCEL_ROWS:,}. "
                        "Export the reviews again, as CSV."
                    )
                if filled := extent(cells):
                    check_width(self._file, filled)
                    size = sum(map(len, cells))
                    # A workbook stores a string once, however many cells hold it.
                    total += size
                    check_expansion(self._file, packed, total, limits.FREE_EXPANSION_BYTES)
                    if size > limits.MAX_ROW_BYTES:
                        raise row_too_large(f"Row {line:,} of {self._file}")
                    yield Row(line, cells[:filled])


@contextmanager
def open_sheet(file: InputFile, options: ReadOptions) -> Iterator[tuple[Sheet, list[str]]]:
    """The sheet to read, and the titles of the others that seem to hold reviews."""
    # openpyxl parses with defusedxml, which refuses entities, wherever that is installed.
    import openpyxl

    wanted = next(iter(options.text_columns), None)
    with ExitStack() as stack:
        stream: IO[bytes] = stack.enter_context(file.path.open("rb"))
        with _as_input_error(file):
            archive = zipfile.ZipFile(stream)
            # zipfile gives no more of a member than the size that it declares.
            unpacked = sum(member.file_size for member in archive.infolist())
            check_expansion(file, file.size, unpacked, limits.FREE_EXPANSION_BYTES)
            if "_rels/.rels" in archive.namelist() and _STRICT.search(archive.read("_rels/.rels")):
                stream = stack.enter_context(tempfile.TemporaryFile())
                _copy_as_transitional(archive, stream)
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        if options.sheet is not None:
            yield Sheet(file, _named(file, book.worksheets, options.sheet), wanted), []
            return
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        sheets = [Sheet(file, sheet, wanted) for sheet in visible]
        if not sheets:
            raise InputError(f"{file} has no visible sheet. Name a hidden one with --sheet.")
        best = max(sheets, key=lambda sheet: sheet.merit)
        yield best, [sheet.title for sheet in sheets if sheet.names_the_text and sheet is not best]


def _copy_as_transitional(strict: zipfile.ZipFile, out: IO[bytes]) -> None:
    """Strict Open XML differs in the namespaces at the top of each part, which openpyxl lacks."""
    usual = rb"\1http://schemas.openxmlformats.org/\2/2006/"
    with zipfile.ZipFile(out, "w") as copy:
        for name in strict.namelist():
            with strict.open(name) as part, copy.open(name, "w", force_zip64=True) as new:
                new.write(_STRICT.sub(usual, part.read(limits.MIB)))
                shutil.copyfileobj(part, new)


def _named(file: InputFile, sheets: list[Any], wanted: str) -> Any:
    by_name = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    by_name |= {sheet.title.strip().casefold(): sheet for sheet in sheets}
    try:
        return by_name[wanted.strip().casefold()]
    except KeyError:
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        raise InputError(f"{file} has no sheet {wanted!r}. Give --sheet one of {titles}.") from None


@contextmanager
def _as_input_error(file: InputFile) -> Iterator[None]:
    """On a damaged file openpyxl raises whatever its parsers do, and it warns of mere styling."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        cause = error.__cause__ or error
        raise InputError(
            f"{file} is not a readable Excel workbook ({type(cause).__name__}: {cause}). Save it "
            "again as .xlsx or CSV."
        ) from error


def _typed(cell: Any) -> str:
    """The cell as Excel shows it, where that says more than its value."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        # How Excel stores a control character, such as the first half of a Windows line end.
        return re.sub(r"_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, datetime):
        shown = re.sub(r'\[.*?\]|".*?"', "", cell.number_format.lower())
        if "y" in shown and "d" not in shown:
            return f"{value:%Y-%m}" if "m" in shown else f"{value:%Y}"
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        if cell.number_format.endswith("0%"):
            return f"{value * 100:.10g}%"
        if re.fullmatch("00+", cell.number_format):
            return (cell_text(value) or "").zfill(len(cell.number_format))
    return cell_text(value) or ""
