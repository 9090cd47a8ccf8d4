"""Ratings as they are written, read a column at a time."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

_NUMBER = r"\d+(?:[.,]\d+)?"
_RATING = re.compile(
    rf"[^\d<>#]*?(?P<value>(?:(?<!\S)-)?(?:{_NUMBER}|(?<!\w)\.\d+)(?:e[-+]?\d+)?)"
    rf"(?:(?P<percent> ?%)|(?:[ -]?stars?)?"
    rf" ?(?:/|out of|of|von|sur|de|su|van) ?(?P<scale>{_NUMBER}))?"
    r"\D*"
)
_WORDS = {word: str(n) for n, word in enumerate(["zero", "one", "two", "three", "four", "five"])}


class _Rating(NamedTuple):
    value: float
    scale: float | None


def settle_scale(column: Iterable[pa.Array]) -> float | None:
    """The scale that most values state, as 4/5 and 80% do; None if none does."""
    stated: Counter[float] = Counter()
    for batch in column:
        counts = pc.value_counts(batch.drop_null())
        for text, count in zip(*(part.to_pylist() for part in counts.flatten()), strict=True):
            if (rating := _read(text)) and rating.scale:
                stated[rating.scale] += count
    return max(sorted(stated), key=stated.__getitem__, default=None)


def read_ratings(raw: pa.Array, scale: float | None) -> pa.Array:
    """The numbers as written, but that one on another stated scale is converted to `scale`."""
    distinct = raw.dictionary_encode()
    values = [
        rating
        and (
            rating.value * scale / rating.scale
            if scale and rating.scale and rating.scale != scale
            else rating.value
        )
        for rating in map(_read, distinct.dictionary.to_pylist())
    ]
    return pa.array(values, pa.float64()).take(distinct.indices)


def _read(text: str) -> _Rating | None:
    return _read_short(text) if len(text) <= 80 else None


@lru_cache(maxsize=1 << 12)
def _read_short(text: str) -> _Rating | None:
    text = re.sub(r"(\d?) ?½", lambda half: f"{half[1] or 0}.5", text.replace("−", "-"))
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace("\ufe0f", "").split())
    if stars := re.fullmatch(r"([★⭐* ]+)(0\.5)?[☆✩ ]*", text):
        return _Rating(len(stars[1].replace(" ", "")) + float(stars[2] or 0), None)
    if words := re.fullmatch(rf"({'|'.join(_WORDS)})([ _-]stars?)?", text):
        text = _WORDS[words[1]]
    if not (match := _RATING.fullmatch(text)):
        return None
    value = float(match["value"].replace(",", "."))
    stated = "100" if match["percent"] else match["scale"]
    scale = float(stated.replace(",", ".")) if stated else None
    if not math.isfinite(value) or (scale is not None and not value <= scale > 0):
        return None
    return _Rating(value, scale)
