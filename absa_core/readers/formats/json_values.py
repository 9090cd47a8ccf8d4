"""The values of a JSON file: one to a line, in an array, or in an object that wraps an array."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.cells import Damage, undecoded
from absa_core.readers.files import InputFile, nested_too_deep, row_too_large
from absa_core.readers.formats.lines import numbered_lines

# Not strict: a tab or a line end typed into a string is part of the review.
_DECODER = json.JSONDecoder(strict=False)
_VALUE_START = re.compile(r"[^\s,]")


class Value(NamedTuple):
    line: int
    value: Any


def json_values(file: InputFile, *, unwrap: bool = True) -> Iterator[Value | Damage]:
    """With `unwrap`, a file of one object stands for the list of objects that it holds."""
    start = file.first_text(limits.MIB).lstrip()
    is_document = file.suffix == ".json" and start.startswith("{") and not _has_lines(start)
    if is_document and unwrap:
        return _unwrapped(_stream(file, limits.MAX_DOCUMENT_BYTES))
    # What a pretty-printer leaves has a brace on a line of its own.
    if is_document or re.match(r"\[|\{\s*[\r\n]", start):
        return _stream(file, limits.MAX_ROW_BYTES)
    return _lines(file)


def _has_lines(start: str) -> bool:
    lines = list(islice((line for line in re.split(r"[\r\n]", start) if line.strip()), 3))
    return (
        len(lines) > 1 and all(line.startswith("{") for line in lines) and "}" in "".join(lines[:2])
    )


def _lines(file: InputFile) -> Iterator[Value | Damage]:
    for number, line in numbered_lines(file):
        try:
            value = _DECODER.decode(line.lstrip("\ufeff").removesuffix(","))
        except RecursionError:
            raise nested_too_deep(f"Line {number:,} of {file}") from None
        except ValueError as error:
            yield Damage(number, f"it is not JSON ({_fault(error)})", line)
        else:
            yield undecoded(number, line, file.encoding) or Value(number, value)


def _stream(file: InputFile, limit: int) -> Iterator[Value | Damage]:
    """Values that follow one another, or an array's. The first may have `limit` characters.

    Streaming parsers such as ijson refuse what exports often hold: NaN, or a tab in a string.
    """
    window, at, line, more, in_array = "", 0, 1, True, False
    with file.text() as stream:
        while True:
            start = found.start() if (found := _VALUE_START.search(window, at)) else len(window)
            line, end = line + window.count("\n", at, start), start
            if more and len(window) - start <= limit:
                text = stream.read(limit)
                window, end, more = window[start:] + text, 0, bool(text)
            elif not found:
                break
            elif found[0] == ("]" if in_array else "["):
                in_array, end = not in_array, start + 1
            else:
                value, end = _decode(file, window, start, line, limit)
                typed, limit = window[start:end], limits.MAX_ROW_BYTES
                yield undecoded(line, typed, file.encoding) or Value(line, value)
                line += typed.count("\n")
            at = end
    if in_array:
        raise _broken(file, line, "the file is cut off")


def _decode(file: InputFile, window: str, start: int, line: int, limit: int) -> tuple[Any, int]:
    """The value at `start`, and its end. The window holds all of it, unless it is too large."""
    try:
        value, end = _DECODER.raw_decode(window, start)
        if end - start <= limit:
            return value, end
    except RecursionError:
        raise nested_too_deep(f"The value at line {line:,} of {file}") from None
    except ValueError as error:
        at = getattr(error, "pos", start)
        if (len(window) if "Unterminated" in str(error) else at) - start <= limit:
            raise _broken(file, line + window.count("\n", start, at), _fault(error)) from None
    if limit == limits.MAX_ROW_BYTES:
        raise row_too_large(f"The value at line {line:,} of {file}")
    raise InputError(
        f"{file} is larger than {limit // limits.MIB} MiB, the limit for one object. Save the "
        "reviews as a plain array or as JSON Lines, which may have any length."
    )


def _unwrapped(values: Iterator[Value | Damage]) -> Iterator[Value | Damage]:
    first, *second = islice(values, 2)
    if isinstance(first, Value) and not second:
        return (Value(first.line, row) for row in _rows_in(first.value))
    return chain([first], second, values)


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


def _broken(file: InputFile, line: int, fault: str) -> InputError:
    return InputError(
        f"{file} is not valid JSON at line {line:,}: {fault}. Correct it, or export it again."
    )


def _fault(error: ValueError) -> str:
    return error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else str(error)
