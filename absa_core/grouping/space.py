"""What is known of each wording, and how alike two phrases must be to share a cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.common.arrays import Flags, Floats, Ints, Ragged, unit
from absa_core.grouping.clusters import cluster
from absa_core.grouping.encoder import SentenceEncoder
from absa_core.grouping.names import SAME_THING, Phrases, join
from absa_core.grouping.vectors import Vectors, embed
from absa_core.grouping.wording import Wording

ROLES = ("opinion", "target", "subject")
"""The columns that hold a row's wordings."""

LIKENESS = 0.44
"""The mean cosine between the phrases of two clusters at which they merge."""

OPINION_WEIGHT = 0.5
"""The part of that cosine that the opinion words decide alone. Without it, everything that is
said of the fries would be one reason."""

PRAISE_WORTH = 0.2
"""What a use in praise counts beside one in a complaint, when the encoder's time is shared out."""


@dataclass(frozen=True, slots=True)
class Space:
    """What is known of each wording. A `praised` one is more often a target of praise than not."""

    wordings: Sequence[Wording]
    vectors: Vectors
    poles: sparse.csr_array
    vague: Flags
    verdicts: Ints
    leads: list[bool]
    praised: Flags

    @classmethod
    def of(
        cls, rows: pd.DataFrame, wordings: Sequence[Wording], encoder: SentenceEncoder | None
    ) -> Self:
        each = np.where(rows["sentiment"] == "negative", 1, PRAISE_WORTH)
        worth = sum(np.bincount(rows[it], each, len(wordings)) for it in ROLES)
        vectors = embed(wordings, np.asarray(worth), encoder)
        vague, verdicts = np.array([(it.vague, it.verdict) for it in wordings]).T
        leaning = np.where(rows["sentiment"] == "negative", -1, 1)
        praised = np.bincount(rows["target"], leaning, len(wordings)) > 0
        poles, leads = _poles(wordings), _leads(rows, wordings)
        return cls(wordings, vectors, poles, vague > 0, verdicts, leads, praised)

    def phrase(self, opinion: int, target: int) -> str:
        return join(self.wordings[opinion], self.wordings[target], self.leads[opinion])

    def cluster_telling(self, phrases: Phrases, thorough: bool) -> Ints:
        def vectors(rows: Ints) -> Floats:
            opinion = self.vectors[phrases.opinions[rows]]
            both = unit(opinion + self.vectors[phrases.targets[rows]])
            return np.hstack([OPINION_WEIGHT**0.5 * opinion, (1 - OPINION_WEIGHT) ** 0.5 * both])

        return cluster(vectors, self.poles[phrases.opinions], LIKENESS, thorough=thorough)

    def cluster_targets(self, phrases: Phrases, likeness: float = SAME_THING) -> Ints:
        """Whatever is said of them."""
        targets = pd.Series(phrases.uses).groupby(phrases.targets).sum()
        targets = targets.sort_values(ascending=False, kind="stable").index.to_numpy()
        no_poles = self.poles[np.zeros(len(targets), int)]
        labels = cluster(
            lambda rows: self.vectors[targets[rows]], no_poles, likeness, thorough=False
        )
        return np.asarray(pd.Series(labels, targets)[phrases.targets].to_numpy())


def _poles(wordings: Sequence[Wording]) -> sparse.csr_array:
    scales: dict[str, int] = {}
    columns = Ragged.of([[scales.setdefault(it, len(scales)) for it in w.poles] for w in wordings])
    ends = np.array([end for it in wordings for end in it.poles.values()], np.float32)
    shape = len(wordings), len(scales) + 1
    return sparse.csr_array((ends, columns.values, columns.bounds), shape=shape)


def _leads(rows: pd.DataFrame, wordings: Sequence[Wording]) -> list[bool]:
    """Whether each opinion goes before the target in a name: "cold fries", "wifi kept dropping"."""
    both = rows.dropna(subset=["opinion_start", "target_start"])
    gap = both["target_start"] - both["opinion_end"]
    sentences = both[["sentence", "sentence_start", "target_end", "opinion_start"]].fillna(0)
    linked = [
        not wordings[opinion].language.copulas.isdisjoint(
            text[int(a - base) : int(b - base)].split()
        )
        for opinion, text, base, a, b in zip(
            both["opinion"], *(sentences[it].tolist() for it in sentences), strict=True
        )
    ]
    uses, before, adjoining, predicate = (
        np.bincount(both["opinion"], np.asarray(it, float), len(wordings))
        for it in (np.ones(len(both)), gap >= 0, gap.between(0, 1), linked)
    )
    single = np.array([" " not in it.text and it.language.adjectives_first for it in wordings])
    adjective = single & ((predicate >= 0.3 * uses) | (adjoining >= 0.1 * uses))
    return list((adjective | (before > uses / 2)).tolist())
