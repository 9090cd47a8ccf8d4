"""The account that a reading of review files gives of itself."""

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(slots=True)
class FileSummary:
    """How one file was read. `columns` gives the input's name for `text`, `id`, `date`, ...

    Where the text joins several columns, `columns` has the first and `text_columns` has them all.
    """

    path: str
    format: str
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_line: int | None = None
    columns: dict[str, str | None] = field(default_factory=dict)
    text_columns: list[str] = field(default_factory=list)
    other_columns: list[str] = field(default_factory=list)
    rows: int = 0
    damaged: int = 0


@dataclass(slots=True)
class ReadSummary:
    """Every row is one of `with_text`, `empty` and `damaged`; `duplicates` have text."""

    rows: int = 0
    with_text: int = 0
    empty: int = 0
    damaged: int = 0
    duplicates: int = 0
    dated: int = 0
    rated: int = 0
    files: list[FileSummary] = field(default_factory=list)
    rejects: str | None = None
    warnings: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
