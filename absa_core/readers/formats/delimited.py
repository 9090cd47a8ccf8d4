"""CSV and TSV."""

import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import pyarrow as pa

from absa_core import limits
from absa_core.readers import cells, names
from absa_core.readers.cells import Damage, Record, Row, to_batches
from absa_core.readers.files import InputFile, check_width, row_too_large
from absa_core.readers.formats.csv_blocks import parse_block
from absa_core.readers.formats.csv_rows import Dialect, take_rows
from absa_core.readers.formats.header import SEARCHED_ROWS, Header, extent, find_header
from absa_core.readers.formats.lines import CODE_FENCE
from absa_core.readers.options import ReadOptions
from absa_core.storage.cell_text import storable

_SNIFFED_CHARS = 16_000


class DelimitedFile:
    """A file's dialect and header, found at once, and its rows, read on demand."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        self._file = file
        start = file.first_text(limits.MIB)
        self.dialect = Dialect(options.separator_character or _separator(start))
        rows, wanted = self._first_rows(start), next(iter(options.text_columns), None)
        self.header = Header(1, (), ("column_1",))
        if rows:
            self.header = find_header(rows[:1] if _is_one_column(rows, wanted) else rows, wanted)
        check_width(file, len(self.header.names))
        typed = next((row.cells for row in rows if row.line == self.header.line), ())
        if len(typed) > 1 and all(cell.startswith(" ") for cell in typed[1:]):
            self.dialect = replace(self.dialect, padded=True)
            self.header = find_header(self._first_rows(start), wanted)

    def batches(self) -> Iterator[pa.Table]:
        """Arrow parses the blocks that are well formed, and `take_rows` the others."""
        pending, line = b"", 1
        for block in self._blocks():
            data = pending + block
            # A carriage return at the very end may be the first half of a line end.
            end = max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1 if block else len(data)
            plain = block and not self.header.is_above_data(line)
            if plain and (parsed := parse_block(data[:end], self.dialect, self.header)):
                table, size, count = parsed
                yield table
                pending, line = data[size:], line + count
            else:
                codec = "utf-8-sig" if line == 1 else "utf-8"
                lines = _lines(data[:end].decode(codec, "surrogateescape"))
                count = len(lines)
                yield from to_batches(self._records(lines, line, last=not block))
                pending = "".join(lines).encode(errors="surrogateescape") + data[end:]
                line += count - len(lines)
            if len(data) - end > limits.MAX_ROW_BYTES:
                raise row_too_large(f"Line {line:,} of {self._file}")

    def records(self) -> Iterator[Record | Damage]:
        """The rows with their lines, of a file that is small enough to hold in memory."""
        with self._file.text() as stream:
            return self._records(deque(stream), 1, last=True)

    def _first_rows(self, start: str) -> list[Row]:
        rows = (
            Row(
                row.line, row.cells if isinstance(row, Row) else typed.split(self.dialect.separator)
            )
            for row, typed in take_rows(self._file, _lines(start), self.dialect)
            if not re.fullmatch("sep=.", typed) and not CODE_FENCE.fullmatch(typed)
        )
        filled = (row for row in rows if extent(row.cells))
        # One cell past the limit is enough to refuse a header by.
        most = limits.MAX_COLUMNS + 1
        return [Row(row.line, row.cells[:most]) for row in islice(filled, SEARCHED_ROWS)]

    def _blocks(self) -> Iterator[bytes]:
        """UTF-8, and an empty block to end with. The first, which has the header, is small."""
        size, is_utf8 = cells.BATCH_BYTES // 64, self._file.is_utf8
        # Decoding UTF-8 only to encode it again would make ingest two fifths slower.
        with self._file.path.open("rb") if is_utf8 else self._file.text() as stream:
            while block := stream.read(size):
                yield block if isinstance(block, bytes) else block.encode(errors="surrogateescape")
                size = cells.BATCH_BYTES
        yield b""

    def _records(self, lines: deque[str], line: int, *, last: bool) -> Iterator[Record | Damage]:
        header, width = self.header, len(self.header.names)
        needed = extent(header.cells) or width
        for row, typed in take_rows(self._file, lines, self.dialect, line, last=last):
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
        is_wrapped = extent(row.cells) == 1 and typed.startswith('"')
        if is_wrapped and len(self.dialect.split(row.cells[:1])[0] or ()) == width:
            return "the whole row is wrapped in quotes"
        than = "more" if len(row.cells) > width else "fewer"
        return f"it has {than} fields than the header's {width}"


def _lines(text: str) -> deque[str]:
    """Unlike `splitlines`, this ends a line at CR and LF only."""
    return deque(io.StringIO(text, newline=""))


def _separator(start: str) -> str:
    from clevercsv import Sniffer

    if declared := re.match(r"sep=([,;\t|:^~])\s*?(?:[\r\n]|$)", start):
        return declared[1]
    sample = start[:_SNIFFED_CHARS]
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
