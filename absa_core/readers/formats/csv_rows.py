"""Split CSV text into rows, so that a stray quote costs one row and never swallows others.

Python's `csv` parses. What is added is the step back after a row that fails: Arrow, pandas and
DuckDB all go on from the quote that seems to close it, and lose the rows between.
"""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from absa_core import limits
from absa_core.readers.cells import Damage, Row, undecoded
from absa_core.readers.files import InputFile, row_too_large


@dataclass(frozen=True, slots=True)
class Dialect:
    """`padded`: a space follows each separator."""

    separator: str
    padded: bool = False

    def split(self, lines: Iterable[str]) -> tuple[list[str] | None, int]:
        """The cells of the first row, or None if it is malformed; and the number of lines read."""
        rows = csv.reader(
            lines, delimiter=self.separator, skipinitialspace=self.padded, strict=True
        )
        try:
            return next(rows), rows.line_num
        except csv.Error:
            return None, rows.line_num


def take_rows(
    file: InputFile, lines: deque[str], dialect: Dialect, line: int = 1, *, last: bool = True
) -> Iterator[tuple[Row | Damage, str]]:
    """Take rows off the front of `lines`, and yield each with its text as typed.

    Unless the lines are the file's last, a row that they leave open stays in them.
    """
    # The limit belongs to the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), 4 * limits.MAX_ROW_BYTES))
    suspect_until = 0
    while lines:
        # Lines that a failed row ran over get no second long run, or time would be quadratic.
        suspect = line < suspect_until
        cells, count = dialect.split([lines[0]] if suspect else lines)
        if cells is None:
            still_open = count == len(lines) and not suspect and not last
            if still_open and sum(map(len, lines)) <= limits.MAX_ROW_BYTES:
                return
            suspect_until = max(suspect_until, line + count - 1)
            cells, count = _repaired(lines[0], dialect), 1
        typed = "".join([lines.popleft() for _ in range(count)]).rstrip("\r\n")
        if len(typed) > limits.MAX_ROW_BYTES:
            raise row_too_large(f"Line {line:,} of {file}")
        if cells is None:
            yield Damage(line, "a quote is not closed, or not doubled", typed), typed
        else:
            yield undecoded(line, typed, file.encoding) or Row(line, cells), typed
        line += count


def _repaired(line: str, dialect: Dialect) -> list[str] | None:
    """Read a line whose writer put a backslash before quotes, or did not escape them."""
    if '\\"' in line and (cells := dialect.split([line.replace('\\"', '""')])[0]):
        return cells
    cells = line.rstrip("\r\n").split(dialect.separator)
    # Between tabs a quote is commonly just a character; elsewhere an odd one means a cut cell.
    if dialect.separator != "\t" and any(cell.count('"') % 2 for cell in cells):
        return None
    return [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells]
