"""Find the opinion words, or the target, of rows for which the model gave none."""

import numpy as np
import pandas as pd

from absa_core.common.arrays import Flags
from absa_core.grouping.languages import language
from absa_core.grouping.sentences import STOPS, Sentences, best_places
from absa_core.text import english
from absa_core.text.rules import ENGLISH

MIN_LOG_ODDS = 1.0
MIN_JUDGING, MIN_GRADED = 0.15, 0.02
_LONGEST_TARGET = 3


def guess_opinions(rows: pd.DataFrame) -> pd.DataFrame:
    """The adjective near each target that best tells the row's sentiment from the other one.

    For models that mark no opinion words; they read English only. Rows without one are left out.
    """
    text = Sentences(rows)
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
    row, place = best_places(row[usable], place[usable], (telling - 0.3 * distance)[usable])
    return text.spans(rows.index, row, place - denial[place] - excess[place], place, "opinion")


def _adjectives(text: Sentences) -> Flags:
    """Words that often follow "very", or follow "was" and end the clause; "was seated" is none."""
    ends = np.append(text.among(STOPS | {"and"}), True)[text.corpus.sentences.shifted(1, -1)]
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


def guess_targets(rows: pd.DataFrame, text: Sentences) -> pd.DataFrame:
    """The noun nearest to each row's opinion words, unless they hold one themselves."""
    row, place, distance = text.around(rows["opinion_start"], rows["opinion_end"])
    nouns = text.nouns()
    usable = nouns[place]
    row, place, distance = row[usable], place[usable], distance[usable]
    outside = ~np.isin(row, row[distance == 0]) | _is_short(rows)[row] & (distance > 0)
    row, first = best_places(row[outside], place[outside], -distance[outside].astype(float))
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
