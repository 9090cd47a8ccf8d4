"""JSON Lines."""

import json
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa

from absa_core.storage.cell_text import finite


def write_jsonl(batches: Iterable[pa.Table], schema: pa.Schema, path: Path) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=_in_json).encode
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        for batch in batches:
            for row in zip(*map(plain_values, batch.columns), strict=True):
                line = encode(dict(zip(schema.names, row, strict=True)))
                # JSON allows these as they are, but many programs end a line at them.
                for mark in "\x85\u2028\u2029":
                    line = line.replace(mark, f"\\u{ord(mark):04x}")
                stream.write(line + "\n")


def plain_values(column: pa.ChunkedArray) -> list[Any]:
    """Python's values, with None for NaN and infinity, which neither JSON nor Excel has."""
    if pa.types.is_floating(column.type):
        # By way of text, a float32's 0.9 does not become 0.8999999761581421.
        column = column.cast(pa.string()).cast(pa.float64())
    elif not pa.types.is_nested(column.type):
        return list(column.to_pylist())
    return [finite(value) for value in column.to_pylist()]


def _in_json(value: object) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)
