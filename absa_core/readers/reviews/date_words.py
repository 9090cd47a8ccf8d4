"""The words in dates, in the commonest languages of the web. dateparser knows them.

Its parser is asked for relative dates only, which are few. It takes milliseconds for a value, and
reads "Reviewed in Denmark on July 4, 2020" as a day in April.
"""

import re
import unicodedata
from collections import defaultdict
from datetime import date, datetime, time
from functools import cache
from importlib import import_module
from typing import Any

MONTHS = "january february march april may june july august september october november december"
ENGLISH_MONTHS = {
    name[:letters]: number
    for number, name in enumerate(MONTHS.split(), 1)
    for letters in (3, 4, len(name))
}

# Croatian is the next, and its `listopad` is not the Polish or Czech one.
_LANGUAGES = 33
# As in `5 de marzo`, `1er mai` and `1º maggio`. dateparser's own list would join `Room 12 on May`.
_BETWEEN_PARTS = ("d", "de", "del", "e", "er", "o", "го")
_ZONES_OF_SEVERAL_MEANINGS = ("amt", "ast", "cst", "ect", "gst", "ist", "lmt", "sst")


def in_english(text: str) -> str:
    """`14 de marzo de 2024` becomes `14 march 2024`. The text is in lower case."""
    if re.search(r"(day|week|month|year)s? ago", text):
        return text  # and not Spanish for August

    def translated(found: re.Match[str]) -> str:
        if (word := found[0]) in ENGLISH_MONTHS:
            return word
        return "" if word in _BETWEEN_PARTS else _months().get(_unaccented(word), word)

    return " ".join(re.sub(r"[^\W\d_]+", translated, text).split())


def relative(text: str, as_of: date) -> tuple[datetime, str] | None:
    """The day of `3 months ago` or of `gestern`, and its period: day, week, month or year."""
    pattern, languages = _relative_phrases()
    if not (phrase := pattern.search(text)):
        return None
    # From the day's end, "5 hours ago" is still that day.
    now = datetime(as_of.year, as_of.month, as_of.day, 23, 59, 59)
    text = re.sub(r"(?<=mo|wk|yr)s ago", " ago", text)  # dateparser has these in the singular only
    found = _relative_parser(languages[phrase[0]], now).get_date_data(text)
    if not found.date_obj or found.date_obj.date() > now.date():
        return None
    return datetime.combine(found.date_obj.date(), time()), found.period


@cache
def zone_offsets() -> dict[str, int]:
    """Seconds east of UTC, by the zone's abbreviation in lower case."""
    from dateparser.timezones import timezone_info_list

    zones = (zone for group in timezone_info_list for zone in group["timezones"])
    return {name.lower(): east for name, east in zones} | dict.fromkeys(
        _ZONES_OF_SEVERAL_MEANINGS, 0
    )


def _unaccented(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))


@cache
def _locales() -> dict[str, dict[str, Any]]:
    from dateparser.data import language_order

    data = "dateparser.data.date_translation_data"
    return {code: import_module(f"{data}.{code}").info for code in language_order[:_LANGUAGES]}


@cache
def _months() -> dict[str, str]:
    """A name that means two months in two languages is left out."""
    meanings = defaultdict(set)
    for locale in _locales().values():
        for month in MONTHS.split():
            for name in locale[month]:
                meanings[_unaccented(name.lower())].add(month)
    return {name: min(months) for name, months in meanings.items() if len(months) == 1}


@cache
def _relative_phrases() -> tuple[re.Pattern[str], dict[str, tuple[str, ...]]]:
    """What marks a date as relative, such as `ago` and `hier`, and the languages that have it."""
    languages: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for code, locale in _locales().items():
        named = [phrase for group in locale["relative-type"].values() for phrase in group]
        for phrase in {*locale.get("ago", ()), *named}:
            languages[phrase] += (code,)
    phrases = "|".join(map(re.escape, sorted(languages, key=len, reverse=True)))
    return re.compile(rf"\b(?:{phrases})\b"), languages


@cache
def _relative_parser(languages: tuple[str, ...], now: datetime) -> Any:
    from dateparser import DateDataParser

    settings = {"PARSERS": ["relative-time"], "IGNORE_SURROUNDING_TEXT": True, "TIMEZONE": "UTC"}
    return DateDataParser(languages, settings=settings | {"RELATIVE_BASE": now})
