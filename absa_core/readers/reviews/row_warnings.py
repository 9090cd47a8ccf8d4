"""Count the rows that give cause for doubt, so that each cause makes one warning."""

from collections import Counter

import pyarrow as pa

_WORDINGS = {
    "order": "have dates such as {value!r}, left empty since the column does not show whether day "
    "or month comes first. Give --date-order dmy or --date-order mdy.",
    "as_of": "have dates such as {value!r}, which were left empty. Give the day of the export, as "
    "in --as-of 2024-06-30.",
    "form": "have dates such as {value!r}, which could not be read and were left empty. If the "
    "column is the wrong one, give --date-column.",
    "rating": "have ratings such as {value!r}, which could not be read and were left empty. If the "
    "column is the wrong one, give --rating-column.",
    "spill": "spill into columns that have no name, as with {value!r}. An unquoted separator has "
    "probably cut their text short and shifted their other cells; export them again.",
    "title": 'have a title but no text. Give --title-column "{value}" to analyse titles too.',
    "garbled": "have garbled characters, as in {value!r}, and were analysed as they are. Unless "
    "another --encoding mends them, that happened before the file was saved: export it again.",
    "total": "have no text and say {value!r}. They were taken for totals, and given no rating.",
}


class RowWarnings:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def note(self, cause: str, values: pa.Array) -> None:
        """`values` has a string for each such row."""
        if len(values):
            self._counts[cause] += len(values)
            self._examples.setdefault(cause, values[0].as_py()[:60])

    def messages(self, source: str, rows: int) -> list[str]:
        return [
            f"{source}: {count:,} of {rows:,} rows "
            + _WORDINGS[cause].format(value=self._examples[cause])
            for cause, count in self._counts.items()
            # Where most rows fill a column without a name, it is an ordinary column.
            if cause != "spill" or 2 * count <= rows
        ]
