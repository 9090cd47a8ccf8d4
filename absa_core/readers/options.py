"""What a user can say about how review files are read."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """Each is worked out from the file where it is None. The fields are the commands' flags."""

    text_column: str | None = None
    title_column: str | None = None
    id_column: str | None = None
    date_column: str | None = None
    rating_column: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    date_order: str | None = None
    as_of: str | None = None
    skip_damaged: bool = False
