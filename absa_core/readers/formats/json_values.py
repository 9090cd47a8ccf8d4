"""The values of a JSON file: one to a line, in an array, or in an object that wraps an array."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple, TextIO

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.cells import Damage, undecoded
from absa_core.readers.files import InputFile, nested_too_deep, row_too_large
from absa_core.readers.formats.lines import numbered_lines

# Not strict: a tab or a line end typed into a string is part of the review.
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_VALUES = re.compile(r"[\s,]*")


class Value(NamedTuple):
    line: int
    value: Any


def json_values(file: InputFile, encoding: str, *, unwrap: bool = True) -> Iterator[Value | Damage]:
    """With `unwrap`, a file of one object stands for the list of objects that it holds."""
    with file.text(encoding) as stream:
        start = stream.read(limits.MIB).lstrip()
    if start.startswith("["):
        return _array(file, encoding)
    if file.suffix == ".json" and start.startswith("{") and not _has_lines(start):
        return _objects(file, encoding, unwrap)
    # What a pretty-printer leaves has a brace on a line of its own.
    return (
        _objects(file, encoding, False)
        if re.match(r"\{\s*[\r\n]", start)
        else _lines(file, encoding)
    )


def _has_lines(start: str) -> bool:
    lines = list(islice((line for line in re.split(r"[\r\n]", start) if line.strip()), 3))
    return (
        len(lines) > 1 and all(line.startswith("{") for line in lines) and "}" in "".join(lines[:2])
    )


def _lines(file: InputFile, encoding: str) -> Iterator[Value | Damage]:
    for number, line in numbered_lines(file, encoding):
        try:
            value = _DECODER.decode(line.lstrip("\ufeff").removesuffix(","))
        except RecursionError:
            raise nested_too_deep(f"Line {number:,} of {file}") from None
        except ValueError as error:
            yield Damage(number, f"it is not JSON ({_fault(error)})", line)
        else:
            yield undecoded(number, line, encoding) or Value(number, value)


def _array(file: InputFile, encoding: str) -> Iterator[Value | Damage]:
    with file.text(encoding) as stream:
        cursor = _Cursor(file, stream, encoding)
        while cursor.peek():
            if cursor.peek() != "[":
                raise cursor.broken("text follows the array")
            cursor.advance(1)
            while cursor.peek() != "]":
                yield cursor.value(limits.MAX_ROW_BYTES)
            cursor.advance(1)


def _objects(file: InputFile, encoding: str, unwrap: bool) -> Iterator[Value | Damage]:
    with file.text(encoding) as stream:
        cursor = _Cursor(file, stream, encoding)
        first = cursor.value(limits.MAX_DOCUMENT_BYTES if unwrap else limits.MAX_ROW_BYTES)
        if unwrap and isinstance(first, Value) and not cursor.peek():
            yield from (Value(first.line, row) for row in _rows_in(first.value))
            return
        yield first
        while cursor.peek():
            yield cursor.value(limits.MAX_ROW_BYTES)


def _rows_in(document: dict[str, Any]) -> list[Any]:
    """The reviews of an API's answer, or of a table that pandas wrote."""
    columns = list(document.values())
    if columns and all(isinstance(c, dict) and c and all(map(str.isdigit, c)) for c in columns):
        return [{name: cells.get(row) for name, cells in document.items()} for row in columns[0]]
    if len(columns) > 1 and all(_is_column(c) and len(c) == len(columns[0]) for c in columns):
        return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
    lists: list[list[Any]] = []
    level = [document]
    for _ in range(limits.MAX_NESTING):
        values = [value for parent in level for value in parent.values()]
        lists += [value for value in values if isinstance(value, list)]
        level = [value for value in values if isinstance(value, dict)]
    if len(columns) == 1 and isinstance(columns[0], list) and _is_column(columns[0]):
        return [dict.fromkeys(document, cell) for cell in columns[0]]
    objects = [rows for rows in lists if rows and isinstance(rows[0], dict)]
    return max(objects, key=lambda rows: len(rows) * len(str(rows[0])), default=[document])


def _is_column(value: object) -> bool:
    return isinstance(value, list) and not any(isinstance(cell, dict | list) for cell in value)


def _fault(error: ValueError) -> str:
    return error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else str(error)


class _Cursor:
    """A place in a stream of JSON values, of which only a window is in memory."""

    def __init__(self, file: InputFile, stream: TextIO, encoding: str) -> None:
        self._file, self._stream, self._encoding = file, stream, encoding
        self._window, self._at, self._line = "", 0, 1

    def peek(self) -> str:
        """The next character that is neither space nor comma; empty at the end."""
        while True:
            between = _BETWEEN_VALUES.match(self._window, self._at)
            self.advance(len(between[0]) if between else 0)
            if self._at < len(self._window) or not self._widen():
                return self._window[self._at : self._at + 1]

    def advance(self, characters: int) -> None:
        self._line += self._window.count("\n", self._at, self._at + characters)
        self._at += characters

    def value(self, limit: int) -> Value | Damage:
        if not self.peek():
            raise self.broken("the file is cut off")
        where = f"The value at line {self._line:,} of {self._file}"
        while True:
            try:
                value, end = _DECODER.raw_decode(self._window, self._at)
                # A number may go on past the window.
                if end + 2 < len(self._window) or not self._widen():
                    break
            except RecursionError:
                raise nested_too_deep(where) from None
            except ValueError as error:
                self._widen_or_refuse(error, limit, where)
        typed, line = self._window[self._at : end], self._line
        if len(typed) > limit:
            raise self._too_large(limit, where)
        self.advance(len(typed))
        return undecoded(line, typed, self._encoding) or Value(line, value)

    def broken(self, fault: str) -> InputError:
        return InputError(
            f"{self._file} is not valid JSON at line {self._line:,}: {fault}. Correct it, or "
            "export it again."
        )

    def _widen_or_refuse(self, error: ValueError, limit: int, where: str) -> None:
        at = getattr(error, "pos", self._at)
        # Only a fault at the window's edge can come of the window itself.
        if "Unterminated" in str(error) or at > len(self._window) - 16:
            if len(self._window) - self._at > limit:
                raise self._too_large(limit, where)
            if self._widen():
                return
        self.advance(at - self._at)
        raise self.broken(_fault(error))

    def _too_large(self, limit: int, where: str) -> InputError:
        if limit == limits.MAX_ROW_BYTES:
            return row_too_large(where)
        return InputError(
            f"{where} is larger than {limit // limits.MIB} MiB, the limit for one object. Save "
            "the reviews as a plain array or as JSON Lines, which may have any length."
        )

    def _widen(self) -> bool:
        rest = len(self._window) - self._at
        if more := self._stream.read(max(limits.MIB, rest)):
            self._window, self._at = self._window[self._at :] + more, 0
        return bool(more)
