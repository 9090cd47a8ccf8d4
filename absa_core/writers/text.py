"""CSV that Excel opens rightly, and JSON Lines."""

import json
import math
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from absa_core.readers.cells import as_text
from absa_core.storage.schemas import FORMULA_START


def write_csv(batches: Iterable[pa.Table], schema: pa.Schema, path: Path) -> None:
    names = _defused(pa.array(schema.names)).to_pylist()
    with path.open("wb") as stream:
        # Without the byte-order mark, Excel reads UTF-8 as the local code page.
        stream.write(b"\xef\xbb\xbf")
        pyarrow.csv.write_csv(pa.table([pa.array([], pa.string())] * len(names), names), stream)
        for batch in batches:
            columns = [
                column if _is_number(column.type) else _defused(as_text(column))
                for column in batch.columns
            ]
            options = pyarrow.csv.WriteOptions(include_header=False)
            pyarrow.csv.write_csv(pa.table(columns, names), stream, options)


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
    if not pa.types.is_floating(column.type):
        return list(column.to_pylist())
    # By way of text, a float32's 0.9 does not become 0.8999999761581421.
    numbers = column.cast(pa.string()).cast(pa.float64()).to_pylist()
    return [number if number is not None and math.isfinite(number) else None for number in numbers]


def _is_number(kind: pa.DataType) -> bool:
    return bool(
        pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    )


def _defused(texts: pa.Array) -> pa.Array:
    """Put an apostrophe before what a spreadsheet would run as a formula; -5 is only a number."""
    risky = pc.and_not(
        pc.match_substring_regex(texts, f"^({FORMULA_START})"),
        pc.match_substring_regex(texts, r"^-\d+([.,]\d+)?$"),
    )
    return pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)


def _in_json(value: object) -> str:
    return value.isoformat() if isinstance(value, date) else str(value)
