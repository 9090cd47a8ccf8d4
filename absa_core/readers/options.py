"""What a user can say about how review files are read."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import date

from absa_core.errors import InputError

DATE_ORDERS = ("dmy", "mdy", "ymd")


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """Each is worked out from the file where it is None. The fields are the commands' flags."""

    text_column: str | Sequence[str] | None = None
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

    def __post_init__(self) -> None:
        # One spelling for each choice, since options are compared and go into cache keys.
        several = self.text_columns
        object.__setattr__(self, "text_column", several if several[1:] else (*several, None)[0])
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except LookupError:
            raise InputError(
                f"There is no encoding {self.encoding!r}. Give --encoding a name such as utf-8, "
                "cp1252 or utf-16."
            ) from None
        mark = self.separator_character
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise InputError(
                f"{self.separator!r} cannot separate fields. Give --separator one character such "
                "as , or ; or the word tab."
            )
        if self.date_order not in (None, *DATE_ORDERS):
            raise InputError(
                f"There is no date order {self.date_order!r}. Give --date-order one of "
                f"{', '.join(DATE_ORDERS)}."
            )
        try:
            _ = self.as_of_day
        except ValueError:
            raise InputError(
                f"Cannot read {self.as_of!r} as a day. Write --as-of like 2024-06-30."
            ) from None

    @property
    def text_columns(self) -> tuple[str, ...]:
        given = self.text_column
        return (given,) if isinstance(given, str) else tuple(dict.fromkeys(given or ()))

    @property
    def separator_character(self) -> str | None:
        return "\t" if self.separator in ("tab", r"\t") else self.separator

    @property
    def as_of_day(self) -> date | None:
        return None if self.as_of is None else date.fromisoformat(self.as_of)


def without_flags(message: str) -> str:
    """Name each reading flag as the key that a project file or a form has for it."""
    flags = "|".join(field.name.replace("_", "-") for field in fields(ReadOptions))
    example = r'"[^"\n]*"|[dmy]{3}\b|[\d-]{10}|utf-[\w-]+'

    def key(found: re.Match[str]) -> str:
        value = "true" if found[1] == "skip-damaged" else found[2]
        return f"`reading.{found[1].replace('-', '_')}{f': {value}' if value else ''}`"

    message = message.replace("or repeat that to read several", "or list several")
    return re.sub(rf"(?<= )--({flags})\b(?: ({example}))?", key, message)
