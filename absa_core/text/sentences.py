"""Cut reviews into sentences. Punkt judges the doubtful full stops, with no data download."""

from collections.abc import Sequence
from functools import cache, lru_cache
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
    slices = bounds_of(np.fromiter(map(len, texts), np.int64, len(texts)))[:-1] // _SLICE_CHARS
    firsts = [0, *(np.flatnonzero(np.diff(slices)) + 1).tolist()]
    lasts = [*firsts[1:], len(texts)]
    parts = zip(firsts, lasts, strict=True)
    return Corpus.join([_split(texts[a:b], a, whole, rules) for a, b in parts])


def _split(texts: Sequence[str], first: int, whole: bool, rules: int) -> Corpus:
    tokens = tokenize("\n".join(texts), rules)
    offsets = bounds_of(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)
    by_text = Ragged(tokens.ids, np.searchsorted(tokens.starts, offsets))
    owners = by_text.owners
    if whole:
        rows, reviews = by_text, np.arange(len(texts))
    else:
        opens = _openings(tokens, rules) | (np.diff(owners, prepend=-1) != 0)
        if rules > PLAIN_ENGLISH:
            _keep_lists(opens, tokens, owners)
        _cut_long(opens, tokens)
        rows = Ragged(tokens.ids, np.append(np.flatnonzero(opens), len(opens)))
        reviews = owners[opens]
    starts, ends = ((at - offsets[owners]).astype(np.int32) for at in (tokens.starts, tokens.ends))
    is_word = np.array([word.isalnum() for word in tokens.words], bool)[tokens.ids]
    hyphenated = (tokens.marks & int(Mark.HYPHEN) != 0) & (starts == np.roll(ends, 1) + 1)
    hyphenated &= is_word & np.roll(is_word, 1)
    return Corpus(tokens.words, rows, starts, ends, hyphenated, (reviews + first).astype(np.int32))


def _openings(tokens: Tokens, rules: int) -> Flags:
    """Flag the tokens that start a sentence."""

    def marked(mark: Mark) -> Flags:
        return (tokens.marks & int(mark)).astype(bool)

    def follows(*words: str) -> Flags:
        return np.roll(np.array([word in words for word in tokens.words], bool)[tokens.ids], 1)

    soft_end = follows("...") | marked(Mark.NEW_LINE) | np.roll(marked(Mark.SCORE), 1)
    after_stop = follows(".")
    opens = after_stop | follows("!", "?") | (soft_end & marked(Mark.CAPITAL))
    doubtful = np.array([_may_abbreviate(word, rules) for word in tokens.words], bool)
    for place in np.flatnonzero(after_stop & np.roll(doubtful[tokens.ids], 2)).tolist():
        if place >= 2:
            before, after = (tokens.words[tokens.ids[at]] for at in (place - 2, place))
            capital = int(tokens.marks[place]) & Mark.CAPITAL
            if rules == ANY_LANGUAGE:
                opens[place] = bool(capital)
            else:
                opens[place] = _ends_sentence(before, after.capitalize() if capital else after)
    # Stray punctuation, as in "good . . .", stays with the sentence that it ends.
    opens &= ~np.roll(follows(".", "!", "?", "...", ",", ")"), -1)
    return opens | marked(Mark.NEW_BLOCK)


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
    bounds: Ints = np.append(np.flatnonzero(opens), len(opens))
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
    bounds: Ints = np.append(np.flatnonzero(opens), len(opens))
    is_pause = np.array([word in (",", ";", "...") for word in tokens.words], bool)
    for row in np.flatnonzero(np.diff(bounds) > MAX_SENTENCE_TOKENS):
        start = bounds[row]
        while bounds[row + 1] - start > MAX_SENTENCE_TOKENS:
            pauses = np.flatnonzero(is_pause[tokens.ids[start : start + MAX_SENTENCE_TOKENS]])
            start += pauses[-1] + 1 if len(pauses) else MAX_SENTENCE_TOKENS
            opens[start] = True
