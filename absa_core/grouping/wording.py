"""Reduce targets and opinion words to their distinct wordings: "so RUDE!" is "rude"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from absa_core.common.arrays import Ints
from absa_core.grouping.languages import VERDICT, Language, language
from absa_core.grouping.spelling import corrections
from absa_core.text.rules import ANY_LANGUAGE, ENGLISH, PLAIN_ENGLISH
from absa_core.text.sentences import split

MAX_CHARS = 120
NUMBER, NOT = "#", "not"

_FIGURE = re.compile(r"[$€£]?\d[\d.,:/-]*\+?")
_UNREAL = {"under", "could", "should"}
"""What "could be warm" is not."""

_DEGREES = {"over": 1, "under": -1}
_UNRELATED = ("<heat>", "<seasoning>", "<loudness>", "<brightness>", "<price>")
"""Scales that never say the same, though an encoder finds "too hot" much like "too salty"."""


@dataclass(frozen=True, slots=True)
class Wording:
    """`text` is the commonest spelling of `key`, and `words` are its content words.

    `poles` holds 1 or -1 for each scale on which it takes a side: "cold" and "not hot" take one
    side, and "too hot" the other. `verdict` is that side, or 0, between good and bad.
    """

    key: str
    text: str
    words: tuple[str, ...]
    poles: dict[str, int]
    vague: bool
    verdict: int
    language: Language


def read_wordings(texts: pd.Series, languages: pd.Series) -> tuple[Ints, list[Wording]]:
    """Each text's number among the wordings. Number 0 is the empty wording."""
    lowered = texts.astype("string").fillna("").str.slice(0, MAX_CHARS).str.lower()
    pairs = pd.DataFrame({"text": lowered, "language": languages}).groupby(["text", "language"])
    sizes = pairs.size()
    spellings, codes = (sizes.index.get_level_values(it).tolist() for it in (0, 1))
    rules = PLAIN_ENGLISH if set(codes) <= {ENGLISH} else ANY_LANGUAGE
    corpus = split(spellings, whole=True, rules=rules)
    uses = np.bincount(
        corpus.sentences.values, sizes.to_numpy()[corpus.sentences.owners], len(corpus.words)
    )
    right = corrections(dict(zip(corpus.words, uses.astype(int).tolist(), strict=True)))
    known = [_unaccented(right.get(word, word)) for word in corpus.words]
    tokens = [known[number] for number in corpus.sentences.values.tolist()]
    bounds, starts, ends = (
        it.tolist() for it in (corpus.sentences.bounds, corpus.starts, corpus.ends)
    )

    numbers, found = {"": 0}, [Wording("", "", (), {}, True, 0, language(""))]
    of_spelling = np.zeros(len(spellings), int)
    for row in np.argsort(-sizes.to_numpy(), kind="stable").tolist():
        tongue = language(codes[row])
        kept = [at for at in range(bounds[row], bounds[row + 1]) if _counts(tokens, at, tongue)]
        words = [tokens[at] for at in kept]
        key = " ".join(_stem(word, tongue) for word in words)
        if key not in numbers:
            numbers[key] = len(found)
            first = kept[0]
            if tokens[first] == NOT and first > bounds[row] and ends[first - 1] == starts[first]:
                first -= 1  # "n't" is no word by itself.
            text = _FIGURE.sub(
                "…", " ".join(spellings[row][starts[first] : ends[kept[-1]]].split())
            )
            found.append(_wording(key, text, words, tongue))
        of_spelling[row] = numbers[key]
    return of_spelling[pairs.ngroup().to_numpy()], found


def _unaccented(word: str) -> str:
    """Reviewers often leave accents out."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)) or word


def _counts(tokens: Sequence[str], at: int, tongue: Language) -> bool:
    word = tokens[at]
    if word in tongue.fillers or not word[0].isalnum():
        return False
    return tongue.hedges.isdisjoint([(tokens[at - 1], word), tuple(tokens[at : at + 2])])


def _stem(word: str, tongue: Language) -> str:
    return NUMBER if word[0].isdigit() else NOT if word in tongue.negators else tongue.stem(word)


def _wording(key: str, text: str, words: Sequence[str], tongue: Language) -> Wording:
    content = tuple(word for word in words if tongue.is_content(word))
    vague = all(tongue.stem(word) in tongue.vague for word in content)
    poles = _poles(words, tongue)
    verdict = poles.pop(VERDICT, 0)
    return Wording(key, text, content, poles, vague, verdict * vague, tongue)


def _poles(words: Sequence[str], tongue: Language) -> dict[str, int]:
    """Any word is a scale of its own: "too salty" and "needs salt" are its ends."""
    sides: Counter[str] = Counter()
    alone = sum(map(tongue.is_content, words)) == 1
    sign = 1
    for word in words:
        if word in tongue.negators or word in tongue.lacks or word in _UNREAL:
            sign = -1
        elif tongue.is_content(word):
            for scale, end in tongue.poles.get(tongue.stem(word), ()):
                sides[scale] += sign * end
            prefix = next((it for it in _DEGREES if word.startswith(it) and len(word) > 8), "")
            if alone or sign < 0 or prefix:
                root = tongue.stem(word.removeprefix(prefix)).removesuffix("i")
                sides[root] += sign * _DEGREES.get(prefix, 1)
            sign = 1
    if len(own := [it for it in _UNRELATED if sides[it]]) == 1:
        sides.update({f"on {it}": 1 if it in own else -1 for it in _UNRELATED})
    return {scale: 1 if side > 0 else -1 for scale, side in sides.items() if side}
