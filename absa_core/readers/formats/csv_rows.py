"""Split CSV text into rows, so that a stray quote costs one row and never swallows others."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from absa_core import limits
from absa_core.readers.cells import Damage, Row, undecoded
from absa_core.readers.files import row_too_large


@dataclass(frozen=True, slots=True)
class Dialect:
    """`padded`: a space follows each separator."""

    separator: str
    encoding: str
    padded: bool = False

    def split(self, lines: Iterator[str] | Sequence[str]) -> list[str]:
        """The cells of the first row, reading no more lines than it has."""
        return next(
            csv.reader(lines, delimiter=self.separator, skipinitialspace=self.padded, strict=True),
            [],
        )


class RowSplitter:
    """The rows of some lines, each with its text as typed.

    Unless the lines are the file's last, a row that they leave open is not yielded, and `used`
    tells afterwards how many lines were.
    """

    def __init__(
        self, name: str, lines: list[str], first_line: int, dialect: Dialect, *, last: bool
    ) -> None:
        self._name, self._lines, self._first_line = name, lines, first_line
        self._dialect, self._last = dialect, last
        self._next = 0
        self._ran_out = False
        self.used = 0

    def __iter__(self) -> Iterator[tuple[Row | Damage, str]]:
        # The limit belongs to the whole process, so it is only ever raised.
        csv.field_size_limit(max(csv.field_size_limit(), 4 * limits.MAX_ROW_BYTES))
        lines, suspect_until = self._lines, 0
        while (start := self.used) < len(lines):
            line = self._first_line + start
            # Lines that a failed row ran over get no second long run, or time would be quadratic.
            cells = self._read(start, start + 1 if start < suspect_until else len(lines))
            if cells is None:
                still_open = self._ran_out and start >= suspect_until and not self._last
                if still_open and sum(map(len, lines[start:])) <= limits.MAX_ROW_BYTES:
                    return
                suspect_until = max(suspect_until, self._next - 1)
                self._next = start + 1
                cells = self._repair(lines[start])
            self.used = self._next
            typed = "".join(lines[start : self.used]).rstrip("\r\n")
            if len(typed) > limits.MAX_ROW_BYTES:
                raise row_too_large(f"Line {line:,} of {self._name}")
            if cells is None:
                yield Damage(line, "a quote is not closed, or not doubled", typed), typed
            else:
                yield undecoded(line, typed, self._dialect.encoding) or Row(line, cells), typed

    def _read(self, start: int, stop: int) -> list[str] | None:
        self._next, self._ran_out = start, False
        try:
            return self._dialect.split(self._feed(stop))
        except csv.Error:
            return None

    def _feed(self, stop: int) -> Iterator[str]:
        while self._next < stop:
            self._next += 1
            yield self._lines[self._next - 1]
        self._ran_out = True

    def _repair(self, line: str) -> list[str] | None:
        """Read a line whose writer put a backslash before quotes, or did not escape them."""
        if '\\"' in line:
            try:
                return self._dialect.split([line.replace('\\"', '""')])
            except csv.Error:
                pass
        cells = line.rstrip("\r\n").split(self._dialect.separator)
        # Between tabs a quote is commonly just a character; elsewhere an odd one means a cut cell.
        if self._dialect.separator != "\t" and any(cell.count('"') % 2 for cell in cells):
            return None
        return [
            cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells
        ]
