"""Join what a model found to the reviews it was found in."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from absa_core.readers.reviews.texts import identities
from absa_core.storage.migrations import prefix_reserved
from absa_core.storage.schemas import FIELD_STARTS, FINDINGS, OPINIONS, REVIEWS, with_provenance

_FOUND = pa.schema([("index", pa.int64()), *FINDINGS])
_OPINION, _NAMES = pa.struct(OPINIONS), OPINIONS.names


def found_table(found: Mapping[str, list[Any]]) -> pa.Table:
    """What `find_opinions` gave, as `opinions_table` takes it."""
    return pa.Table.from_pydict(found, _FOUND)


def opinions_of_texts(
    texts: Sequence[str | None], found: Mapping[str, list[Any]], model_version: str
) -> pa.Table:
    """What `opinions_table` gives for a few texts, without a call to Arrow for each column."""
    (ids, originals), index = identities(texts), found["index"]
    columns = {
        **found,
        "row": index,
        "review_id": [ids[it] for it in index],
        "duplicate_of": [originals[it] for it in index],
        "model_version": [model_version] * len(index),
    }
    empty = [None] * len(index)
    rows = list(zip(*[columns.get(name, empty) for name in _NAMES], strict=True))
    batch = pa.RecordBatch.from_struct_array(pa.array(rows, _OPINION))
    return pa.Table.from_batches([batch], _stamped(model_version))


@lru_cache(maxsize=16)
def _stamped(model_version: str) -> pa.Schema:
    return with_provenance(OPINIONS, {"model_version": model_version})


def opinions_table(reviews: pa.Table, found: pa.Table, model_version: str) -> pa.Table:
    """Return the opinions table.

    `found` has `index`, a position in `reviews`, and those columns of `FINDINGS` that the model
    fills. It holds at least one row for each review, in order.
    """
    # A reviews table that an earlier release saved may use a name that has since become ours.
    reviews = reviews.rename_columns(prefix_reserved(reviews.column_names, ours=REVIEWS.names))
    beside = reviews.drop_columns("text").take(found["index"])
    columns = {name: beside[name] for name in beside.column_names}
    for field in FINDINGS:
        has = field.name in found.column_names
        columns[field.name] = (found[field.name] if has else pa.nulls(len(found))).cast(field.type)
    columns["status"] = pc.if_else(beside["damaged"], "damaged", columns["status"])
    columns["field"] = _fields(columns.get(FIELD_STARTS), columns["sentence_start"])
    columns["model_version"] = pa.repeat(pa.scalar(model_version), len(found))
    others = [field for field in reviews.schema if field.name not in (*REVIEWS.names, FIELD_STARTS)]
    schema = with_provenance(pa.schema([*OPINIONS, *others]), {"model_version": model_version})
    return pa.table([columns[name] for name in schema.names], schema=schema)


def _fields(field_starts: pa.ChunkedArray | None, sentence_starts: pa.ChunkedArray) -> pa.Array:
    """The input's column that each sentence came from: the last that starts at or before it."""
    if field_starts is None:
        return pa.nulls(len(sentence_starts), pa.string())
    names = [
        [name for name, start in json.loads(starts).items() if start <= at][-1]
        if starts and at is not None
        else None
        for starts, at in zip(field_starts.to_pylist(), sentence_starts.to_pylist(), strict=True)
    ]
    return pa.array(names, pa.string())
