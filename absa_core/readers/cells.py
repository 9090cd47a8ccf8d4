"""Rows as a format gives them, and the batches of cells that they are gathered into.

A batch is a table under the input's own column names. Where it has damaged rows, their cells are
null, and three more columns say what was wrong.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from absa_core import limits
from absa_core.storage.cell_text import SURROGATE, strings

# `clean_names` removes control characters, so no input's column has one of these names.
LINE, REASON, CONTENT = DAMAGE_COLUMNS = ("\0line", "\0reason", "\0content")

BATCH_BYTES = 4 * limits.MIB
BATCH_ROWS = 16_384
_BATCH_CELLS = 1 << 19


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


def undecoded(line: int, content: str, encoding: str) -> Damage | None:
    """The damage, if the content has bytes that decoding with `surrogateescape` set aside."""
    if content.isascii() or not SURROGATE.search(content):
        return None
    return Damage(line, f"it has bytes that are not {encoding}, so try --encoding", content)


def has_text(column: pa.Array) -> pa.Array:
    """True where a string is more than white space; never null."""
    blank = pc.or_(pc.utf8_is_space(column), pc.equal(pc.binary_length(column), 0))
    return pc.invert(blank.fill_null(True))
