"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import pyarrow as pa

from absa_core import limits
from absa_core.readers import cells, names
from absa_core.readers.cells import Damage, Record, Row, to_batches
from absa_core.readers.files import InputFile, check_width, row_too_large
from absa_core.readers.formats.csv_blocks import parse_block
from absa_core.readers.formats.csv_rows import Dialect, RowSplitter
from absa_core.readers.formats.header import SEARCHED_ROWS, Header, extent, find_header
from absa_core.readers.formats.lines import CODE_FENCE
from absa_core.readers.options import ReadOptions
from absa_core.storage.cell_text import storable

_SNIFFED_CHARS = 16_000


class DelimitedFile:
    """A file's dialect and header, found at once, and its rows, read on demand."""

    def __init__(self, file: InputFile, encoding: str, options: ReadOptions) -> None:
        self._file = file
        with file.text(encoding) as stream:
            lines = stream.read(limits.MIB).encode(errors="surrogateescape")
        self.dialect = _dialect(_decode(lines), encoding, options.separator_character)
        rows, wanted = self._first_rows(lines), next(iter(options.text_columns), None)
        self.header = Header(1, (), ("column_1",))
        if rows and _is_one_column(rows, wanted):
            self.header = find_header(rows[:1], wanted)
        elif rows:
            self.header = find_header(rows, wanted)
        check_width(file, len(self.header.names))
        typed = next((row.cells for row in rows if row.line == self.header.line), ())
        if len(typed) > 1 and all(cell.startswith(" ") for cell in typed[1:]):
            self.dialect = replace(self.dialect, padded=True)
            self.header = find_header(self._first_rows(lines), wanted)

    def batches(self) -> Iterator[pa.Table]:
        for part in self._parts(fast=True):
            yield from [part] if isinstance(part, pa.Table) else to_batches(part)

    def records(self) -> Iterator[Record | Damage]:
        for part in self._parts(fast=False):
            yield from part

    def _first_rows(self, start: bytes) -> list[Row]:
        split = RowSplitter(str(self._file), _decode(start), 1, self.dialect, last=True)
        rows = (
            Row(
                row.line, row.cells if isinstance(row, Row) else typed.split(self.dialect.separator)
            )
            for row, typed in split
            if not re.fullmatch("sep=.", typed) and not CODE_FENCE.fullmatch(typed)
        )
        filled = (row for row in rows if extent(row.cells))
        # One cell past the limit is enough to refuse a header by.
        most = limits.MAX_COLUMNS + 1
        return [Row(row.line, row.cells[:most]) for row in islice(filled, SEARCHED_ROWS)]

    def _parts(self, *, fast: bool) -> Iterator[pa.Table | Iterator[Record | Damage]]:
        """Each part must be used up before the next is asked for."""
        pending, line = b"", 1
        for block in self._blocks():
            data = pending + block
            # A carriage return at the very end may be the first half of a line end.
            end = max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1 if block else len(data)
            whole, used = data[:end], 0
            plain = fast and block and not self.header.is_above_data(line)
            if plain and (parsed := parse_block(whole, self.dialect, self.header)):
                table, used, lines = parsed
                yield table
                line += lines
            elif whole:
                typed = whole.splitlines(keepends=True)
                split = RowSplitter(
                    str(self._file), _decode(whole), line, self.dialect, last=not block
                )
                yield self._records(split)
                used = sum(map(len, typed[: split.used]))
                line += split.used
            pending = data[used:]
            if len(data) - end > limits.MAX_ROW_BYTES:
                raise row_too_large(f"Line {line:,} of {self._file}")

    def _blocks(self) -> Iterator[bytes]:
        """UTF-8, and an empty block to end with. The first, which has the header, is small."""
        size = cells.BATCH_BYTES // 64
        if self.dialect.encoding in ("utf-8", "utf-8-sig"):
            with self._file.path.open("rb") as raw:
                raw.seek(3 if raw.read(3) == b"\xef\xbb\xbf" else 0)
                while block := raw.read(size):
                    yield block
                    size = cells.BATCH_BYTES
        else:
            with self._file.text(self.dialect.encoding) as stream:
                while text := stream.read(size):
                    yield text.encode(errors="surrogateescape")
                    size = cells.BATCH_BYTES
        yield b""

    def _records(self, split: RowSplitter) -> Iterator[Record | Damage]:
        header, width = self.header, len(self.header.names)
        needed = extent(header.cells) or width
        for row, typed in split:
            if header.is_above_data(row.line) or CODE_FENCE.fullmatch(typed):
                continue
            if isinstance(row, Damage):
                yield row
            elif not (filled := extent(row.cells)):
                # In a file of one column, `""` is how a review without text is written.
                if width == 1 and '"' in typed:
                    yield header.record(row)
            elif header.is_repeated_in(row.cells):
                continue
            elif width == 1 and filled > 1 and not typed.startswith('"'):
                yield header.record(Row(row.line, [typed]))
            elif filled <= width and len(row.cells) >= needed:
                yield header.record(row)
            else:
                yield Damage(row.line, self._misfit(row, typed), typed)

    def _misfit(self, row: Row, typed: str) -> str:
        width = len(self.header.names)
        if extent(row.cells) == 1 and typed.startswith('"'):
            try:
                if len(self.dialect.split([row.cells[0]])) == width:
                    return "the whole row is wrapped in quotes"
            except csv.Error:
                pass
        than = "more" if len(row.cells) > width else "fewer"
        return f"it has {than} fields than the header's {width}"


def _decode(data: bytes) -> list[str]:
    # Unlike text, bytes are split at CR and LF only.
    return [line.decode(errors="surrogateescape") for line in data.splitlines(keepends=True)]


def _dialect(lines: list[str], encoding: str, separator: str | None) -> Dialect:
    from clevercsv import Sniffer

    if separator:
        return Dialect(separator, encoding)
    if lines and (declared := re.fullmatch(r"sep=([,;\t|:^~])\s*", lines[0])):
        return Dialect(declared[1], encoding)
    sample = "".join(lines)[:_SNIFFED_CHARS]
    sample = storable(sample[: max(sample.rfind("\n"), sample.rfind("\r")) + 1] or sample)
    found = Sniffer().sniff(sample.replace("\0", " "), delimiters=list(",;\t|"))
    return Dialect(found.delimiter if found and found.delimiter else ",", encoding)


def _is_one_column(rows: list[Row], text_column: str | None) -> bool:
    """Whether what seem to be separators are the commas of sentences, which a space follows."""
    if len(rows[0].cells) > 1:
        return False
    split = [row for row in rows[1:] if len(row.cells) > 1]
    prose = [row for row in split if row.cells[1].startswith(" ")]
    wanted = names.key_of(text_column or "")
    headed = any(
        names.is_plainly_text(cell) or (wanted and names.key_of(cell) == wanted)
        for row in split[:3]
        for cell in row.cells
    )
    return not headed and 2 * len(prose) > len(split)
