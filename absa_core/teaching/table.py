"""The one table between teachers and students: a row for each opinion that a teacher sees."""

from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

from absa_core.records import SENTIMENTS

LABELS_FILE = "labels.parquet"
UNLISTED = ""
"""The aspect of an opinion on the business as a whole, or on something that is not listed."""
MIN_CONFIDENCE = 0.01
"""A teacher may leave out an opinion that is less likely, which then counts as this likely."""

LABELS = pa.schema(
    [
        ("sentence", pa.string()),
        ("aspect", pa.string()),
        ("confidence", pa.float32()),
        *((sentiment, pa.float32()) for sentiment in SENTIMENTS),
        *(
            (f"{span}_{end}", pa.int32())
            for span in ("target", "opinion")
            for end in ("start", "end")
        ),
    ]
)
"""`confidence` is the probability that the sentence holds the opinion, and the three sentiments
are a distribution, given that it does. An aspect with no row is absent from the sentence, and a
sentence with no opinion has one `UNLISTED` row of confidence 0. Offsets count the sentence's
characters; a span of no length says that there is none. A null says that the teacher has no view.
"""

Row = dict[str, Any]


def opinion_row(
    sentence: str,
    aspect: str | None,
    sentiment: str | None,
    target: tuple[int, int] | None = None,
    opinion: tuple[int, int] | None = None,
    confidence: float = 1,
) -> Row:
    """The row of an opinion whose sentiment is certain, or not known at all."""
    row: Row = {"sentence": sentence, "aspect": aspect, "confidence": confidence}
    if sentiment:
        row |= {name: float(name == sentiment) for name in SENTIMENTS}
    for name, span in (("target", target), ("opinion", opinion)):
        if span:
            row |= {f"{name}_start": span[0], f"{name}_end": span[1]}
    return row


def label_table(rows: Iterable[Mapping[str, Any]]) -> pa.Table:
    return pa.Table.from_pylist(list(rows), LABELS)


def by_sentence(table: pa.Table) -> dict[str, list[Row]]:
    """The rows of each sentence, in the table's order."""
    grouped: dict[str, list[Row]] = {}
    for row in table.to_pylist():
        grouped.setdefault(row["sentence"], []).append(row)
    return grouped
