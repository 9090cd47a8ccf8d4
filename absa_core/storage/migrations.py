"""Bring tables that an earlier release wrote up to today's columns."""

from collections.abc import Collection, Sequence

import pyarrow as pa

from absa_core.storage.schemas import OPINIONS, RESERVED_NAMES

FIRST_OPINIONS = (
    "row", "source", "review_id", "duplicate_of", "status", "sentence", "sentence_start",
    "sentence_end", "aspect", "aspect_score", "sentiment", "sentiment_score", "target",
    "target_start", "target_end", "model_version", "date", "date_precision", "rating", "date_raw",
    "rating_raw",
)  # fmt: skip
"""The columns of schema 1, which every table of opinions has."""

_LATER = [field for field in OPINIONS if field.name not in FIRST_OPINIONS]


def upgrade_opinions(table: pa.Table) -> pa.Table:
    """Give a table of any schema the later columns; those that it lacks are null."""
    names, metadata = opinion_names(table.schema), table.schema.metadata
    if names != table.column_names:
        table = table.rename_columns(names).replace_schema_metadata(metadata)
    for field in _LATER:
        if field.name not in table.column_names:
            before = OPINIONS.names[: OPINIONS.names.index(field.name)]
            place = sum(name in table.column_names for name in before)
            table = table.add_column(place, field, pa.nulls(len(table), field.type))
    return table


def opinion_names(schema: pa.Schema) -> list[str]:
    """The table's names, with a prefix on an input's column whose name has since become ours."""
    names = list(schema.names)
    # By the columns, since CSV, Excel and pandas keep no version. An input's columns come last.
    if {"opinion", "opinion_start", "tone", "language"} <= {*names} or "model_version" not in names:
        return names
    return prefix_reserved(names, ours={*FIRST_OPINIONS, *names[: names.index("model_version")]})


def prefix_reserved(
    names: Sequence[str], ours: Collection[str], reserved: Collection[str] = RESERVED_NAMES
) -> list[str]:
    """Rename as reading a file does today: the input's `Language` becomes `input_Language`."""
    renamed = list(names)
    for place, name in enumerate(names):
        if name not in ours and name.casefold() in reserved:
            free = name
            while free.casefold() in {it.casefold() for it in renamed}:
                free = f"input_{free}"
            renamed[place] = free
    return renamed
