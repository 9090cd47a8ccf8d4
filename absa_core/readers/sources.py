"""Tell a file's format, and read it into batches of cells."""

import re
from collections.abc import Generator, Iterator

import pyarrow as pa

from absa_core.errors import InputError
from absa_core.readers import names
from absa_core.readers.cells import to_batches
from absa_core.readers.files import InputFile
from absa_core.readers.formats.arrow import parquet_batches
from absa_core.readers.formats.delimited import DelimitedFile
from absa_core.readers.formats.header import Header
from absa_core.readers.formats.json_records import json_records
from absa_core.readers.formats.json_values import json_values
from absa_core.readers.formats.lines import numbered_lines, text_records
from absa_core.readers.formats.workbook import open_sheet
from absa_core.readers.options import ReadOptions
from absa_core.readers.summary import FileSummary

_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file",
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"SQLite format": "a database",
    b"ARROW1": "an Arrow file",
    b"\x80\x04\x95": "a pickle",
    b"\x80\x05\x95": "a pickle",
    b"BZh91AY": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"\x1f\x8b": "compressed twice",
    b"<?xml": "XML",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"{\\rtf": "rich text",
}


def binary_format(file: InputFile) -> str | None:
    """`xlsx` or `parquet`, by the content or else the name; None for text."""
    start = file.head(16)
    for mark, kind in _FOREIGN.items():
        if start.startswith(mark):
            raise InputError(f"{file} is {kind}, which cannot be read. Save it as CSV or .xlsx.")
    if start.startswith((b"PK\x03\x04", b"PAR1")):
        return "xlsx" if start.startswith(b"PK") else "parquet"
    return file.suffix[1:] if file.suffix in (".xlsx", ".parquet") else None


def is_json(file: InputFile, encoding: str) -> bool:
    with file.text(encoding) as stream:
        start = "".join(stream.read(256).split())
    return file.suffix in (".json", ".jsonl", ".ndjson") or start.startswith(('{"', '[{"'))


def read_batches(
    file: InputFile, options: ReadOptions, summary: FileSummary, warning_texts: list[str]
) -> Generator[pa.Table, None, None]:
    """Yield the file's batches, and note in `summary` how they were read."""
    if not file.size:
        summary.format = "empty"
    elif (binary := binary_format(file)) == "parquet":
        summary.format = binary
        yield from parquet_batches(file)
    elif binary:
        with open_sheet(file, options) as (sheet, others):
            summary.format, summary.sheet = binary, sheet.title
            if others:
                warning_texts.append(
                    f"{file}: only the sheet {sheet.title!r} was read. Give --sheet to read "
                    f"{' or '.join(map(repr, others))} instead."
                )
            yield from _under(sheet.header, summary, warning_texts)
            yield from to_batches(sheet.records())
    else:
        summary.encoding = options.encoding or file.encoding()
        if not options.encoding and not summary.encoding.startswith("utf"):
            warning_texts.append(
                f"{file} is not UTF-8, and was read as {summary.encoding}, which is a guess. If "
                "`absa inspect` shows wrong accents or quotes, give --encoding; with utf-8, only "
                "the rows that do not fit it are set aside."
            )
        yield from _text_batches(file, summary.encoding, options, summary, warning_texts)


def _text_batches(
    file: InputFile,
    encoding: str,
    options: ReadOptions,
    summary: FileSummary,
    warning_texts: list[str],
) -> Iterator[pa.Table]:
    with file.text(encoding) as stream:
        start = stream.read(1024)
    if start.count("\0") > len(start) / 4:
        raise InputError(
            f"{file} does not read as {encoding} text. If it is text, name its encoding, as in "
            "--encoding utf-16-le; if not, save it as CSV or .xlsx."
        )
    if is_json(file, encoding):
        summary.format = "json"
        given = (*options.text_columns, options.title_column, options.id_column)
        wanted = [name for name in (*given, options.date_column, options.rating_column) if name]
        yield from to_batches(json_records(str(file), json_values(file, encoding), wanted))
    elif file.suffix == ".txt" and not options.separator and not _is_table(file, encoding):
        summary.format = "text"
        yield from to_batches(text_records(file, encoding))
    else:
        table = DelimitedFile(file, encoding, options)
        summary.format, summary.separator = "csv", table.dialect.separator
        yield from _under(table.header, summary, warning_texts)
        yield from table.batches()


def _under(
    header: Header | None, summary: FileSummary, warning_texts: list[str]
) -> Iterator[pa.Table]:
    """A batch of no rows that brings in the header's names, in their order."""
    if header is None:
        return
    if header.cells:
        summary.header_line = header.line
    else:
        warning_texts.append(
            f"{summary.path} seems to have no header, so its first row was read as data."
        )
    yield pa.table(dict.fromkeys(header.names, pa.array([], pa.string())))


def _is_table(file: InputFile, encoding: str) -> bool:
    """Excel saves a table with tabs as .txt, and some programs one with commas."""
    first = next(numbered_lines(file, encoding), (0, ""))[1][:10_000]
    cells = first.split("\t") if "\t" in first else re.split("[,;]", first)
    if len(cells) < 2 or any(len(cell) > 60 for cell in cells):
        return False
    if "\t" in first:
        return names.roles_named(cells) > 0
    return names.roles_named(cells) > 1 and any(map(names.is_plainly_text, cells))
