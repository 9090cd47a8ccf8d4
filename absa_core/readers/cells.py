"""Rows as a format gives them, and the batches of cells that they are gathered into.

A batch is a table under the input's own column names. Where it has damaged rows, their cells are
null, and three more columns say what was wrong.
"""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from absa_core import limits

# `clean_names` removes control characters, so no input's column has one of these names.
LINE, REASON, CONTENT = DAMAGE_COLUMNS = ("\0line", "\0reason", "\0content")

BATCH_BYTES = 4 * limits.MIB
BATCH_ROWS = 16_384
_BATCH_CELLS = 1 << 19

_SURROGATE = re.compile("[\ud800-\udfff]")


class Row(NamedTuple):
    line: int
    cells: Sequence[str]


class Record(NamedTuple):
    line: int
    cells: Mapping[str, str | None]


class Damage(NamedTuple):
    line: int
    reason: str
    content: str


def to_batches(records: Iterable[Record | Damage]) -> Iterator[pa.Table]:
    waiting: list[Record | Damage] = []
    names: dict[str, object] = {}
    size = 0
    for record in records:
        waiting.append(record)
        if isinstance(record, Damage):
            size += len(record.content)
        else:
            names.update(record.cells)
            size += sum(map(len, filter(None, record.cells.values())))
        rows = len(waiting)
        if size > BATCH_BYTES or rows >= BATCH_ROWS or rows * len(names) > _BATCH_CELLS:
            yield _batch(waiting, names)
            waiting, names, size = [], {}, 0
    if waiting:
        yield _batch(waiting, names)


def _batch(records: list[Record | Damage], names: Iterable[str]) -> pa.Table:
    cells = [record.cells if isinstance(record, Record) else {} for record in records]
    columns = {name: strings([row.get(name) or None for row in cells]) for name in names}
    damage = [record if isinstance(record, Damage) else None for record in records]
    # A batch without a column could not tell how many rows it has.
    if any(damage) or not columns:
        columns[LINE] = pa.array([row and row.line for row in damage], pa.int64())
        columns[REASON] = strings([row.reason if row else None for row in damage])
        columns[CONTENT] = strings([row.content if row else None for row in damage])
    return pa.table(columns)


def strings(values: Sequence[str | None]) -> pa.Array:
    """Half of a cut emoji cannot be stored. U+FFFD takes its place, so offsets still hold."""
    try:
        return pa.array(values, pa.string())
    except UnicodeEncodeError:
        return pa.array([value and storable(value) for value in values], pa.string())


def storable(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def undecoded(line: int, content: str, encoding: str) -> Damage | None:
    """The damage, if the content has bytes that decoding with `surrogateescape` set aside."""
    if content.isascii() or not _SURROGATE.search(content):
        return None
    return Damage(line, f"it has bytes that are not {encoding}, so try --encoding", content)


def cell_text(value: object) -> str | None:
    """A value as someone would have typed it; None for what is missing."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def as_text(column: Any) -> pa.Array:
    """A column of any type as one array of strings."""
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    kind = column.type
    if pa.types.is_timestamp(kind):
        # Arrow needs a time zone database to print a zone, and Windows has none.
        text = column.cast(pa.timestamp(kind.unit)).cast(pa.string())
        return pc.replace_substring_regex(
            text, r"(\.0+)?$", "Z" if kind.tz else "", max_replacements=1
        )
    if not pa.types.is_floating(kind):
        try:
            return column.cast(pa.string())
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            pass
    distinct = column.dictionary_encode() if kind in (pa.float32(), pa.float64()) else None
    if distinct is None:
        return strings([cell_text(value) for value in column.to_pylist()])
    # By way of text, a float32's 4.1 does not become 4.099999904632568.
    numbers = distinct.dictionary.cast(pa.string()).to_pylist()
    return strings([cell_text(float(number)) for number in numbers]).take(distinct.indices)


def has_text(column: pa.Array) -> pa.Array:
    """True where a string is more than white space; never null."""
    blank = pc.or_(pc.utf8_is_space(column), pc.equal(pc.binary_length(column), 0))
    return pc.invert(blank.fill_null(True))
