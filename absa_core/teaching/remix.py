"""New contexts for labelled targets, for a teacher that has no unlabelled reviews to label."""

import numpy as np

from absa_core.common.arrays import Ragged
from absa_core.text.corpus import Corpus
from absa_core.text.spans import Mentions, Spans

_COPIES = 4
_REACH = 12
_SPLICED = 0.5
_REPLACED = 0.1


def remixed(
    corpus: Corpus, spans: Spans, tokens: int, random: np.random.Generator
) -> tuple[Corpus, Spans]:
    """Copies of the targets, one to a sentence, in at most `tokens` tokens.

    A copy's contexts are cut short at random and have a few words replaced, and half of the copies
    take their right context from another target. Only the sentences of `spans` give words.
    """
    given = Mentions.around(corpus.sentences, spans, _REACH)
    words, count = given.words, _COPIES * len(given)
    starts, ends = words.bounds[:-1] + given.starts, words.bounds[:-1] + given.ends
    own, other = random.integers(len(given), size=(2, count))
    right = np.where(random.random(count) < _SPLICED, other, own)
    before, after = random.integers(_REACH + 1, size=(2, count))

    def noisy(rows: Ragged) -> Ragged:
        replaced = random.random(len(rows.values)) < _REPLACED
        drawn = random.choice(words.values, len(rows.values))
        return Ragged(np.where(replaced, drawn, rows.values), rows.bounds)

    targets = words.cut(starts[own], ends[own])
    copies = Mentions(targets, np.zeros(count, np.int64), targets.lengths).flanked(
        noisy(words.cut(np.maximum(starts[own] - before, words.bounds[own]), starts[own])),
        noisy(words.cut(ends[right], np.minimum(ends[right] + after, words.bounds[right + 1]))),
    )
    rows = np.flatnonzero(copies.words.bounds[1:] <= tokens)
    copies = copies.take(rows)
    # These sentences stand in no review, so their tokens have no offsets.
    nowhere, firsts = np.zeros_like(copies.words.values), copies.words.bounds[:-1]
    text = Corpus(corpus.words, copies.words, nowhere, nowhere, nowhere.astype(bool), rows)
    return text, Spans(rows, firsts + copies.starts, firsts + copies.ends)
