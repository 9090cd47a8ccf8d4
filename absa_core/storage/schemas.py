"""The columns of the reviews table and of the opinions table, and their provenance."""

import json
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

SCHEMA_VERSION = 2
METADATA_KEY = b"absa"

STATUSES = ("ok", "no_aspect", "empty", "not_english", "other_language", "too_long", "damaged")


_IDENTITY = [
    ("row", pa.int64()),
    ("source", pa.string()),
    ("review_id", pa.string()),
    ("duplicate_of", pa.string()),
]
_CONTEXT = [
    ("date", pa.timestamp("ms")),
    ("date_precision", pa.string()),
    ("rating", pa.float64()),
    ("date_raw", pa.string()),
    ("rating_raw", pa.string()),
]

FINDINGS = pa.schema(
    [
        ("status", pa.string()),
        ("sentence", pa.string()),
        ("sentence_start", pa.int32()),
        ("sentence_end", pa.int32()),
        ("aspect", pa.string()),
        ("aspect_score", pa.float32()),
        ("sentiment", pa.string()),
        ("sentiment_score", pa.float32()),
        ("target", pa.string()),
        ("target_start", pa.int32()),
        ("target_end", pa.int32()),
        ("opinion", pa.string()),
        ("opinion_start", pa.int32()),
        ("opinion_end", pa.int32()),
        ("tone", pa.string()),
        ("language", pa.string()),
    ]
)
"""What a model says of a review."""

REVIEWS = pa.schema([*_IDENTITY, ("text", pa.string()), *_CONTEXT, ("damaged", pa.bool_())])
"""The input's other columns follow these. A damaged row has no text."""

FIELD_STARTS = "absa.fields"
"""One more column of a reviews table whose text joins several: JSON, with where each starts."""

OPINIONS = pa.schema(
    [*_IDENTITY, *FINDINGS, ("field", pa.string()), ("model_version", pa.string()), *_CONTEXT]
)
"""The input's other columns follow these."""

RESERVED_NAMES = frozenset(REVIEWS.names) | frozenset(OPINIONS.names)


def with_provenance(schema: pa.Schema, provenance: Mapping[str, object]) -> pa.Schema:
    """Stamp a schema with its version and with where the table came from."""
    stamp = {**read_provenance(schema), **provenance, "schema_version": SCHEMA_VERSION}
    return schema.with_metadata({METADATA_KEY: json.dumps(stamp)})


def read_provenance(schema: pa.Schema) -> dict[str, Any]:
    """What `with_provenance` stored; empty for a table from elsewhere."""
    return dict(json.loads((schema.metadata or {}).get(METADATA_KEY, "{}")))
