"""Read a file of any format into batches of cells."""

from collections.abc import Generator, Iterator

import pyarrow as pa

from absa_core.readers.cells import to_batches
from absa_core.readers.files import InputFile
from absa_core.readers.formats.arrow import parquet_batches
from absa_core.readers.formats.delimited import DelimitedFile
from absa_core.readers.formats.detect import format_of, unreadable
from absa_core.readers.formats.header import Header
from absa_core.readers.formats.json_records import json_records
from absa_core.readers.formats.json_values import json_values
from absa_core.readers.formats.lines import text_records
from absa_core.readers.formats.workbook import open_sheet
from absa_core.readers.options import ReadOptions
from absa_core.readers.summary import FileSummary


def read_batches(
    file: InputFile, options: ReadOptions, summary: FileSummary, warning_texts: list[str]
) -> Generator[pa.Table, None, None]:
    """Yield the file's batches, and note in `summary` how they were read."""
    summary.format = format_of(file) if file.size else "empty"
    if summary.format == "xml":
        raise unreadable(file, "XML")
    if summary.format == "parquet":
        yield from parquet_batches(file)
    elif summary.format == "xlsx":
        with open_sheet(file, options) as (sheet, others):
            summary.sheet = sheet.title
            if others:
                warning_texts.append(
                    f"{file}: only the sheet {sheet.title!r} was read. Give --sheet to read "
                    f"{' or '.join(map(repr, others))} instead."
                )
            yield from _under(sheet.header, summary, warning_texts)
            yield from to_batches(sheet.records())
    elif file.size:
        yield from _text_batches(file, options, summary, warning_texts)


def _text_batches(
    file: InputFile, options: ReadOptions, summary: FileSummary, warning_texts: list[str]
) -> Iterator[pa.Table]:
    summary.encoding = file.encoding
    if not file.named_encoding and not file.encoding.startswith("utf"):
        warning_texts.append(
            f"{file} is not UTF-8, and was read as {file.encoding}, which is a guess. If `absa "
            "inspect` shows wrong accents or quotes, give --encoding, such as cp1250 or cp1251; "
            "with utf-8, only the rows that do not fit it are set aside."
        )
    if summary.format == "json":
        given = (*options.text_columns, options.title_column, options.id_column)
        wanted = [name for name in (*given, options.date_column, options.rating_column) if name]
        yield from to_batches(json_records(str(file), json_values(file), wanted))
    elif summary.format == "text" and not options.separator:
        yield from to_batches(text_records(file))
    else:
        table = DelimitedFile(file, options)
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
