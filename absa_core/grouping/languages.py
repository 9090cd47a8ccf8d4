"""The word classes and stemmer of a language, from `languages.yaml`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import yaml
from nltk.stem.snowball import SnowballStemmer

from absa_core.text import english
from absa_core.text.rules import ENGLISH

VERDICT = "good | bad"
"""The scale of the words that judge without saying why."""

_ENGLISH_CLASSES = {
    # "Too sweet" is a complaint, and "sweet" is not.
    "fillers": (english.INTENSIFIERS - {"too"}) | english.SUBJECTS | english.ADVERBS | {"and"},
    "articles": english.DETERMINERS,
    "copulas": english.COPULAS,
    "negators": english.NEGATORS,
    "function_words": english.FUNCTION_WORDS | {"enough"},
}


@dataclass(frozen=True, slots=True)
class Language:
    """`vague` and `poles` hold stems. A pole is a scale's name, and 1 or -1 for its end.

    `verdicts` has the plainest word for each sentiment.
    """

    stem: Callable[[str], str]
    adjectives_first: bool
    fillers: frozenset[str]
    hedges: frozenset[tuple[str, ...]]
    articles: frozenset[str]
    copulas: frozenset[str]
    negators: frozenset[str]
    lacks: frozenset[str]
    excess: frozenset[str]
    function_words: frozenset[str]
    vague: frozenset[str]
    verdicts: Mapping[str, str]
    troubles: str
    poles: Mapping[str, list[tuple[str, int]]]

    def is_content(self, word: str) -> bool:
        return word not in self.function_words and any(map(str.isalpha, word))

    def names_something(self, word: str) -> bool:
        return self.is_content(word) and self.stem(word) not in self.vague


@cache
def language(code: str) -> Language:
    """Of a language that the file lacks, every word is a content word and its own stem."""
    known = _file().get(code, {})
    given = _ENGLISH_CLASSES if code == ENGLISH else {}

    def words(name: str) -> frozenset[str]:
        return frozenset(known.get(name, "").split()) | given.get(name, frozenset())

    stem = lru_cache(100_000)(SnowballStemmer(known["stemmer"]).stem if known else str)
    poles: dict[str, list[tuple[str, int]]] = {}
    for scale, sides in known.get("opposites", {}).items():
        for end, side in zip((1, -1), sides.split("|"), strict=True):
            for word in side.split():
                poles.setdefault(stem(word), []).append((f"<{scale}>", end))
    for end, side in ((1, "good"), (-1, "bad")):
        for root in set(map(stem, words(side))):
            poles.setdefault(root, []).append((VERDICT, end))
    plainest = {"positive": "good", "negative": "bad"} if known else {}
    fillers = (words("fillers") | words("articles") | words("copulas")) - words("negators")
    return Language(
        stem=stem,
        adjectives_first=known.get("adjectives_first", False),
        fillers=fillers,
        hedges=frozenset(tuple(it.split()) for it in known.get("hedges", ())),
        articles=words("articles"),
        copulas=words("copulas"),
        negators=words("negators"),
        lacks=words("lacks"),
        excess=words("excess"),
        function_words=words("function_words") | words("negators") | fillers,
        vague=frozenset(map(stem, words("good") | words("bad") | words("vague"))),
        verdicts={sentiment: known[side].split()[0] for sentiment, side in plainest.items()},
        troubles=known.get("troubles", "{}"),
        poles=poles,
    )


@cache
def _file() -> dict[str, dict[str, Any]]:
    return dict(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")))
