"""Reviews from files or from memory, as one table."""

import hashlib
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq

from absa_core.errors import InputError
from absa_core.readers.options import ReadOptions
from absa_core.readers.paths import Paths, find_inputs
from absa_core.readers.summary import Summary
from absa_core.storage.atomic import atomic_file
from absa_core.storage.schemas import RESERVED_NAMES, REVIEWS

__all__ = ["ReadOptions", "as_reviews", "ingest", "read_reviews"]


def read_reviews(path: Paths, **options: Any) -> pa.Table:
    tables = []
    for file in find_inputs(path):
        if file.suffix == ".parquet":
            table = pq.read_table(file)
        elif file.suffix == ".jsonl":
            table = pyarrow.json.read_json(file)
        elif file.suffix == ".txt":
            table = pa.table({"text": file.read_text(encoding="utf-8").splitlines()})
        else:
            parse = pyarrow.csv.ParseOptions(newlines_in_values=True)
            table = pyarrow.csv.read_csv(file, parse_options=parse)
        tables.append(_standard(table, file.name, options.get("text_column") or "text"))
    table = pa.concat_tables(tables, promote_options="default")
    return table.set_column(0, "row", pa.array(range(len(table)), pa.int64()))


def as_reviews(reviews: Any) -> pa.Table:
    if hasattr(reviews, "columns"):
        return _standard(pa.table(reviews), None, "text")
    texts = [None if t is None or t != t else str(t) for t in reviews]
    return _standard(pa.table({"text": pa.array(texts, pa.string())}), None, "text")


def ingest(
    paths: Paths, options: ReadOptions, out: Path, *, rejects: Path | None = None
) -> Summary:
    table = read_reviews(paths, text_column=options.text_column)
    with atomic_file(out) as partial:
        pq.write_table(table, partial)
    return Summary(rows=len(table), with_text=len(table) - table["text"].null_count)


def _standard(table: pa.Table, source: str | None, text: str) -> pa.Table:
    names, n = table.column_names, len(table)
    if set(REVIEWS.names) <= set(names):
        return table
    if text not in names:
        raise InputError(f"There is no column {text!r} among {names}. Give --text-column.")
    columns = {field.name: pa.nulls(n, field.type) for field in REVIEWS}
    columns |= {"row": range(n), "source": [source] * n, "damaged": [False] * n}
    columns["text"] = table[text]
    columns["review_id"] = [
        hashlib.sha1(f"{i}{t}".encode()).hexdigest()[:16]
        for i, t in enumerate(table[text].to_pylist())
    ]
    used = [name for name in ("review_id", "date", "rating") if name in names]
    columns |= {name: table[name] for name in used}
    if "date" in used:
        columns["date_precision"] = ["day"] * n
    result = pa.table(columns).cast(REVIEWS)
    for name in names:
        if name not in (text, *used):
            new = f"input_{name}" if name in RESERVED_NAMES else name
            result = result.append_column(new, table[name])
    return result
