"""A label table that a team filled with its own tool, checked row by row."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from absa_core.errors import InputError
from absa_core.limits import MAX_REVIEW_CHARS
from absa_core.readers.labels.rows import table_rows
from absa_core.records import SENTIMENTS
from absa_core.storage.cell_text import cell_text, storable
from absa_core.teaching.table import LABELS, UNLISTED, Row, label_table, opinion_row
from absa_core.text.quoting import find_quoted

SUM_TOLERANCE = 0.02
"""Of the three sentiments' probabilities, which a tool may have rounded."""

Cells = Mapping[str, str]


def read_label_table(path: Path, aspects: Collection[str]) -> pa.Table:
    """Read CSV, Excel, JSON Lines or Parquet. The first row that is wrong is refused."""
    names = {name.casefold(): name for name in aspects}
    rows = []
    for line, cells in table_rows(path):
        try:
            rows.append(_row(_typed(cells), names))
        except InputError as error:
            raise InputError(f"{path}, line {line:,}: {error}") from None
    if not any(row["confidence"] for row in rows):
        raise InputError(f"There is no opinion in {path}. Check that it is the right file.")
    return label_table(rows)


def _typed(cells: Mapping[str, Any]) -> Cells:
    typed = {str(name).strip().lower(): storable(cell_text(it) or "") for name, it in cells.items()}
    if not {"sentence", "aspect"} <= typed.keys():
        raise InputError(
            f"a label table needs the columns `sentence` and `aspect`. It may have `sentiment`, "
            f"`target`, `opinion` and {', '.join(f'`{it}`' for it in LABELS.names[2:])}."
        )
    return {name: it if name == "sentence" else it.strip() for name, it in typed.items()}


def _row(cells: Cells, names: Mapping[str, str]) -> Row:
    sentence, aspect = cells["sentence"], cells["aspect"]
    if not sentence.strip() or len(sentence) > MAX_REVIEW_CHARS:
        raise InputError(
            f"the sentence is empty, or over {MAX_REVIEW_CHARS:,} characters. Remove the row."
        )
    if aspect and aspect.casefold() not in names:
        raise InputError(
            f"the aspect is {aspect[:40]!r}. Write one of {', '.join(names.values())}, or leave "
            "it empty for an opinion on something else."
        )
    sentiments = _sentiments(cells)
    given = _probability(cells, "confidence")
    confidence = float(bool(aspect or sentiments)) if given is None else given
    target, words = _span(cells, "target"), _span(cells, "opinion")
    name = names[aspect.casefold()] if aspect else UNLISTED
    return opinion_row(sentence, name, None, target, words, confidence) | sentiments


def _sentiments(cells: Cells) -> dict[str, float]:
    shares = {it: share for it in SENTIMENTS if (share := _probability(cells, it)) is not None}
    if shares:
        if abs((total := sum(shares.values())) - 1) > SUM_TOLERANCE:
            raise InputError(f"{', '.join(shares)} add up to {total:.3g}. Make them add up to 1.")
        return {it: shares.get(it, 0) / total for it in SENTIMENTS}
    if (sentiment := cells.get("sentiment", "").lower()) not in ("", *SENTIMENTS):
        raise InputError(f"the sentiment is {sentiment[:40]!r}. Write {', '.join(SENTIMENTS)}.")
    return {it: float(it == sentiment) for it in SENTIMENTS} if sentiment else {}


def _span(cells: Cells, name: str) -> tuple[int, int] | None:
    sentence, quoted = cells["sentence"], cells.get(name, "")
    start, end = (_number(cells, f"{name}_{side}") for side in ("start", "end"))
    if start is None and end is None:
        if quoted and not (span := find_quoted(quoted, sentence)):
            raise InputError(f"the {name} {quoted[:40]!r} is not in the sentence. Copy it exactly.")
        return span if quoted else None
    if start is not None and end is not None and 0 <= start <= end <= len(sentence):
        held = sentence[int(start) : int(end)]
        if not (start % 1 or end % 1) and quoted in ("", held.strip()):
            return (int(start), int(end)) if held else (0, 0)
    raise InputError(
        f"{name}_start and {name}_end do not mark {repr(quoted[:40]) if quoted else 'words'} in "
        "the sentence. Count its characters from 0, with the end one past the last, or leave both "
        "empty."
    )


def _probability(cells: Cells, column: str) -> float | None:
    if (value := _number(cells, column)) is not None and not 0 <= value <= 1:
        raise InputError(f"`{column}` is {value:g}. Give a probability, from 0 to 1.")
    return value


def _number(cells: Cells, column: str) -> float | None:
    try:
        return float(cells[column].replace(",", ".")) if cells.get(column) else None
    except ValueError:
        raise InputError(f"`{column}` is {cells[column][:40]!r}. Write a number.") from None
