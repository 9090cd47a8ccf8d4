"""What a column's name says of its role."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

JOINER = " - "
VERSIONS = ("original", "plain", "translated")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TEXT = _words("text review comment body content feedback verbatim message opinion testimonial")
_TEXT |= _words("sentence tweet pro con")
_TITLE = _words("title headline heading header summary subject")
_ID = _words("id uuid guid")
_RATING = _words("rating star score overall grade nps rate rated")
_DATE = _words("date datetime time timestamp created published posted submitted written reviewed")
_DATE |= _words("month year day at when updated modified")

# Words that say that the column is about something other than the review itself.
_ELSEWHERE = _words(
    "reply replied owner developer manager management author birth joined scraped crawled "
    "count total num number helpful helpfulness vote like url link image photo"
)
_NOT_TEXT = _words(
    "name type status language lang source category sentiment label length address location city "
    "country email tag version username"
)
_NOT_RATING = _words("avg average mean sentiment confidence distribution")
# Some of these name a text too, or mean something else in English, so the values must decide.
_FOREIGN_RATING = _words(
    "puntuación puntuacion calificación calificacion valoración valoracion estrellas note étoiles "
    "etoiles bewertung sterne valutazione voto stelle nota avaliação estrelas beoordeling sterren"
)
_OF_A_REVIEW = _words("review comment feedback response respondent submission record unique tweet")


@lru_cache(maxsize=8192)
def words_of(name: str) -> frozenset[str]:
    """`reviews.dateAdded` has the words review, date and added."""
    # Feeds wrap each value in an object, as in `content.label`.
    name = re.sub(r"(?<=.)\.(label|value)$", "", name)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    words: set[str] = set()
    for word in re.findall(r"[^\W_]+", spaced.casefold()):
        joined = re.fullmatch(r"(review|comment|star)(text|body|title|id|date|time|rating)", word)
        words.update(joined.groups() if joined else [word])
    return frozenset(
        word[:-1] if word[:-1] in _KNOWN and word[-1] == "s" else word for word in words
    )


_KNOWN = _TEXT | _TITLE | _ID | _RATING | _DATE | _ELSEWHERE | _NOT_TEXT


def key_of(name: str) -> str:
    """Equal for names that differ only in case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def keys_of_parts(name: str) -> set[str]:
    """The keys of `Q2` and of `Why?` in `Q2 - Why?`, a name that joins two header rows."""
    top, joined, below = name.partition(JOINER)
    return {key_of(top), key_of(below)} - {""} if joined else set()


def is_title(name: str) -> bool:
    return bool(words_of(name) & _TITLE)


def is_review_title(name: str) -> bool:
    """`Review title`, but not `product_title`."""
    return is_title(name) and words_of(name) <= _TITLE | _OF_A_REVIEW


def rules_out_text(name: str) -> bool:
    words = words_of(name)
    # A question such as "What did you like about your time here?" may hold any word.
    if len(words) > 4 and " " in name.strip():
        return False
    if {"response", "from"} <= words or {"product", "description"} <= words:
        return True
    return bool(words & (_ELSEWHERE | _NOT_TEXT | _ID | _RATING | {"date", "time"}))


def is_text(name: str) -> bool:
    return bool(words_of(name) & _TEXT) and not is_title(name) and not rules_out_text(name)


def is_plainly_text(name: str) -> bool:
    """`Review text`, but neither `Customer reviews` nor `No comment`."""
    words = words_of(name)
    return bool(words) and words <= _TEXT


def id_rank(name: str) -> int:
    """Higher for a likelier name, and 0 for a name that does not fit; so too below."""
    words = words_of(name)
    if not words & _ID or not words <= _ID | _OF_A_REVIEW:
        return 0
    return 1 + bool(words & _OF_A_REVIEW) + ("review" in words)


def date_rank(name: str) -> int:
    words = words_of(name)
    if not words & _DATE or words & _ELSEWHERE:
        return 0
    if words & {"updated", "modified"} or words - {"review"} <= {"month", "year", "day"}:
        return 1
    if not words <= _DATE | _OF_A_REVIEW | _words("of on utc iso unix"):
        return 2
    return 3 + bool(words & {"date", "datetime"}) + ("review" in words)


def rating_rank(name: str) -> int:
    words = words_of(name)
    if not words & _RATING or words & (_ELSEWHERE | _NOT_RATING | _ID | {"date"}):
        return 0
    plain = words <= _RATING | _OF_A_REVIEW | {"user", "customer", "reviewer"}
    return 1 + 2 * plain + bool(words & {"rating", "star"})


def is_foreign_rating(name: str) -> bool:
    return len(words_of(name)) == 1 and words_of(name) <= _FOREIGN_RATING


def version_of(name: str) -> str:
    """Which of a text's versions the column is: one of `VERSIONS`."""
    if words_of(name) & {"translated", "translation"}:
        return "translated"
    return "original" if "original" in words_of(name) else "plain"


def roles_named(names: Iterable[str]) -> int:
    """How many of the five roles the names cover."""
    short = [name for name in names if len(name) <= 40]
    tests = (is_text, is_title, id_rank, date_rank, rating_rank)
    return sum(any(map(test, short)) for test in tests)


def clean_names(names: Iterable[object]) -> list[str]:
    """Distinct names: the third column without one is `column_3`, a second `note` is `note_2`."""
    cleaned: list[str] = []
    taken: set[str] = set()
    for position, given in enumerate(names, 1):
        name = clean_name(given) or f"column_{position}"
        cleaned.append(unused_name(name, taken))
        taken.add(cleaned[-1].casefold())
    return cleaned


def clean_name(name: object) -> str:
    return " ".join(re.sub("[\0-\x1f\ufeff\ud800-\udfff]", " ", str(name)).split())


def unused_name(name: str, taken: set[str]) -> str:
    """`taken` is case-folded, since SQL and spreadsheets do not tell `Note` from `note`."""
    candidate, number = name, 1
    while candidate.casefold() in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def is_unnamed(name: str) -> bool:
    return re.fullmatch(r"column_\d+", name) is not None
