"""Dates as they are written, read a column at a time.

Arrow reads ISO 8601. The other forms are patterns here, since dateparser and dateutil cannot read
`Jul-18` or Excel's days, read `Room 12 in May 2023` as May 12 or not at all, and turn `12/25/2024`
round though the column has the day first.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from absa_core.readers.cells import has_text
from absa_core.readers.reviews.date_words import ENGLISH_MONTHS, in_english, relative, zone_offsets

_EPOCH = datetime(1970, 1, 1)
_EXCEL_EPOCH = datetime(1899, 12, 30)
_MILLISECOND = timedelta(milliseconds=1)
_YEARS = range(1900, 2200)
_LONGEST = 120

_MONTH = rf"(?<![a-z])(?P<m>{'|'.join(ENGLISH_MONTHS)})(?![a-z])"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_YEAR, _ANY_YEAR = r"(?P<y>\d{4})", r"(?P<y>\d{4}|\d\d)"
_GAP = r"[-/., ']{0,3}"
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)")
    for form in (
        rf"{_YEAR}[-/.年년] ?(?P<m>\d\d?)[-/.月월] ?{_DAY}",
        rf"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}",
        rf"{_DAY}(?: of)?{_GAP}{_MONTH}{_GAP}{_ANY_YEAR}",
        rf"{_MONTH}{_GAP}{_DAY}[-/., ']{{1,3}}{_ANY_YEAR}",
        rf"{_MONTH}(?: of)?{_GAP}{_YEAR}",
        rf"{_YEAR}{_GAP}{_MONTH}",
        # "Jul-18" is how Excel shows a month; "Jul 18" is a day without its year.
        rf"^{_MONTH}(?:-| ?')(?P<y>\d\d)$",
        rf"^{_YEAR}[-/.年] ?(?P<m>\d\d?)月?$",
        rf"^(?P<m>\d\d?)[-/.]{_YEAR}$",
        r"^(?P<y>(?:19|20)\d\d)(?:(?P<m>\d\d)(?P<d>\d\d)?)?(?:\.0)?$",
    )
]
_UNORDERED = re.compile(r"(?<![\d/.-])(\d\d?)(?:[-/.] ?| )(\d\d?)(?:[-/.,] ?| )(\d{4}|\d\d)(?!\d)")
_NUMBER_AND_WORD = re.compile(r"\d.*[^\W\d]|[^\W\d].*\d")
_CLOCK = (
    r"^(?P<before>.*?)(?:^|[t ,_]+)(?P<h>[01]?\d|2[0-4]):(?P<m>[0-5]\d)"
    r"(?::(?P<s>[0-6]\d(?:\.\d+)?))?"
    r" ?(?:(?P<half>[ap])\.?m\b\.?)? ?(?:z|utc|gmt)?"
    r" ?(?:(?P<sign>[-+])(?P<zh>\d\d?):?(?P<zm>\d\d)?\b|(?P<zone>[a-z]{3,4})\b)?(?P<after>.*)$"
)


class Dates(NamedTuple):
    moment: pa.Array
    precision: pa.Array


class _Date(NamedTuple):
    moment: datetime
    precision: str


def settle_order(column: Iterable[pa.Array]) -> str | None:
    """`dmy` or `mdy`, if the column's dates like 03/04/2024 show which; else None."""
    fits: Counter[tuple[bool, bool]] = Counter()
    for batch in column:
        distinct = pc.unique(batch.drop_null())
        if _iso(distinct) is not None:
            continue
        for day in pc.unique(_split_clock(distinct)[0]).to_pylist():
            if day and _UNORDERED.search(day):
                dmy, mdy = _read_day(day, "dmy", None), _read_day(day, "mdy", None)
                if dmy != mdy:
                    fits[dmy is not None, mdy is not None] += 1
    day_first, month_first = fits[True, False], fits[False, True]
    if not fits:
        return "dmy"  # which makes no difference
    # A slip in one date of fifty does not unsettle the rest.
    if max(day_first, month_first) > 50 * min(day_first, month_first):
        return "dmy" if day_first > month_first else "mdy"
    return None


def read_dates(raw: pa.Array, order: str | None, as_of: date | None) -> Dates:
    """Times with a zone become UTC. What cannot be read becomes null."""
    if (moment := _iso(raw)) is not None:
        precision = pa.repeat("day", len(raw))
        if moment.null_count:
            precision = pc.if_else(moment.is_valid(), precision, None)
        return Dates(moment, precision)
    distinct = raw.dictionary_encode()
    days, clock = _split_clock(distinct.dictionary)
    days = days.dictionary_encode()
    read = [_read_day(day, order, as_of) for day in days.dictionary.to_pylist()]
    since = pa.array([day and (day.moment - _EPOCH) // _MILLISECOND for day in read], pa.int64())
    moment = pc.add(since.take(days.indices), clock).cast(pa.timestamp("ms"))
    at = days.indices.take(distinct.indices)
    return Dates(
        moment.take(distinct.indices),
        pa.array([day and day.precision for day in read], pa.string()).take(at),
    )


def why_unread(raw: pa.Array, read: Dates, order: str | None) -> dict[str, pa.Array]:
    """The values that stayed null, by what they lack: `order`, `as_of` or a known `form`."""
    unread = raw.filter(pc.and_(has_text(raw), read.moment.is_null()))
    causes = {}
    orders = ("dmy", "mdy") if order is None else ()
    for cause, trials in (("order", orders), ("as_of", (order,))):
        readable = pa.repeat(False, len(unread))
        for trial in trials if len(unread) else ():
            again = read_dates(unread, trial, _EPOCH.replace(2000) if cause == "as_of" else None)
            readable = pc.or_(readable, again.moment.is_valid())
        causes[cause], unread = unread.filter(readable), unread.filter(pc.invert(readable))
    return causes | {"form": unread}


def _iso(raw: pa.Array) -> pa.Array | None:
    """The usual case, at Arrow's speed: every value is ISO 8601, all with a zone or all without."""
    if raw.null_count == len(raw):
        return pa.nulls(len(raw), pa.timestamp("ms"))
    first = raw.drop_null()[:1]
    for zone in (None, "UTC"):
        try:
            # A failing cast is slow, since it goes on through every value.
            first.cast(pa.timestamp("us", zone))
            moment = raw.cast(pa.timestamp("us", zone)).cast(pa.timestamp("ms"), safe=False)
        except pa.ArrowInvalid:
            continue
        ends = pc.min_max(moment).values()
        return moment if all(pc.year(end).as_py() in _YEARS for end in ends) else None
    return None


def _split_clock(raw: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The values without their time of day, and that time in milliseconds after UTC midnight.

    Nearly every time in a column differs while its days are few, so only days are left to Python.
    """
    raw = pc.if_else(pc.less_equal(pc.utf8_length(raw), _LONGEST), raw, "")
    raw = pc.replace_substring_regex(pc.utf8_lower(raw), r"[\s\pZ]+", " ")
    parts = pc.extract_regex(raw, _CLOCK)
    part = dict(zip((field.name for field in parts.type), parts.flatten(), strict=True))

    def number(name: str) -> np.ndarray:
        text = part[name].fill_null("")
        return np.asarray(pc.if_else(pc.equal(text, ""), "0", text).cast(pa.float64()))

    def equals(name: str, value: str) -> np.ndarray:
        return np.asarray(pc.equal(part[name].fill_null(""), value))

    hours = np.where(equals("half", ""), number("h"), number("h") % 12 + 12 * equals("half", "p"))
    east = (number("zh") + number("zm") / 60) * np.where(equals("sign", "-"), -1, 1)
    seconds = (hours - east) * 3600 + number("m") * 60 + number("s")
    word = part["zone"]
    if pc.any(has_text(word)).as_py():
        zones = zone_offsets()
        named = pa.array(zones.values()).take(pc.index_in(word, pa.array(zones.keys())))
        seconds -= np.asarray(named.fill_null(0))
        # A word that is no zone may be the month, as in "10:30 Mar 5, 2024".
        word = pc.if_else(named.is_valid(), "", word)
    rest = pc.binary_join_element_wise(part["before"], word, part["after"], " ")
    return pc.coalesce(rest, raw), pa.array(np.round(seconds * 1000).astype(np.int64))


@lru_cache(maxsize=1 << 15)
def _read_day(text: str, order: str | None, as_of: date | None) -> _Date | None:
    text = " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split()).strip(" •·")
    try:
        found = _calendar_date(text, order) or _counted(text)
        if (not found or found.precision != "day") and _NUMBER_AND_WORD.search(text):
            found = _calendar_date(in_english(text), None) or found
        found = found or _relative(text, as_of)
    except (ValueError, OverflowError):
        return None
    return found if found and found.moment.year in _YEARS else None


def _calendar_date(text: str, order: str | None) -> _Date | None:
    for form in _FORMS:
        if match := form.search(text):
            return _dated(*(match.groupdict().get(part) for part in "ymd"))
    if order and (match := _UNORDERED.search(text)):
        return _dated(*(match[order.index(part) + 1] for part in "ymd"))
    return None


def _dated(year: str | None, month: str | None, day: str | None) -> _Date:
    number = int(year or 0)
    if len(year or "") == 2:
        number += 2000 if number < 69 else 1900
    month_number = ENGLISH_MONTHS.get(month or "jan") or int(month or 1)
    precision = "day" if day else "month" if month else "year"
    return _Date(datetime(number, month_number, int(day or 1)), precision)


def _counted(text: str) -> _Date | None:
    """Excel's days, or seconds since 1970 or their thousandths, millionths or billionths."""
    if not re.fullmatch(r"[0-9]+([.,][0-9]+)?(e\+?[0-9]+)?", text):
        return None
    number = float(text.replace(",", "."))
    if 20_000 <= number < 80_000:
        return _Date(_EXCEL_EPOCH + timedelta(seconds=round(number * 86_400)), "day")
    for per_second in (1, 1e3, 1e6, 1e9):
        if 5e8 <= number / per_second < 4e9:
            return _Date(_EPOCH + timedelta(seconds=number / per_second), "day")
    return None


def _relative(text: str, as_of: date | None) -> _Date | None:
    if as_of is None or not (found := relative(text, as_of)):
        return None
    day, period = found
    if period in ("month", "year"):
        return _Date(day.replace(month=day.month if period == "month" else 1, day=1), period)
    return _Date(day, "day")
