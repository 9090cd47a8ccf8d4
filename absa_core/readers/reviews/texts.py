"""Reviews in memory. A list of texts has no columns to choose, so it skips the readers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from absa_core.readers.reviews.identity import (
    SUBSTANTIAL_CHARS,
    UNDATED,
    combine,
    hash_text,
    hash_texts,
    is_substantial,
    occurrences,
    spell,
)
from absa_core.storage.cell_text import strings
from absa_core.storage.schemas import REVIEWS, with_provenance

_SCHEMA = with_provenance(REVIEWS, {})
_TEXT = str | None
_64_BITS = 2**64 - 1


def are_texts(reviews: Any) -> bool:
    return isinstance(reviews, list | tuple) and all(isinstance(it, _TEXT) for it in reviews)


def as_reviews(reviews: Any) -> pa.Table:
    """What `api.as_reviews` gives, without the readers' import and spool for a list of texts."""
    if are_texts(reviews):
        return _of_texts(reviews) if reviews else REVIEWS.empty_table()
    from absa_core.readers.reviews import api

    return api.as_reviews(reviews)


def _of_texts(texts: Sequence[str | None]) -> pa.Table:
    """With the ids and repeats that a file of these texts alone would have."""
    text, count = strings(texts), len(texts)
    keys = hash_texts(text)
    first, number = occurrences(keys)
    ids = spell(combine(combine(keys, np.full(count, UNDATED)), number))
    columns = {
        "row": pa.array(np.arange(count, dtype=np.int64)),
        "review_id": ids,
        "text": text,
        "damaged": pa.array(np.zeros(count, bool)),
    }
    if number.any():
        original = (number == 0) | ~is_substantial(text)
        columns["duplicate_of"] = ids.take(pa.array(first, mask=original))
    filled = [
        columns[it.name] if it.name in columns else pa.nulls(count, it.type) for it in REVIEWS
    ]
    return pa.Table.from_arrays(filled, schema=_SCHEMA)


def identities(texts: Sequence[str | None]) -> tuple[list[str], list[str | None]]:
    """The `review_id` and `duplicate_of` of `as_reviews`, which for a few texts is far slower."""
    ids: list[str] = []
    originals: list[str | None] = []
    by_key: dict[int, list[str]] = {}
    for text in texts:
        trimmed = (text or "").strip()
        key = hash_text(trimmed.encode())
        alike = by_key.setdefault(key, [])
        ids.append(f"h{_combine(_combine(key, UNDATED), len(alike)):016x}")
        originals.append(alike[0] if alike and len(trimmed) >= SUBSTANTIAL_CHARS else None)
        alike.append(ids[-1])
    return ids, originals


def _combine(key: int, number: int) -> int:
    """`combine`, of one hash and one number."""
    mixed = (key + (number + 1) * 0x9E3779B97F4A7C15) & _64_BITS
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = ((mixed ^ (mixed >> shift)) * factor) & _64_BITS
    return mixed ^ (mixed >> 31)
