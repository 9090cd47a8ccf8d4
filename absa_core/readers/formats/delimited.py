"""CSV and TSV."""

import csv
import io
import re
from codecs import BOM_UTF8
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

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        self._file = file
        lines = _lines(file.first_text(limits.MIB))
        self.dialect = Dialect(options.separator_character or _separator(lines), file.encoding)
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

    def _first_rows(self, lines: list[str]) -> list[Row]:
        split = RowSplitter(str(self._file), lines, 1, self.dialect, last=True)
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
                typed = _lines(whole.decode(errors="surrogateescape"))
                split = RowSplitter(str(self._file), typed, line, self.dialect, last=not block)
                yield self._records(split)
                used = end - len("".join(typed[split.used :]).encode(errors="surrogateescape"))
                line += split.used
            pending = data[used:]
            if len(data) - end > limits.MAX_ROW_BYTES:
                raise row_too_large(f"Line {line:,} of {self._file}")

    def _blocks(self) -> Iterator[bytes]:
        """UTF-8, and an empty block to end with. The first, which has the header, is small."""
        size = cells.BATCH_BYTES // 64
        if self._file.is_utf8:
            with self._file.path.open("rb") as raw:
                raw.seek(len(BOM_UTF8) if self._file.head(3) == BOM_UTF8 else 0)
                while block := raw.read(size):
                    yield block
                    size = cells.BATCH_BYTES
        else:
            with self._file.text() as stream:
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


def _lines(text: str) -> list[str]:
    """Unlike `splitlines`, this ends a line at CR and LF only."""
    return io.StringIO(text, newline="").readlines()


def _separator(lines: list[str]) -> str:
    from clevercsv import Sniffer

    if lines and (declared := re.fullmatch(r"sep=([,;\t|:^~])\s*", lines[0])):
        return declared[1]
    sample = "".join(lines)[:_SNIFFED_CHARS]
    sample = storable(sample[: max(sample.rfind("\n"), sample.rfind("\r")) + 1] or sample)
    found = Sniffer().sniff(sample.replace("\0", " "), delimiters=list(",;\t|"))
    return str(found.delimiter) if found and found.delimiter else ","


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
