"""Words like "but" or "pero", at which a sentence turns from praise to blame.

What is known of such a sentence as a whole says little of each of its opinions.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from absa_core.common.arrays import Flags, ranges
from absa_core.teaching.supervision import Supervision

_JOINTS, _CANDIDATES = 3, 6
_TURNING = 5
"""A turning word is so many times as common between praise and blame as anywhere."""


@dataclass(frozen=True, slots=True)
class Turns:
    """`joints` has the chance of each word to join two clauses. `words` seldom do anything else."""

    joints: dict[str, float]
    words: list[str]

    @classmethod
    def of(cls, wanted: Supervision) -> Self:
        sentences, words = wanted.corpus.sentences, wanted.corpus.words
        lean = wanted.word_sentiments[:, 0] - wanted.word_sentiments[:, 1]
        judging = np.flatnonzero(lean)
        left, right = judging[:-1], judging[1:]
        turns = (sentences.owners[left] == sentences.owners[right]) & (lean[left] * lean[right] < 0)
        between, everywhere = (
            np.bincount(it, minlength=len(words))
            for it in (sentences.values[ranges(left[turns] + 1, right[turns])], sentences.values)
        )
        lifts = (between + 1) / (everywhere * between.sum() / max(everywhere.sum(), 1) + 1)
        scores = between * np.log(lifts)
        best = [it for it in np.argsort(-scores, kind="stable")[:_CANDIDATES] if scores[it] > 0]
        joints = {words[it]: scores[it] / scores[best[:_JOINTS]].sum() for it in best[:_JOINTS]}
        return cls(joints or {",": 1.0}, [words[it] for it in best if lifts[it] > _TURNING])

    def doubted(self, wanted: Supervision, trusted: Flags) -> Supervision:
        """With no view on the sentiments of the sentences that turn, but for those `trusted`."""
        kept = trusted | ~wanted.corpus.holding(self.words)
        return replace(
            wanted,
            sentiments=wanted.sentiments * kept[:, None, None],
            word_sentiments=wanted.word_sentiments * kept[wanted.corpus.sentences.owners, None],
        )
