"""Which words of a sentence are denied, and which are said to be too much."""

import numpy as np

from absa_core.common.arrays import Ints
from absa_core.grouping.languages import Language
from absa_core.text.corpus import Corpus

PLAIN, DENIED, EXCESSIVE = STANCES = range(3)
REACH = 4


def stances(corpus: Corpus, tongue: Language) -> Ints:
    """One of `STANCES` for each token.

    A negator reaches as far as the first word that says something: "doesn't get too hot".
    """
    words, ids = corpus.words, corpus.sentences.values
    ending = np.array([tongue.ends_denial(it) or not it[0].isalnum() for it in words], bool)[ids]
    places = np.arange(len(ids), dtype=np.int32)
    first = np.repeat(corpus.sentences.bounds[:-1], corpus.sentences.lengths)
    found = np.full(len(ids), PLAIN, np.int8)
    for stance, given in ((EXCESSIVE, tongue.excess), (DENIED, tongue.negators | tongue.lacks)):
        opening = np.array([it in given for it in words], bool)[ids]
        last = np.roll(np.maximum.accumulate(np.where(opening | ending, places, 0)), 1)
        found[opening[last] & (last >= first) & (last < places) & (places - last <= REACH)] = stance
    return found
