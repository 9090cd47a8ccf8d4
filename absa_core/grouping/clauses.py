"""What the clauses mean that the groups of complaints came from.

The encoder has time for only some of them, so each group is known by a sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.common.arrays import Floats, Ints, unit
from absa_core.grouping.encoder import SentenceEncoder
from absa_core.grouping.gathering import Group
from absa_core.grouping.sentences import Sentences
from absa_core.grouping.vectors import with_spelling
from absa_core.grouping.wording import NOT

CLAUSES, MAX_OF_GROUP = 2_600, 24
SHORT = 80
"""The characters of a sentence that is read whole, if it is unknown where its fault is told."""

MIN_COMPARED, MIN_WITHIN = 5, 0.27
"""The clauses that `sameness` needs. A group that is looser within would seem the same as any."""

MAX_WITHIN = 0.6
"""Clauses that are more alike than this are one sentence repeated."""

HALF_CENTRED = 5
"""What all groups share is their domain. With so many groups, half of it is taken out."""


@dataclass(frozen=True, slots=True)
class Clauses:
    """A vector for each distinct sentence that was read of a group, and that group's number.

    Each is of the row at one of `places`, and stands for `weights` rows, or `variety` different
    sentences: its own, and a share of those that were not read. `of_place` gives the clause of each
    row whose sentence was read. What all have `shared` has been taken out.
    """

    vectors: Floats
    owners: Ints
    weights: Floats
    variety: Floats
    places: Ints
    of_place: pd.Series
    shared: Floats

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
        variety = (rows.groupby("group")["said"].nunique().to_numpy() / np.bincount(owners))[owners]
        vectors = _encoded(_clauses(read), encoder)
        shared = (means_by(owners) @ vectors).sum(0) / (len(groups) + HALF_CENTRED)
        numbers = pd.Series(pd.Index(read["said"]).get_indexer(said), rows.index)
        vectors, places = unit(vectors - shared), read.index.to_numpy()
        return cls(vectors, owners, weights, variety, places, numbers[numbers >= 0], shared)

    def more(self, rows: pd.DataFrame, encoder: SentenceEncoder) -> Floats:
        """Like `vectors`, for each of some further rows. A short sentence is read whole."""
        numbers, distinct = pd.factorize(pd.Series(_clauses(rows, SHORT)))
        return np.asarray(unit(_encoded(distinct.tolist(), encoder) - self.shared)[numbers])

    def means(self, labels: Ints) -> Floats:
        """Of the rows of each label. `labels` has one for each group."""
        return np.asarray(means_by(labels[self.owners], self.weights) @ self.vectors)

    def coherence(self) -> Floats:
        """The mean cosine between two clauses of each group."""
        counts, means = np.bincount(self.owners), means_by(self.owners) @ self.vectors
        within = (counts * (means * means).sum(1) - 1) / (counts - 1).clip(min=1)
        return np.asarray(np.where(counts > 1, within, 1).clip(1e-3, MAX_WITHIN))

    def joined(self, labels: Ints) -> Self:
        """With each group under its label."""
        return replace(self, owners=labels[self.owners])

    def without(self, things: Floats, share: float = 1) -> Self:
        """With this `share` of what each clause has of its own one of `things` taken out."""
        rest = self.vectors - share * things * (self.vectors * things).sum(1, keepdims=True)
        return replace(self, vectors=unit(rest))

    def sameness(self) -> Floats:
        """For each two groups, the likeness between their clauses over that within each.

        At 1, they cannot be told apart. It is 0 for a group of which too few clauses were read.
        """
        means = means_by(self.owners, self.variety)
        centres, itself = means @ self.vectors, (means * means).sum(1)
        within = ((centres * centres).sum(1) - itself) / (1 - itself).clip(min=1e-9)
        centres *= ((itself * MIN_COMPARED <= 1) / np.sqrt(within.clip(MIN_WITHIN)))[:, None]
        return np.asarray(centres @ centres.T)


def members(rows: pd.DataFrame, groups: Sequence[Group]) -> tuple[pd.DataFrame, Ints]:
    """The groups' rows, and the number of each one's group."""
    owners = np.repeat(np.arange(len(groups)), [len(it.places) for it in groups])
    return rows.loc[np.concatenate([it.places for it in groups])], owners


def means_by(labels: Ints, weights: Floats | None = None, count: int = 0) -> sparse.csr_array:
    """Its product with rows is the mean of each label's."""
    shares = (1 if weights is None else weights) / np.bincount(labels, weights)[labels]
    shape = max(count, labels.max() + 1), len(labels)
    return sparse.csr_array((shares.astype(np.float32), (labels, np.arange(len(labels)))), shape)


def _encoded(texts: Sequence[str], encoder: SentenceEncoder) -> Floats:
    return with_spelling(encoder.encode(texts), texts, encoder.spelling_share)


def _clauses(rows: pd.DataFrame, short: int = 0) -> list[str]:
    """The words around each row's opinion, or all those of a sentence of `short` characters.

    Fillers are left out: they are a third of the encoder's time.
    """
    text = Sentences(rows)
    starts = rows["opinion_start"].where(rows["sentence"].str.len() > short)
    row, place, _ = text.around(starts, rows["opinion_end"])
    words, fillers = text.corpus.words, text.tongue.fillers
    kept = np.array([it[0].isalnum() and it not in fillers for it in words], bool)[text.ids[place]]
    row, place = row[kept], place[kept]
    sentences: list[str] = rows["sentence"].tolist()
    said: list[list[str]] = [[] for _ in sentences]
    tokens = row, text.ids[place], text.corpus.starts[place], text.corpus.ends[place]
    for at, word, start, end in zip(*(it.tolist() for it in tokens), strict=True):
        # The tokens have "not" for "n't", and lack the accents.
        spelt = sentences[at][start:end]
        said[at].append(words[word] if spelt.isascii() or words[word] == NOT else spelt)
    return [" ".join(own) or whole for own, whole in zip(said, sentences, strict=True)]
