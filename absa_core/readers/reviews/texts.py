"""Reviews in memory. A list of texts has no columns to choose, so it skips the readers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from absa_core.readers.reviews.identity import (
    UNDATED,
    combine,
    hash_texts,
    is_substantial,
    occurrences,
    spell,
)
from absa_core.storage.cell_text import strings
from absa_core.storage.schemas import REVIEWS, with_provenance

_SCHEMA = with_provenance(REVIEWS, {})


def as_reviews(reviews: Any) -> pa.Table:
    """What `api.as_reviews` gives, without the readers' import and spool for a list of texts."""
    if isinstance(reviews, list | tuple) and all(isinstance(it, str | None) for it in reviews):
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
