"""A quick vector for every complaint: the sum of its words' vectors, the telling ones counted most.

The encoder has time for a few thousand clauses, and a large report has a hundred thousand.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.grouping.denial import DENIED
from absa_core.grouping.evidence import Shares
from absa_core.grouping.sentences import Sentences
from absa_core.grouping.space import Space, sides_of
from absa_core.grouping.wording import poles_of

NEAR, FAR = 0.6, 0.3
"""Beside the opinion words and the target: the weight of their clause, and of its sentence."""

PRIOR_USES = 100
"""Rarer words weigh more, but one that is all but unknown must not drown the rest."""

SHARE_POWER = 0.3
"""Of the share of a word's sentences that complain, in its weight."""

_ROWS = 2_048


@dataclass(frozen=True, slots=True)
class Gists:
    """The product of `parts` and `basis` has a unit vector for each row, or zeros.

    `poles` has the side that the row's clause takes on each scale, its negators counted.
    """

    parts: sparse.csr_array
    basis: Floats
    poles: sparse.csr_array

    @classmethod
    def of(cls, rows: pd.DataFrame, text: Sentences, space: Space, shares: Shares | None) -> Self:
        basis, stems, stem = space.vectors.basis, space.vectors.stems, text.tongue.stem
        numbers = np.array([stems.get(stem(it), -1) for it in text.corpus.words], int)
        usable = text.naming() & (numbers >= 0)
        uses = np.bincount(numbers[usable], text.corpus.counts()[usable], len(basis))
        clauses = text.around(rows["opinion_start"], rows["opinion_end"])
        row, place, weights = _weighed(rows, text, space, *clauses)
        kept = usable[text.ids[place]]
        row, place, columns = row[kept], place[kept], numbers[text.ids[place[kept]]]
        weights = weights[kept] * np.log1p(len(text.corpus) / (uses + PRIOR_USES))[columns]
        if shares:
            weights *= np.nan_to_num(shares.words[place], nan=0.5) ** SHARE_POWER
        shape = len(rows), len(basis)
        parts = sparse.csr_array((weights.astype(np.float32), (row, columns)), shape)
        sums = (parts[at : at + _ROWS] @ basis for at in range(0, len(rows), _ROWS))
        lengths = np.concatenate([np.einsum("ij,ij->i", it, it) for it in sums]) ** 0.5
        parts.data /= np.repeat(lengths.clip(min=1e-9), np.diff(parts.indptr))
        return cls(parts, basis, _poles(text, *clauses[:2]))

    def likeness(self, vectors: Floats) -> Floats:
        """The cosine of each row and each vector."""
        return np.asarray(self.parts @ (self.basis @ unit(vectors).T))


def _weighed(
    rows: pd.DataFrame, text: Sentences, space: Space, near_row: Ints, near: Ints, distance: Ints
) -> tuple[Ints, Ints, Floats]:
    """Each row with each token of its sentence, and how much that is part of its complaint."""
    row, place = text.whole()
    weights = np.full(len(row), FAR)
    shifts = np.searchsorted(row, np.arange(len(rows))) - text.corpus.sentences.bounds[text.of_row]
    weights[shifts[near_row] + near] = np.where(distance == 0, 1, NEAR)
    starts = text.corpus.starts[place] + text.offsets[row]
    first, last = (rows[it].to_numpy(float)[row] for it in ("target_start", "target_end"))
    # Where the opinion words tell nothing, the fault may be anywhere.
    weights[(starts >= first) & (starts < last) | space.vague[rows["opinion"]][row]] = 1
    return row, place, weights


def _poles(text: Sentences, row: Ints, place: Ints) -> sparse.csr_array:
    """A noun takes no side: "no parking" and "parking is hard" are no opposites."""
    said = text.naming()[text.ids[place]] & ~text.nouns(heads=True)[place]
    row, place = row[said], place[said]
    columns, words = pd.factorize(text.ids[place])
    signs = np.where(text.stances()[place] == DENIED, -1, 1).astype(np.float32)
    uses = sparse.csr_array((signs, (row, columns)), (len(text.of_row), len(words)))
    sides = sides_of([poles_of([text.corpus.words[it]], text.tongue) for it in words.tolist()])
    return (uses @ sides).sign()
