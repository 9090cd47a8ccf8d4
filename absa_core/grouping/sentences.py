"""The sentences of some rows as tokens, to look for words near their spans."""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from functools import cache, partial
from typing import Self

import numpy as np
import pandas as pd

from absa_core.common.arrays import Flags, Floats, Ints, ranges
from absa_core.grouping.denial import stances
from absa_core.grouping.languages import language
from absa_core.text import english
from absa_core.text.corpus import Corpus
from absa_core.text.rules import ENGLISH
from absa_core.text.sentences import split
from absa_core.text.things import find_things
from absa_core.text.vocabulary import Vocabulary

REACH = 6
"""How many tokens from a target its opinion may lie, and the reverse."""

STOPS = english.CONTRASTS | set(".,;:!?()") | {"..."}


class Sentences:
    """The rows' sentences as tokens. A token's place counts through all of them."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.of_row, texts = pd.factorize(rows["sentence"])
        self.texts: list[str] = texts.tolist()
        self.corpus = split(self.texts, whole=True)
        self.ids, self.owners = self.corpus.sentences.values, self.corpus.sentences.owners
        self.offsets = rows["sentence_start"].fillna(0).to_numpy(int)
        self.clauses = np.cumsum(self.among(STOPS)[self.ids])
        self._rows = rows.index
        codes = rows["language"].value_counts().index.tolist() if "language" in rows else []
        self._codes: list[str] = codes or [ENGLISH]
        self.tongue = language(self._codes[0])
        # What `of` makes shares these, which are of the tokens and not of the rows.
        self._nouns = cache(partial(_nouns, self.corpus, self._codes))
        self.stances = cache(partial(stances, self.corpus, self.tongue))
        self.naming = cache(partial(_flags, self.corpus.words, self.tongue.names_something))

    def of(self, rows: pd.DataFrame) -> Self:
        """The same tokens, for some of the rows."""
        part, taken = copy(self), self._rows.get_indexer(rows.index)
        part._rows, part.of_row, part.offsets = rows.index, self.of_row[taken], self.offsets[taken]
        return part

    def nouns(self, *, heads: bool = False) -> Flags:
        """Flag the tokens before a copula, and all those of words that often follow an article.

        `heads` leaves out those that only stand before a noun, as "big" does, if that can be told.
        """
        return self._nouns()[heads]

    def counts(self) -> Ints:
        """The uses of each word in the rows' sentences."""
        own = np.bincount(self.of_row, minlength=len(self.corpus)) > 0
        return np.bincount(self.ids[own[self.owners]], minlength=len(self.corpus.words))

    def among(self, words: Collection[str]) -> Flags:
        return _flags(self.corpus.words, words.__contains__)

    def follows(self, words: Collection[str], step: int = 1) -> Flags:
        return _follows(self.corpus, words, step)

    def whole(self) -> tuple[Ints, Ints]:
        """Each row with the places of all its sentence's tokens."""
        sentences = self.corpus.sentences
        rows = np.repeat(np.arange(len(self.of_row)), sentences.lengths[self.of_row])
        return rows, sentences.positions(self.of_row)

    def inside(self, starts: pd.Series, ends: pd.Series) -> tuple[Ints, Ints]:
        """Each row with the places of the tokens in its span."""
        spanned, first, last = self._edges(starts, ends)
        after = np.where(spanned, last + 1, first)
        return np.repeat(np.arange(len(first)), after - first), ranges(first, after)

    def _edges(self, starts: pd.Series, ends: pd.Series) -> tuple[Flags, Ints, Ints]:
        """Whether each row has a span, and the places of its first and last token."""
        bounds = self.corpus.sentences.bounds
        low, high = bounds[self.of_row], bounds[self.of_row + 1]
        spanned = (starts.notna() & ends.notna()).to_numpy() & (high > low)
        base = self.owners.astype(np.int64) << 32
        begin, end = (
            (self.of_row.astype(np.int64) << 32) + it.fillna(0).to_numpy(int) - self.offsets
            for it in (starts, ends)
        )
        first = np.searchsorted(base + self.corpus.ends, begin, "right").clip(low, high - 1)
        last = (np.searchsorted(base + self.corpus.starts, end) - 1).clip(first, high - 1)
        return spanned, first, last

    def around(self, starts: pd.Series, ends: pd.Series) -> tuple[Ints, Ints, Ints]:
        """Each row with the places of the tokens in its span's clause, and their distances.

        A token in the span is at 0. Without a span, all the sentence's tokens are at `REACH`.
        """
        bounds = self.corpus.sentences.bounds
        low, high = bounds[self.of_row], bounds[self.of_row + 1]
        spanned, first, last = self._edges(starts, ends)
        low = np.where(spanned, np.maximum(low, first - REACH), low)
        high = np.where(spanned, np.minimum(high, last + 1 + REACH), high)
        rows, places = np.repeat(np.arange(len(low)), high - low), ranges(low, high)
        distances = np.maximum(first[rows] - places, places - last[rows]).clip(0)
        clause = self.clauses[places]
        inside = (clause >= self.clauses[first[rows]]) & (clause <= self.clauses[last[rows]])
        near = inside | ~spanned[rows]
        return rows[near], places[near], np.where(spanned[rows], distances, REACH)[near]

    def spans(
        self, index: pd.Index, rows: Ints, firsts: Ints, lasts: Ints, name: str
    ) -> pd.DataFrame:
        # "n't" is no word by itself.
        joined = self.corpus.ends[firsts - 1] == self.corpus.starts[firsts]
        firsts = firsts - (joined & self.among({"not"})[self.ids[firsts]] & (firsts > 0))
        starts, ends = self.corpus.starts[firsts], self.corpus.ends[lasts]
        cuts = zip(self.of_row[rows].tolist(), starts.tolist(), ends.tolist(), strict=True)
        columns = {
            name: pd.array([self.texts[text][start:end] for text, start, end in cuts], "string"),
            f"{name}_start": starts + self.offsets[rows],
            f"{name}_end": ends + self.offsets[rows],
        }
        return pd.DataFrame(columns, index[rows])


def _flags(words: Sequence[str], holds: Callable[[str], bool]) -> Flags:
    return np.fromiter(map(holds, words), bool, len(words))


def _follows(corpus: Corpus, words: Collection[str], step: int = 1) -> Flags:
    among = np.append(_flags(corpus.words, words.__contains__), False)
    return among[corpus.sentences.shifted(-step, -1)]


def _nouns(corpus: Corpus, codes: list[str]) -> list[Flags]:
    """All, and the heads."""
    tongues, words, ids = [language(code) for code in codes], corpus.words, corpus.sentences.values
    after_article = _follows(corpus, {word for it in tongues for word in it.articles})
    nouns = heads = np.bincount(ids, after_article, len(words)) >= 0.4 * corpus.counts()
    if ENGLISH in codes:
        vocabulary = Vocabulary.of(words)
        things = find_things(vocabulary.words(corpus), vocabulary, 1)
        is_thing = np.isin(vocabulary.look_up(words), things)
        nouns = nouns | is_thing
        heads = nouns if len(codes) > 1 else is_thing
    subjects = _follows(corpus, {word for it in tongues for word in it.copulas}, step=-1)
    telling = np.all([_flags(words, it.names_something) for it in tongues], axis=0)
    return [(it[ids] | subjects) & telling[ids] for it in (nouns, heads)]


def best_places(rows: Ints, places: Ints, scores: Floats) -> tuple[Ints, Ints]:
    """Each distinct row, with its place of the highest score."""
    order = np.lexsort((-scores, rows))
    firsts = order[np.diff(rows[order], prepend=-1) != 0]
    return rows[firsts], places[firsts]
