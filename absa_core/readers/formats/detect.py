"""Tell a file's format, by its content and else by its name."""

import re
from typing import Literal

from absa_core.errors import InputError
from absa_core.readers import names
from absa_core.readers.files import InputFile
from absa_core.readers.formats.lines import numbered_lines

Format = Literal["csv", "json", "parquet", "text", "xlsx", "xml"]

_UNREADABLE = {
    "an old or password-protected Excel file": rb"\xd0\xcf\x11\xe0",
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff",
    "a database": rb"SQLite format",
    "an Arrow file": rb"ARROW1",
    "a pickle": rb"\x80[\x04\x05]\x95",
    "compressed twice, or with bzip2, xz or zstd": rb"\x1f\x8b|BZh91AY|\xfd7zXZ|\x28\xb5\x2f\xfd",
    "a web page": rb"<!DOCTYPE|<!doctype|<html",
    "rich text": rb"\{\\rtf",
}


def format_of(file: InputFile) -> Format:
    """`text` has a review on each line. What is none of the formats is refused by name."""
    head = file.head(16)
    if head.startswith(b"<?xml") or file.suffix == ".xml":
        return "xml"
    for kind, mark in _UNREADABLE.items():
        if re.match(mark, head):
            raise unreadable(file, kind)
    if head.startswith(b"PK\x03\x04"):
        return "xlsx"
    if head.startswith(b"PAR1") or file.suffix == ".parquet":
        return "parquet"
    return "xlsx" if file.suffix == ".xlsx" else _text_format(file)


def unreadable(file: InputFile, kind: str) -> InputError:
    return InputError(f"{file} is {kind}, which cannot be read. Save it as CSV or .xlsx.")


def _text_format(file: InputFile) -> Format:
    start = file.first_text(1024)
    if start.count("\0") > len(start) / 4:
        raise InputError(
            f"{file} does not read as {file.encoding} text. If it is text, name its encoding, as "
            "in --encoding utf-16-le; if not, save it as CSV or .xlsx."
        )
    if file.suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', start):
        return "json"
    return "text" if file.suffix == ".txt" and not _starts_with_header(file) else "csv"


def _starts_with_header(file: InputFile) -> bool:
    """Excel saves a table with tabs as .txt, and some programs one with commas."""
    first = next(numbered_lines(file), (0, ""))[1][:10_000]
    cells = first.split("\t") if "\t" in first else re.split("[,;]", first)
    if len(cells) < 2 or any(len(cell) > 60 for cell in cells):
        return False
    if "\t" in first:
        return names.roles_named(cells) > 0
    return names.roles_named(cells) > 1 and any(map(names.is_plainly_text, cells))
