"""Find the opinion words, or the target, of rows for which the model gave none."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from absa_core.common.arrays import Flags, Floats, Ints, ranges
from absa_core.grouping.languages import ENGLISH, language
from absa_core.text import english
from absa_core.text.sentences import split
from absa_core.text.things import find_things
from absa_core.text.vocabulary import Vocabulary

REACH = 6
"""How many tokens from a target its opinion may lie, and the reverse."""

MIN_LOG_ODDS = 1.0
MIN_JUDGING, MIN_GRADED = 0.15, 0.02
_STOPS = english.CONTRASTS | set(".,;:!?()") | {"..."}
_LONGEST_TARGET = 3


class _Sentences:
    """The rows' sentences as tokens. A token's place counts through all of them."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.of_row, texts = pd.factorize(rows["sentence"])
        self.texts: list[str] = texts.tolist()
        self.corpus = split(self.texts, whole=True)
        self.ids, self.owners = self.corpus.sentences.values, self.corpus.sentences.owners
        self.offsets = rows["sentence_start"].fillna(0).to_numpy(int)
        self.clauses = np.cumsum(self.among(_STOPS)[self.ids])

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


def guess_opinions(rows: pd.DataFrame) -> pd.DataFrame:
    """The adjective near each target that best tells the row's sentiment from the other one.

    For models that mark no opinion words; they read English only. Rows without one are left out.
    """
    text = _Sentences(rows)
    row, place, distance = text.around(rows["target_start"], rows["target_end"])
    denial = np.zeros(len(text.ids), int)
    passable = text.among(language(ENGLISH).fillers | {"too"})[text.ids]
    for step in (3, 2, 1):
        clear = np.all([np.roll(passable, it) for it in range(1, step)], axis=0)
        denial[text.follows(english.NEGATORS, step) & clear] = step
    excess = text.follows({"too"}) & (denial == 0)
    terms = (3 * text.ids + (denial > 0) + 2 * excess)[place]

    negative = (rows["sentiment"] == "negative").to_numpy(bool)[row]
    size = 3 * len(text.corpus.words)
    blamed, praised = (np.bincount(terms[it], minlength=size) for it in (negative, ~negative))
    base = (negative.sum() + 1) / (len(negative) + 2)
    odds = np.log((blamed + 2 * base) / base) - np.log((praised + 2 * (1 - base)) / (1 - base))
    telling = np.where(negative, odds[terms], -odds[terms])
    usable = (distance > 0) & (telling >= MIN_LOG_ODDS) & _adjectives(text)[text.ids[place]]
    row, place = _best(row[usable], place[usable], (telling - 0.3 * distance)[usable])
    return text.spans(rows.index, row, place - denial[place] - excess[place], place, "opinion")


def _adjectives(text: _Sentences) -> Flags:
    """Words that often follow "very", or follow "was" and end the clause; "was seated" is none."""
    ends = np.append(text.among(_STOPS | {"and"}), True)[text.corpus.sentences.shifted(1, -1)]
    graded = (
        text.follows(english.INTENSIFIERS - {"so", "really"})
        | text.follows({"so", "really", "bit"}) & ends
    )
    judging = graded | text.follows(english.COPULAS) & ends
    uses = text.corpus.counts()
    judged, grades = (np.bincount(text.ids, it, len(uses)) for it in (judging, graded))
    content = np.array([language(ENGLISH).is_content(word) for word in text.corpus.words], bool)
    return np.asarray(
        (judged >= MIN_JUDGING * uses) & (grades >= np.floor(MIN_GRADED * uses)) & content
    )


def guess_targets(rows: pd.DataFrame) -> pd.DataFrame:
    """The noun nearest to each row's opinion words, unless they hold one themselves."""
    text = _Sentences(rows)
    row, place, distance = text.around(rows["opinion_start"], rows["opinion_end"])
    nouns = _nouns(text, rows["language"].unique().tolist())
    usable = nouns[place]
    row, place, distance = row[usable], place[usable], distance[usable]
    outside = ~np.isin(row, row[distance == 0]) | _is_short(rows)[row] & (distance > 0)
    row, first = _best(row[outside], place[outside], -distance[outside].astype(float))
    last = first.copy()
    begin = rows["opinion_start"].to_numpy(float)[row] - text.offsets[row]
    end = rows["opinion_end"].to_numpy(float)[row] - text.offsets[row]
    for edge, step in ((first, -1), (last, 1)) * (_LONGEST_TARGET - 1):
        beside = (edge + step).clip(0, len(nouns) - 1)
        free = (text.corpus.ends[beside] <= begin) | (text.corpus.starts[beside] >= end)
        grows = nouns[beside] & free & (text.owners[beside] == text.owners[edge])
        edge[:] = np.where(grows & (last - first + 1 < _LONGEST_TARGET), beside, edge)
    return text.spans(rows.index, row, first, last, "target")


def _is_short(rows: pd.DataFrame) -> Flags:
    return np.asarray(rows["opinion"].str.count(" ").fillna(0).to_numpy(int) <= 1)


def _nouns(text: _Sentences, codes: list[str]) -> Flags:
    """Flag the tokens before a copula, and all those of words that often follow an article."""
    tongues = [language(code) for code in codes]
    words = text.corpus.words
    after_article = text.follows({word for it in tongues for word in it.articles})
    nouns = np.bincount(text.ids, after_article, len(words)) >= 0.4 * text.corpus.counts()
    if ENGLISH in codes:
        vocabulary = Vocabulary.of(words)
        things = find_things(vocabulary.words(text.corpus), vocabulary, 1)
        nouns |= np.isin(vocabulary.look_up(words), things)
    subjects = text.follows({word for it in tongues for word in it.copulas}, step=-1)
    telling = [all(it.names_something(word) for it in tongues) for word in words]
    return np.asarray((nouns[text.ids] | subjects) & np.array(telling, bool)[text.ids])


def _best(rows: Ints, places: Ints, scores: Floats) -> tuple[Ints, Ints]:
    """Each distinct row, with its place of the highest score."""
    order = np.lexsort((-scores, rows))
    firsts = order[np.diff(rows[order], prepend=-1) != 0]
    return rows[firsts], places[firsts]
