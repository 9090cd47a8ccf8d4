"""Find the header among the first rows of a grid, and name the cells of the rows below it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

from absa_core.readers import names
from absa_core.readers.cells import Record, Row
from absa_core.readers.formats import surveys

SEARCHED_ROWS = 100

_NUMBER_OR_DATE = re.compile(r"\s*[-+]?\d[\d\s.,:/%-]*")


@dataclass(frozen=True, slots=True)
class Header:
    """`cells` is empty where the grid has no header; `line` is then where its data starts.

    `below` holds the further rows of a survey's header.
    """

    line: int
    cells: tuple[str, ...]
    names: tuple[str, ...]
    below: tuple[Row, ...] = ()

    def is_above_data(self, line: int) -> bool:
        last = self.below[-1].line if self.below else self.line
        return line <= last if self.cells else line < last

    def is_repeated_in(self, cells: Sequence[str]) -> bool:
        """Exports that were joined end to end have their header again in the middle."""
        if self.below and any(cells == row.cells for row in self.below):
            return True
        if len(self.cells) < 2 or cells[0].strip().lstrip("\ufeff") != self.cells[0]:
            return False
        return tuple(cell.strip() for cell in cells[1:]) == self.cells[1:]

    def record(self, row: Row) -> Record:
        return Record(row.line, dict(zip(self.names, row.cells, strict=False)))


def extent(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is filled."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return end


def find_header(rows: Sequence[Row], text_column: str | None) -> Header:
    """Pass over titles and export details. `rows` has at least one row, and no blank one."""
    usual = median_high(extent(row.cells) for row in rows)
    first_wide = next(at for at, row in enumerate(rows) if extent(row.cells) >= usual)
    candidates = [first_wide] + [
        at
        for at in range(min(first_wide + 10, len(rows)))
        if _names_the_text(rows[at], rows[at + 1 :], text_column) and extent(rows[at].cells) > 1
    ]

    def merit(at: int) -> tuple[bool, int, int]:
        cells = rows[at].cells
        named = _names_the_text(rows[at], rows[at + 1 :], text_column)
        return named and text_column is not None, names.roles_named(cells) + named, -at

    best = max(candidates, key=merit)
    for top in range(max(best - 2, 0), best + 1):
        if survey := _survey_header(rows[top : top + 3], text_column):
            return survey
    row = rows[best]
    cells = tuple(cell.strip() for cell in row.cells)
    if _is_data(cells) and not _names_the_text(row, (), text_column):
        return Header(rows[0].line, (), tuple(names.clean_names([""] * len(cells))))
    return Header(row.line, cells, tuple(names.clean_names(cells)))


def _survey_header(rows: Sequence[Row], text_column: str | None) -> Header | None:
    top, *below = rows
    if len(below) < 2 or not surveys.is_import_ids(below[1].cells):
        below = below[:1]
        if not below or not surveys.continues(top.cells, below[0].cells):
            return None
    labels = names.clean_names(surveys.joined(top.cells, below[0].cells, text_column))
    return Header(top.line, tuple(map(str.strip, top.cells)), tuple(labels), tuple(below))


def _names_the_text(row: Row, below: Sequence[Row], text_column: str | None) -> bool:
    for at, cell in enumerate(row.cells):
        if len(cell) > 1000:
            continue
        if (
            names.key_of(cell) == names.key_of(text_column)
            if text_column
            else names.is_plainly_text(cell)
        ):
            # A value of a column such as `type` can be `review` too, but then it recurs.
            same = (other for other in below if other.cells[at : at + 1] == [cell])
            if all(other.cells == row.cells for other in same):
                return True
    return False


def _is_data(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    if filled == [str(number) for number in range(len(filled))]:
        return False  # what pandas writes for columns without names
    labels = [cell for cell in filled if not cell.endswith((".", "!"))]
    if names.roles_named(labels) >= min(2, len(filled)) and all(len(c) <= 40 for c in filled[:1]):
        return False
    sentence = any(cell.endswith((".", "!")) and len(cell.split()) > 1 for cell in filled)
    number = any(_NUMBER_OR_DATE.fullmatch(cell) for cell in filled)
    if len(filled) == 1:
        return sentence or (len(filled[0].split()) > 3 and not filled[0].endswith(("?", ":")))
    return number or (sentence and not names.roles_named(labels))
