"""JSON objects as rows, with nested fields under dotted names."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import Any

from absa_core import limits
from absa_core.readers.cells import Damage, Record
from absa_core.readers.files import check_width, nested_too_deep
from absa_core.readers.formats.json_values import Value
from absa_core.readers.names import clean_name, unused_name
from absa_core.storage.cell_text import cell_text


class _TooDeepError(Exception):
    pass


def json_records(
    name: str, values: Iterable[Value | Damage], wanted: Collection[str]
) -> Iterator[Record | Damage]:
    """A list stays whole, as JSON, unless a `wanted` name such as `posts.0.text` goes into it."""
    prefixes = tuple(column.casefold() for column in wanted)
    seen: set[str] = set()
    for item in values:
        if isinstance(item, Damage):
            yield item
        elif isinstance(item.value, list):
            yield Damage(item.line, "it is a list, not an object", cell_text(item.value) or "")
        elif isinstance(item.value, dict):
            cells: dict[str, str | None] = {}
            check_width(name, len(item.value))
            try:
                _flatten(item.value.items(), "", 1, prefixes, cells)
            except _TooDeepError:
                raise nested_too_deep(f"Line {item.line:,} of {name}") from None
            seen.update(cells)
            check_width(name, len(seen))
            yield Record(item.line, cells)
        else:
            yield Record(item.line, {} if item.value is None else {"text": cell_text(item.value)})


def _flatten(
    fields: Iterable[tuple[Any, Any]],
    prefix: str,
    depth: int,
    wanted: tuple[str, ...],
    cells: dict[str, str | None],
) -> None:
    if depth > limits.MAX_NESTING:
        raise _TooDeepError
    for key, value in fields:
        name = prefix + _name(key)
        if isinstance(value, dict):
            _flatten(value.items(), f"{name}.", depth + 1, wanted, cells)
            continue
        if isinstance(value, list):
            if any(column.startswith(f"{name.casefold()}.") for column in wanted):
                _flatten(enumerate(value), f"{name}.", depth + 1, wanted, cells)
                continue
            _check_depth(value, depth)
        if name in cells and len(cells) <= limits.MAX_COLUMNS:
            name = unused_name(name, {taken.casefold() for taken in cells})
        cells[name] = cell_text(value)


def _check_depth(value: list[Any], depth: int) -> None:
    level: list[Any] = [value]
    while level:
        depth += 1
        if depth > limits.MAX_NESTING:
            raise _TooDeepError
        inner = (c for p in level for c in (p.values() if isinstance(p, dict) else p))
        level = [child for child in inner if isinstance(child, dict | list)]


@lru_cache(maxsize=4096)
def _name(key: object) -> str:
    return clean_name(key) or "column_1"
