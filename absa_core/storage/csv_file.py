"""CSV that Excel opens rightly."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from absa_core.storage.cell_text import as_text

FORMULA_START = r"[\t\r]|\s*[-=+@＝＋－＠]"
"""A CSV cell that starts so is written behind an apostrophe, lest a spreadsheet run it."""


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
