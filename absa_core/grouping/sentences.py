"""The sentences of some rows as tokens, to look for words near their spans."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from absa_core.common.arrays import Flags, Floats, Ints, ranges
from absa_core.grouping.languages import language
from absa_core.text import english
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

    def among(self, words: Collection[str]) -> Flags:
        return np.array([word in words for word in self.corpus.words], bool)

    def follows(self, words: Collection[str], step: int = 1) -> Flags:
        return np.append(self.among(words), False)[self.corpus.sentences.shifted(-step, -1)]

    def around(self, starts: pd.Series, ends: pd.Series) -> tuple[Ints, Ints, Ints]:
        """Each row with the places of the tokens in its span's clause, and their distances.

        A token in the span is at 0. Without a span, all the sentence's tokens are at `REACH`.
        """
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


def find_nouns(text: Sentences, codes: list[str], *, heads: bool = False) -> Flags:
    """Flag the tokens before a copula, and all those of words that often follow an article.

    `heads` leaves out those that only stand before a noun, as "big" does, where that can be told.
    """
    tongues = [language(code) for code in codes]
    words = text.corpus.words
    after_article = text.follows({word for it in tongues for word in it.articles})
    nouns = np.bincount(text.ids, after_article, len(words)) >= 0.4 * text.corpus.counts()
    if ENGLISH in codes:
        vocabulary = Vocabulary.of(words)
        things = find_things(vocabulary.words(text.corpus), vocabulary, 1)
        nouns &= not heads or len(codes) > 1
        nouns |= np.isin(vocabulary.look_up(words), things)
    subjects = text.follows({word for it in tongues for word in it.copulas}, step=-1)
    telling = [all(it.names_something(word) for it in tongues) for word in words]
    return np.asarray((nouns[text.ids] | subjects) & np.array(telling, bool)[text.ids])


def best_places(rows: Ints, places: Ints, scores: Floats) -> tuple[Ints, Ints]:
    """Each distinct row, with its place of the highest score."""
    order = np.lexsort((-scores, rows))
    firsts = order[np.diff(rows[order], prepend=-1) != 0]
    return rows[firsts], places[firsts]
