"""A copy is what one export says of one review, with the keys that it is known again by."""

import json
from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from absa_core.dataset.rollups import ADDED_NAMES
from absa_core.readers.reviews.days import days_of, written_days
from absa_core.readers.reviews.identity import UNDATED, hash_texts, is_substantial
from absa_core.storage.schemas import REVIEWS

BLOCK_REVIEWS = 20_000

TEXT_HASH = "absa.text"
"""Of the exact text, since offsets index it."""
WORDS, DUPLICATE_KEY = "absa.words", "absa.duplicate_key"
"""Of the text whatever its line ends. The second is null for a short text."""
WRITTEN_DAY, DAY = "absa.written_day", "absa.day"
"""The first outlasts a change of `date_order`, the second a change of the dates' format."""
ID, SERIES = "absa.id", "absa.series"
"""The id as an export gave it, and a number shared by the exports that agree on their ids."""
EXPORT, EXPORTED = "absa.export", "absa.exported"

KEYS = pa.schema(
    [
        (TEXT_HASH, pa.binary()),
        (WORDS, pa.uint64()),
        (DUPLICATE_KEY, pa.uint64()),
        (WRITTEN_DAY, pa.int64()),
        (DAY, pa.int64()),
        (ID, pa.string()),
    ]
)
PRIVATE = pa.schema([*KEYS, (SERIES, pa.int64()), (EXPORT, pa.int64()), (EXPORTED, pa.int64())])
COPIES = pa.schema([*REVIEWS, *PRIVATE])


def keys_of(reviews: pa.Table) -> pa.Table:
    texts = reviews["text"].combine_chunks()
    words, written = hash_texts(texts), written_days(reviews["date_raw"].combine_chunks())
    read = days_of(reviews["date"].combine_chunks())
    columns = [
        [blake2b((text or "").encode(), digest_size=16).digest() for text in texts.to_pylist()],
        words,
        pa.array(words, mask=~is_substantial(texts)),
        written,
        np.where((written == UNDATED) | (read == UNDATED), written, read),
        reviews["review_id"],
    ]
    return pa.table(columns, KEYS)


def as_copies(reviews: pa.Table, own: pa.Table) -> pa.Table:
    """`own` has the private columns, and any of the reviews' that it replaces."""
    table = pa.table(
        [(own if it in own.schema.names else reviews)[it] for it in COPIES.names], COPIES
    )
    for name in reviews.column_names:
        if name not in COPIES.names:
            new = name
            while new.casefold() in ADDED_NAMES or new in table.column_names:
                new = f"input_{new}"
            table = table.append_column(new, _as_text(reviews[name]))
    return table


def as_reviews(stored: pa.Table, originals: pa.ChunkedArray, schema: pa.Schema) -> pa.Table:
    """Return a block as a reviews table with exactly the given columns."""
    columns = dict(zip(stored.column_names, stored.columns, strict=True))
    columns["duplicate_of"] = originals
    return pa.table(
        [columns.get(field.name, pa.nulls(len(stored), field.type)) for field in schema], schema
    )


def newest(tables: Iterable[pa.Table]) -> pa.Table:
    """Each row's copy from the latest export; of two in one export, the later."""
    table = pa.concat_tables(tables, promote_options="default")
    order = np.lexsort([table[name].to_numpy() for name in (EXPORT, EXPORTED, "row")])
    return table.take(order[np.diff(table["row"].to_numpy()[order], append=-1) != 0])


def among(table: pa.Table, rows: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.isin(table["row"].to_numpy(), rows)


def by_block(table: pa.Table) -> dict[str, pa.Table]:
    numbers = table["row"].to_numpy() // BLOCK_REVIEWS
    return {
        f"block-{number:06d}.parquet": table.filter(numbers == number)
        for number in np.unique(numbers)
    }


def constant(number: int, count: int) -> pa.Array:
    return pa.repeat(pa.scalar(number, pa.int64()), count)


def of_export(table: pa.Table, number: int) -> pa.Table:
    return table.filter(pc.equal(table[EXPORT], number))


def _as_text(column: pa.ChunkedArray) -> pa.Array:
    """One export's numbers are another's text, and a dataset's column has one type."""
    try:
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        cells = column.to_pylist()
        return pa.array(
            [it if it is None else json.dumps(it, default=str) for it in cells], "string"
        )
