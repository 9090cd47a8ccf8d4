"""Made-up sentences of two opinions, from which a student learns to keep clauses apart.

The cheap teachers let one clause colour the other: "the pasta was wonderful but the wine was awful"
is all blame to them. Two short sentences that they judged apart, and that are then joined, have the
right labels.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from absa_core.common.arrays import Floats, Ints
from absa_core.records import POLARITIES
from absa_core.teaching.supervision import Supervision
from absa_core.teaching.turns import Turns

_SURE, _SHORT_WORDS = 0.6, 5


@dataclass(frozen=True, slots=True)
class Contrasts:
    """The chance of each sentence to be a clause, and of each word to join two."""

    clauses: Floats
    joints: dict[str, float]

    @classmethod
    def of(cls, wanted: Supervision, turns: Turns, balance: float) -> Self:
        return cls(_clauses(wanted, balance), turns.joints)

    def joined(
        self, wanted: Supervision, rows: Ints, pairs: int, more: int, random: np.random.Generator
    ) -> Supervision:
        """`more` pairs of clauses, and then `rows`, the first of them joined into `pairs`."""
        rows = np.append(random.choice(len(wanted), 2 * more, p=self.clauses), rows)
        joints = random.choice(list(self.joints), more + pairs, p=list(self.joints.values()))
        return wanted.take(rows).paired(joints.tolist())


def _clauses(wanted: Supervision, balance: float) -> Floats:
    """Short sentences that surely praise or blame, with rare aspects and polarities favoured."""
    said = wanted.sentiments[:, :-1, : len(POLARITIES)].reshape(len(wanted), -1)
    short = wanted.corpus.sentences.lengths.clip(min=_SHORT_WORDS) ** -2.0
    odds = (said > _SURE) * short[:, None]
    odds = (odds / odds.sum(0).clip(min=1e-9) ** balance).sum(1) + 1e-9
    shares: Floats = odds / odds.sum()
    return shares
