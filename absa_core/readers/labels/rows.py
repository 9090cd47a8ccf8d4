"""Labels in rows: CSV, Excel, JSON Lines, and the format of three lines to a target."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from absa_core import limits
from absa_core.errors import InputError
from absa_core.readers.cells import Damage
from absa_core.readers.files import InputFile, open_input
from absa_core.readers.formats.arrow import parquet_batches
from absa_core.readers.formats.delimited import DelimitedFile
from absa_core.readers.formats.detect import format_of, unreadable
from absa_core.readers.formats.json_values import json_values
from absa_core.readers.formats.lines import numbered_lines
from absa_core.readers.formats.workbook import open_sheet
from absa_core.readers.labels.claims import Claim, ClaimedText
from absa_core.readers.names import key_of
from absa_core.readers.options import ReadOptions
from absa_core.readers.reviews.columns import listed
from absa_core.storage.cell_text import cell_text, storable

Rows = list[tuple[int, Mapping[str, Any]]]
"""Each row's line, and its cells by column name."""

PLACEHOLDER = "$T$"

_SPELLINGS = {
    "text": ("text", "sentence", "review", "reviewtext"),
    "opinions": ("opinions",),
    "aspect": ("aspect", "category", "aspectcategory"),
    "sentiment": ("sentiment", "polarity", "label"),
    "target": ("target", "term", "aspectterm"),
    "start": ("start", "targetstart", "from"),
    "end": ("end", "targetend", "to"),
}


def table_rows(path: str | Path) -> Rows:
    """The rows of a small CSV, Excel, JSON or Parquet file. A damaged row is refused."""
    with open_input(path) as file:
        return rows_of(file)


def rows_of(file: InputFile) -> Rows:
    file.check_size(limits.MAX_DOCUMENT_BYTES)
    options = ReadOptions()
    if (kind := format_of(file)) == "xml":
        raise unreadable(file, "XML")
    if kind == "parquet":
        rows = (row for batch in parquet_batches(file) for row in batch.to_pylist())
        return list(enumerate(rows, 1))
    if kind == "xlsx":
        with open_sheet(file, options) as (sheet, _):
            return _intact(file, sheet.records(), sheet.header.names if sheet.header else ())
    if kind == "json":
        return _intact(file, json_values(file, unwrap=False), ())
    table = DelimitedFile(file, options)
    return _intact(file, table.records(), table.header.names)


def _intact(file: InputFile, items: Iterable[tuple[Any, ...]], names: Iterable[str]) -> Rows:
    rows: Rows = []
    for item in items:
        if isinstance(item, Damage) or not isinstance(item[1], Mapping):
            reason = item.reason if isinstance(item, Damage) else "it is not a JSON object"
            raise InputError(f"{file}, line {item[0]:,}: {reason}. Correct the line, or remove it.")
        rows.append((item[0], {**dict.fromkeys(names), **item[1]}))
    return rows


def claims_in_rows(name: str, rows: Rows) -> tuple[list[ClaimedText], bool]:
    """A text for each row, and whether the rows hold lists of opinions."""
    texts, nested = [], False
    for line, row in rows:
        fields = _fields(row)
        if "text" not in fields or fields.keys().isdisjoint({"sentiment", "opinions"}):
            raise InputError(
                f"{name}, line {line:,} has the fields {listed(list(row))}. A labelled row needs "
                "`text` and either `opinions`, or `sentiment` with `aspect`, `target` or `start` "
                "and `end`."
            )
        nested = nested or "opinions" in fields
        opinions = (fields["opinions"] or []) if "opinions" in fields else [row]
        if not isinstance(opinions, list) or not all(isinstance(o, Mapping) for o in opinions):
            raise InputError(
                f"{name}, line {line:,}: `opinions` must be a list of objects, as in "
                '[{"aspect": "food", "sentiment": "positive"}].'
            )
        claims = [claim for opinion in opinions if (claim := _claim(line, _fields(opinion)))]
        text = storable(cell_text(fields["text"]) or "")
        if PLACEHOLDER in text and len(claims) == 1 and claims[0].target and not claims[0].start:
            texts.append(_filled_in(text, claims[0]))
        else:
            texts.append(ClaimedText(line, text, claims))
    return texts, nested


def has_three_lines(file: InputFile) -> bool:
    if file.suffix == ".txt":
        return PLACEHOLDER in next(numbered_lines(file), (0, ""))[1]
    return file.suffix in (".raw", ".seg")


def read_three_lines(file: InputFile) -> list[ClaimedText]:
    """Each item is the text with `$T$` for its target, the target, and -1, 0 or 1."""
    lines = list(numbered_lines(file))
    texts = []
    for at in range(0, len(lines), 3):
        line = lines[at][0]
        item = [storable(text).strip() for _, text in lines[at : at + 3]]
        if len(item) < 3 or PLACEHOLDER not in item[0]:
            raise InputError(
                f"{file}, line {line:,}: expected three lines: a text with {PLACEHOLDER} in it, "
                "the target, and -1, 0 or 1. Look for a missing line at or just before it."
            )
        sentiment = {"1": "positive", "0": "neutral"}.get(item[2], item[2])
        texts.append(_filled_in(item[0], Claim(line, None, sentiment, item[1])))
    return texts


def _filled_in(text: str, claim: Claim) -> ClaimedText:
    """Where the target is there twice, the label is on the first."""
    start, target = text.index(PLACEHOLDER), claim.target or ""
    placed = replace(claim, start=str(start), end=str(start + len(target)))
    return ClaimedText(claim.line, text.replace(PLACEHOLDER, target), [placed])


def _fields(row: Mapping[str, Any]) -> dict[str, Any]:
    by_key = {key_of(name): value for name, value in row.items()}
    fields = {}
    for field, spellings in _SPELLINGS.items():
        if found := [by_key[spelling] for spelling in spellings if spelling in by_key]:
            fields[field] = found[0]
    return fields


def _claim(line: int, fields: Mapping[str, Any]) -> Claim | None:
    aspect, sentiment, target, start, end = (
        storable(cell_text(fields.get(name)) or "").strip() or None
        for name in ("aspect", "sentiment", "target", "start", "end")
    )
    # SemEval's way to say that there is no target, which its conversions keep.
    if target == "NULL" or (not target and start == end and start in ("0", "-1")):
        target = start = end = None
    claim = Claim(line, aspect, sentiment, target, start, end)
    return claim if aspect or sentiment or claim.has_span else None
