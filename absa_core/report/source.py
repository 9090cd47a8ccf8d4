"""Take in a table of opinions, and refuse one that figures cannot be drawn from."""

import json
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from absa_core.errors import InputError
from absa_core.readers.opinion_files import read_opinions
from absa_core.storage.migrations import upgrade_opinions
from absa_core.storage.schemas import METADATA_KEY, OPINIONS, read_provenance

Opinions: TypeAlias = str | Path | pa.Table | pd.DataFrame

_OPTIONAL = {"source", "duplicate_of", "date", "date_precision", "rating", "date_raw", "rating_raw"}


def as_opinions(opinions: Opinions) -> pa.Table:
    """The table with every column of `OPINIONS` in its type, scored by one model."""
    name = str(opinions) if isinstance(opinions, str | Path) else "The table"
    try:
        if isinstance(opinions, pd.DataFrame):
            opinions = pa.Table.from_pandas(opinions, preserve_index=False)
        table = opinions if isinstance(opinions, pa.Table) else read_opinions(opinions)
        table = _typed(upgrade_opinions(table), name)
    except pa.ArrowException as error:
        raise InputError(
            f"{name} cannot be read as opinions: {error}. Give what `absa analyze` wrote."
        ) from error
    versions = sorted(pc.unique(table["model_version"]).drop_null().to_pylist())
    if len(versions) > 1:
        raise InputError(
            f"{name} mixes the model versions {', '.join(versions[:5])}, so a change of model "
            "would look like a trend. Analyze all the reviews again with one model."
        )
    return table


def _typed(table: pa.Table, name: str) -> pa.Table:
    # What pandas noted of its own types would undo the casts.
    table = table.replace_schema_metadata({METADATA_KEY: json.dumps(read_provenance(table.schema))})
    for field in OPINIONS:
        if field.name in table.column_names:
            column = table[field.name]
            if column.null_count == len(column):
                column = pa.nulls(len(table), field.type)
            elif pa.types.is_timestamp(column.type):
                column = pc.local_timestamp(column)
            # A timestamp may lose what is finer than a millisecond.
            typed = column.cast(field.type, safe=field.name != "date")
            table = table.set_column(table.column_names.index(field.name), field, typed)
        elif field.name in _OPTIONAL:
            table = table.append_column(field, pa.nulls(len(table), field.type))
        else:
            raise InputError(
                f"{name} has no column {field.name!r}, so it is not a table of opinions. "
                "Run `absa analyze` on the reviews, and give what it writes."
            )
    return table
