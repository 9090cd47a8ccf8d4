"""Reduce targets and opinion words to their distinct wordings: "so RUDE!" is "rude"."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from absa_core.common.arrays import Ints, Ragged
from absa_core.grouping.denial import DENIED, EXCESSIVE, PLAIN
from absa_core.grouping.languages import VERDICT, Language, language
from absa_core.grouping.spelling import corrections
from absa_core.text.corpus import Corpus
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


class Wording(NamedTuple):
    """`text` is the commonest spelling of `key`, and `words` are its content words.

    `judging` is its commonest spelling as an opinion: "crowded", where `text` is "crowd".
    `poles` holds 1 or -1 for each scale on which it takes a side: "cold" and "not hot" take one
    side, and "too hot" the other. `verdict` is that side, or 0, between good and bad.
    """

    key: str
    text: str
    judging: str
    words: tuple[str, ...]
    poles: dict[str, int]
    vague: bool
    verdict: int
    language: Language

    @property
    def stance(self) -> int:
        tongue, words = self.language, self.text.split()
        if NOT in self.key.split() or not tongue.lacks.isdisjoint(words):
            return DENIED
        return PLAIN if tongue.excess.isdisjoint(words) else EXCESSIVE

    @property
    def counts(self) -> bool:
        """It holds one reviewer's number: "two hours"."""
        return NUMBER in self.key or not self.language.numerals.isdisjoint(self.key.split())

    @property
    def measures(self) -> bool:
        """It says how much, and not of what: "low", "two hours"."""
        return self.counts or not self.language.measures.isdisjoint(self.key.split())


def read_wordings(
    texts: pd.Series, languages: pd.Series, judging: int = 0
) -> tuple[Ints, list[Wording]]:
    """Each text's number among the wordings. Number 0 is the empty wording.

    The first `judging` texts are opinions. If that is given, only their wordings get `poles`.
    """
    of_text, distinct = pd.factorize(texts.astype("string").fillna(""))
    lowered, spelt = pd.factorize(distinct.str.slice(0, MAX_CHARS).str.lower(), sort=True)
    of_code, known_codes = pd.factorize(languages, sort=True)
    rows, pairs = pd.factorize(lowered[of_text] * len(known_codes) + of_code, sort=True)
    spellings = spelt[pairs // max(len(known_codes), 1)].tolist()
    codes = known_codes[pairs % max(len(known_codes), 1)].tolist()
    sizes, judgments = np.bincount(rows), np.bincount(rows[: judging or None], minlength=len(pairs))
    rules = PLAIN_ENGLISH if set(known_codes) <= {ENGLISH} else ANY_LANGUAGE
    corpus = split(spellings, whole=True, rules=rules)
    uses = np.bincount(corpus.sentences.values, sizes[corpus.sentences.owners], len(corpus.words))
    right = corrections(dict(zip(corpus.words, uses.astype(int).tolist(), strict=True)))
    known = np.array([_unaccented(right.get(word, word)) for word in corpus.words], object)
    keys, edges, said = _keys(corpus, known, codes)

    def text_of(row: int) -> str:
        return _FIGURE.sub("…", " ".join(spellings[row][slice(*edges[row])].split()))

    order = np.argsort(-sizes, kind="stable")
    numbers = np.zeros(len(sizes), int)
    numbers[order] = pd.factorize(np.append("", keys[order]))[0][1:]
    firsts = order[np.unique(numbers[order], return_index=True)[1]]
    order = np.argsort(-judgments, kind="stable")
    judges = order[np.unique(numbers[order], return_index=True)[1]]
    found = [Wording("", "", "", (), {}, True, 0, language(""))]
    for row, judge, judged in zip(
        *(it.tolist() for it in (firsts, judges, judgments[judges])), strict=True
    ):
        if keys[row]:
            text = text_of(row)
            alike = not judged or judge == row or codes[judge] != codes[row]
            both = text, text if alike else text_of(judge)
            found.append(_wording(keys[row], *both, said[row], language(codes[row]), bool(judged)))
    return numbers[rows], found


def _keys(
    corpus: Corpus, known: NDArray[np.object_], codes: Sequence[str]
) -> tuple[NDArray[np.object_], list[list[int]], list[list[str]]]:
    """For each text: its stems, where its words that count start and end, and those words."""
    ids, owners = corpus.sentences.values, corpus.sentences.owners
    kept, stems = np.zeros(len(ids), bool), np.empty(len(ids), object)
    for code in set(codes):
        tongue, own = language(code), np.array([it == code for it in codes])[owners]
        counts = np.array([it not in tongue.fillers and it[0].isalnum() for it in known], bool)[ids]
        for one, other in tongue.hedges:
            hedge = (known == one)[ids] & np.append(known == other, False)[
                corpus.sentences.shifted(1, -1)
            ]
            counts &= ~(hedge | np.roll(hedge, 1))
        kept[own] = counts[own]
        stems[own] = np.array([_stem(it, tongue) for it in known], object)[ids[own]]
    places = Ragged(np.arange(len(ids)), corpus.sentences.bounds).where(kept)
    spans = list(pairwise(places.bounds.tolist()))
    keys, words = stems[kept].tolist(), known[ids[kept]].tolist()
    edges, filled = np.zeros((len(spans), 2), int), places.lengths > 0
    first, last = (places.values[it[filled]] for it in (places.bounds[:-1], places.bounds[1:] - 1))
    # "n't" is no word by itself.
    joined = (first > corpus.sentences.bounds[:-1][filled]) & (known == NOT)[ids[first]]
    first = first - (joined & (corpus.ends[first - 1] == corpus.starts[first]))
    edges[filled] = np.column_stack([corpus.starts[first], corpus.ends[last]])
    joined_keys = np.array([" ".join(keys[a:b]) for a, b in spans], object)
    return joined_keys, edges.tolist(), [words[a:b] for a, b in spans]


def _unaccented(word: str) -> str:
    """Reviewers often leave accents out."""
    if word.isascii():
        return word
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)) or word


def _stem(word: str, tongue: Language) -> str:
    return NUMBER if word[0].isdigit() else NOT if word in tongue.negators else tongue.stem(word)


def _wording(
    key: str, text: str, judging: str, words: Sequence[str], tongue: Language, judged: bool
) -> Wording:
    content = tuple(filter(tongue.is_content, words))
    vague = not any(map(tongue.names_something, content))
    poles = poles_of(words, tongue) if judged else {}
    verdict = poles.pop(VERDICT, 0)
    if poles and len(own := [it for it in _UNRELATED if it in poles]) == 1:
        poles |= {f"on {it}": 1 if it in own else -1 for it in _UNRELATED}
    return Wording(key, text, judging, content, poles, vague, verdict * vague, tongue)


def poles_of(words: Sequence[str], tongue: Language) -> dict[str, int]:
    """Any word is a scale of its own: "too salty" and "needs salt" are its ends."""
    sides: dict[str, int] = {}
    alone = sum(map(tongue.is_content, words)) == 1
    sign = 1
    for word in words:
        if word in tongue.negators or word in tongue.lacks or word in _UNREAL:
            sign = -1
        elif word in tongue.undeniers:
            sign = 1
        elif tongue.is_content(word):
            stem = tongue.stem(word)
            for scale, end in tongue.poles.get(stem, ()):
                sides[scale] = sides.get(scale, 0) + sign * end
            prefix = next(filter(word.startswith, _DEGREES), "") if len(word) > 8 else ""
            if (alone or sign < 0 or prefix) and stem not in tongue.measures:
                root = tongue.stem(word.removeprefix(prefix)).removesuffix("i")
                sides[root] = sides.get(root, 0) + sign * _DEGREES.get(prefix, 1)
            sign = 1 if tongue.ends_denial(word) else sign
    return {scale: 1 if side > 0 else -1 for scale, side in sides.items() if side}
