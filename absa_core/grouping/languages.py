"""The word classes and stemmer of a language, from `languages.yaml`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import yaml
from nltk.stem.snowball import SnowballStemmer

from absa_core.text import english
from absa_core.text.rules import ENGLISH

VERDICT = "good | bad"
"""The scale of the words that judge without saying why."""

_WORDS = 100_000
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
    """`vague`, `linking`, `measures`, `numerals` and `poles` hold stems.

    A pole is a scale's name, and 1 or -1 for its end. `verdicts` has the plainest word for each
    sentiment.
    """

    stem: Callable[[str], str]
    adjectives_first: bool
    fillers: frozenset[str]
    hedges: frozenset[tuple[str, ...]]
    articles: frozenset[str]
    copulas: frozenset[str]
    negators: frozenset[str]
    lacks: frozenset[str]
    undeniers: frozenset[str]
    excess: frozenset[str]
    function_words: frozenset[str]
    vague: frozenset[str]
    linking: frozenset[str]
    measures: frozenset[str]
    numerals: frozenset[str]
    verdicts: Mapping[str, str]
    troubles: str
    poles: Mapping[str, list[tuple[str, int]]]

    # A report asks these of a few thousand words, a million times.
    is_content: Callable[[str], bool] = field(init=False)
    names_something: Callable[[str], bool] = field(init=False)
    ends_denial: Callable[[str], bool] = field(init=False)

    def __post_init__(self) -> None:
        for name in ("is_content", "names_something", "ends_denial"):
            object.__setattr__(self, name, lru_cache(_WORDS)(getattr(self, f"_{name}")))

    def _is_content(self, word: str) -> bool:
        return word not in self.function_words and any(map(str.isalpha, word))

    def _names_something(self, word: str) -> bool:
        return self.is_content(word) and self.stem(word) not in self.vague

    def _ends_denial(self, word: str) -> bool:
        """In "doesn't get hot" and "doesn't last long", the verb does not."""
        stem = self.stem(word)
        light = stem in self.linking or (stem in self.measures and stem not in self.poles)
        return word in self.undeniers or (self.names_something(word) and not light)


@cache
def language(code: str) -> Language:
    """Of a language that the file lacks, every word is a content word and its own stem."""
    known = _file().get(code, {})
    given = _ENGLISH_CLASSES if code == ENGLISH else {}

    def words(name: str) -> frozenset[str]:
        return frozenset(known.get(name, "").split()) | given.get(name, frozenset())

    stem = lru_cache(_WORDS)(SnowballStemmer(known["stemmer"]).stem if known else str)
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
        undeniers=words("undeniers"),
        linking=frozenset(map(stem, words("linking"))),
        measures=frozenset(map(stem, words("measures"))),
        numerals=frozenset(map(stem, words("numerals"))),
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
