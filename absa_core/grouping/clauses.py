"""What the clauses mean that the groups of complaints came from.

The encoder has time for only some of them, so each group is known by a sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.grouping.encoder import SentenceEncoder
from absa_core.grouping.gathering import Group
from absa_core.grouping.sentences import Sentences
from absa_core.grouping.vectors import with_spelling

CLAUSES, MAX_OF_GROUP = 3_000, 24
MAX_WITHIN = 0.6
"""Clauses that are more alike than this are one sentence repeated."""

HALF_CENTRED = 5
"""What all groups share is their domain. With so many groups, half of it is taken out."""


@dataclass(frozen=True, slots=True)
class Clauses:
    """A vector for each distinct sentence that was read of a group, and that group's number.

    Each stands for `weights` rows: its own, and a share of those that were not read. `of_place`
    gives the clause of each row whose sentence was read.
    """

    vectors: Floats
    owners: Ints
    weights: Floats
    of_place: pd.Series

    @classmethod
    def of(cls, rows: pd.DataFrame, groups: Sequence[Group], encoder: SentenceEncoder) -> Self:
        """At least one of each group, and more of the larger ones. `rows` go by their places."""
        rows, owners = members(rows, groups)
        sizes, said = np.bincount(owners), rows.groupby([owners, rows["sentence"]]).ngroup()
        rows = rows.assign(group=owners, said=said, repeats=np.bincount(said)[said])
        # By a hash, so that a further review seldom changes which are read.
        order = np.lexsort(
            (pd.util.hash_array(rows["sentence"].to_numpy(object)), -rows["repeats"])
        )
        read = rows.iloc[order].drop_duplicates("said").groupby("group").head(MAX_OF_GROUP)
        turns = read.groupby("group").cumcount().to_numpy() / np.sqrt(sizes[read["group"]])
        read = read.iloc[np.argsort(turns, kind="stable")[: max(CLAUSES, len(groups))]]

        owners, repeats = read["group"].to_numpy(), read["repeats"].to_numpy()
        weights = repeats + ((sizes - np.bincount(owners, repeats)) / np.bincount(owners))[owners]
        texts = _clauses(read)
        vectors = with_spelling(encoder.encode(texts), texts, encoder.spelling_share)
        shared = (means_by(owners) @ vectors).sum(0) / (len(groups) + HALF_CENTRED)
        numbers = pd.Series(pd.Index(read["said"]).get_indexer(said), rows.index)
        return cls(unit(vectors - shared), owners, weights, numbers[numbers >= 0])

    def means(self, labels: Ints) -> Floats:
        """Of the rows of each label. `labels` has one for each group."""
        return np.asarray(means_by(labels[self.owners], self.weights) @ self.vectors)

    def coherence(self) -> Floats:
        """The mean cosine between two clauses of each group."""
        counts, means = np.bincount(self.owners), means_by(self.owners) @ self.vectors
        within = (counts * (means * means).sum(1) - 1) / (counts - 1).clip(min=1)
        return np.asarray(np.where(counts > 1, within, 1).clip(1e-3, MAX_WITHIN))


def members(rows: pd.DataFrame, groups: Sequence[Group]) -> tuple[pd.DataFrame, Ints]:
    """The groups' rows, and the number of each one's group."""
    owners = np.repeat(np.arange(len(groups)), [len(it.places) for it in groups])
    return rows.loc[np.concatenate([it.places for it in groups])], owners


def means_by(labels: Ints, weights: Floats | None = None) -> sparse.csr_array:
    """Its product with rows is the mean of each label's."""
    shares = (1 if weights is None else weights) / np.bincount(labels, weights)[labels]
    return sparse.csr_array((shares.astype(np.float32), (labels, np.arange(len(labels)))))


def _clauses(rows: pd.DataFrame) -> list[str]:
    text = Sentences(rows)
    row, place, _ = text.around(rows["opinion_start"], rows["opinion_end"])
    worded = np.array([it[0].isalnum() for it in text.corpus.words], bool)[text.ids[place]]
    ends = pd.Series(place[worded]).groupby(row[worded]).agg(["min", "max"])
    clauses: list[str] = rows["sentence"].tolist()
    for at, first, last in ends.itertuples():
        clauses[at] = clauses[at][text.corpus.starts[first] : text.corpus.ends[last]]
    return clauses
