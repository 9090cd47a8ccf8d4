"""Cut reviews into sentences. Punkt judges the doubtful full stops, with no data download."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

from absa_core.common.arrays import Flags, Ints, Ragged, bounds_of
from absa_core.text import english
from absa_core.text.corpus import Corpus
from absa_core.text.rules import ANY_LANGUAGE, PLAIN_ENGLISH
from absa_core.text.tokens import Mark, Tokens, tokenize

# A longer run of tokens is cut, at a comma where there is one, so that costs stay linear.
MAX_SENTENCE_TOKENS = 120
_HEADING_TOKENS, _ITEM_TOKENS = 4, 3
_SLICE_CHARS = 500_000

# What a word means to the splitter, as bits above those of `Mark`.
_FULL_STOP, _END, _ELLIPSIS, _TRAILING, _ABBREVIATION = (max(Mark) << it for it in range(1, 6))
_PUNCTUATION = {
    ".": _FULL_STOP | _END | _TRAILING,
    "!": _END | _TRAILING,
    "?": _END | _TRAILING,
    "...": _ELLIPSIS | _TRAILING,
    ",": _TRAILING,
    ")": _TRAILING,
}


@cache
def _punkt() -> Any:
    """Importing NLTK takes seconds, which most short inputs need not wait for."""
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(english.ABBREVIATIONS)
    parameters.collocations = {(label, "##number##") for label in english.NUMBER_LABELS}
    parameters.sent_starters = set(english.PRONOUNS | english.DETERMINERS | english.CONTRASTS)
    return PunktSentenceTokenizer(parameters)


def split(texts: Sequence[str], *, whole: bool = False, rules: int = PLAIN_ENGLISH) -> Corpus:
    """Return the sentences of the texts, or with `whole` each text as one row, even if empty.

    A model names its `rules`, so that it always reads a text as it did in training.
    """
    if sum(map(len, texts)) < _SLICE_CHARS:
        return _split(texts, 0, whole, rules)
    slices = bounds_of(np.fromiter(map(len, texts), np.int64, len(texts)))[:-1] // _SLICE_CHARS
    firsts = [0, *(np.flatnonzero(np.diff(slices)) + 1).tolist()]
    lasts = [*firsts[1:], len(texts)]
    parts = zip(firsts, lasts, strict=True)
    return Corpus.join([_split(texts[a:b], a, whole, rules) for a, b in parts])


def _split(texts: Sequence[str], first: int, whole: bool, rules: int) -> Corpus:
    # The first text too starts a line, so that its "-" is a bullet as in any other.
    tokens = tokenize("\n".join(["", *texts]), rules)
    offsets = np.array([*accumulate([len(text) + 1 for text in texts], initial=1)], np.int64)
    by_text = Ragged(tokens.ids, tokens.starts.searchsorted(offsets))
    owners = by_text.owners
    reviews: Ints
    if whole:
        rows, reviews = by_text, np.arange(len(texts), dtype=np.int32)
    else:
        opens = _openings(tokens, rules)
        opens[by_text.bounds] = True
        if rules > PLAIN_ENGLISH and ":" in tokens.words:
            _keep_lists(opens, tokens, owners)
        if len(tokens.ids) > MAX_SENTENCE_TOKENS:
            _cut_long(opens, tokens)
        rows, reviews = Ragged(tokens.ids, opens.nonzero()[0]), owners[opens[:-1]]
    origins = offsets.take(owners)
    starts, ends = ((at - origins).astype(np.int32) for at in (tokens.starts, tokens.ends))
    return Corpus(
        tokens.words, rows, starts, ends, _hyphenated(tokens, starts, ends), reviews + first
    )


def _hyphenated(tokens: Tokens, starts: Ints, ends: Ints) -> Flags:
    """Flag the words that only a hyphen parts from the word before."""
    flags = np.zeros(len(starts), bool)
    (places,) = (tokens.marks[1:] & int(Mark.HYPHEN)).nonzero()
    if len(places):
        is_word = np.array([word.isalnum() for word in tokens.words], bool)
        both_words = is_word[tokens.ids[places]] & is_word[tokens.ids[places + 1]]
        flags[places + 1] = both_words & (starts[places + 1] == ends[places] + 1)
    return flags


def _openings(tokens: Tokens, rules: int) -> Flags:
    """Flag the tokens that start a sentence, with one more flag for the place past the end."""
    kinds = [
        _ABBREVIATION if _may_abbreviate(word, rules) else _PUNCTUATION.get(word, 0)
        for word in tokens.words
    ]
    bits = np.zeros(len(tokens.ids) + 2, np.int64)
    bits[1:-1] = np.array(kinds, np.int64).take(tokens.ids) | tokens.marks
    before, own = bits[:-1], bits[1:]
    soft_end = (before & (_ELLIPSIS | Mark.SCORE)) | (own & int(Mark.NEW_LINE))
    opens: Flags = np.logical_or(before & _END, np.logical_and(soft_end, own & int(Mark.CAPITAL)))
    if _ABBREVIATION in kinds:
        doubtful = np.logical_and(own[:-3] & _ABBREVIATION, own[1:-2] & _FULL_STOP)
        for place in (doubtful.nonzero()[0] + 2).tolist():
            opens[place] = _opens_after_abbreviation(tokens, place, rules)
    # Stray punctuation, as in "good . . .", stays with the sentence that it ends.
    opens[(own & _TRAILING).nonzero()] = False
    opens[(own & int(Mark.NEW_BLOCK)).nonzero()] = True
    return opens


def _opens_after_abbreviation(tokens: Tokens, place: int, rules: int) -> bool:
    capital = bool(int(tokens.marks[place]) & Mark.CAPITAL)
    if rules == ANY_LANGUAGE:
        return capital
    before, after = (tokens.words[tokens.ids[at]] for at in (place - 2, place))
    return _ends_sentence(before, after.capitalize() if capital else after)


def _may_abbreviate(word: str, rules: int) -> bool:
    initial = len(word) == 1 and word.isalpha()
    if rules == ANY_LANGUAGE:
        return initial
    return initial or word in english.ABBREVIATIONS or word in english.NUMBER_LABELS


@lru_cache(maxsize=20_000)
def _ends_sentence(before: str, after: str) -> bool:
    return bool(_punkt().text_contains_sentbreak(f"{before}. {after}"))


def _keep_lists(opens: Flags, tokens: Tokens, owners: Ints) -> None:
    """Join a heading such as "Cons:" to the bare items under it, which say nothing alone."""
    bounds = np.flatnonzero(opens)
    lengths = np.diff(bounds)
    heads = np.array([word == ":" for word in tokens.words], bool)[tokens.ids[bounds[1:] - 1]]
    for row in np.flatnonzero(heads & (lengths <= _HEADING_TOKENS)).tolist():
        for item in range(row + 1, len(lengths)):
            if heads[item] or owners[bounds[item]] != owners[bounds[row]]:
                break
            if lengths[item] > _ITEM_TOKENS and item > row + 1:
                break
            opens[bounds[item]] = False


def _cut_long(opens: Flags, tokens: Tokens) -> None:
    bounds = np.flatnonzero(opens)
    is_pause = np.array([word in (",", ";", "...") for word in tokens.words], bool)
    for row in np.flatnonzero(np.diff(bounds) > MAX_SENTENCE_TOKENS):
        start = bounds[row]
        while bounds[row + 1] - start > MAX_SENTENCE_TOKENS:
            pauses = np.flatnonzero(is_pause[tokens.ids[start : start + MAX_SENTENCE_TOKENS]])
            start += pauses[-1] + 1 if len(pauses) else MAX_SENTENCE_TOKENS
            opens[start] = True
