"""Values of any type as the text that a cell would show."""

import json
import math
import re
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

SURROGATE = re.compile("[\ud800-\udfff]")


def strings(values: Sequence[str | None]) -> pa.Array:
    """Half of a cut emoji cannot be stored. U+FFFD takes its place, so offsets still hold."""
    try:
        return pa.array(values, pa.string())
    except UnicodeEncodeError:
        return pa.array([value and storable(value) for value in values], pa.string())


def storable(text: str) -> str:
    return SURROGATE.sub("\ufffd", text)


def cell_text(value: object) -> str | None:
    """A value as someone would have typed it; None for what is missing."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool | list | tuple | dict):
        return json.dumps(finite(value), ensure_ascii=False, default=str)
    return str(value)


def finite(value: Any) -> Any:
    """The value with None for each NaN and infinity in it, which JSON does not have."""
    if isinstance(value, list | tuple):
        return [finite(item) for item in value]
    if isinstance(value, dict):
        return {key: finite(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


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
