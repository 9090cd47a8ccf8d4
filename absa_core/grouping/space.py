"""What is known of each wording, and how alike two phrases must be to share a cluster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from absa_core.common.arrays import Flags, Floats, Ints, Ragged, unit
from absa_core.grouping.clusters import cluster
from absa_core.grouping.encoder import SentenceEncoder
from absa_core.grouping.evidence import Evidence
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

_EDGES = ["opinion_start", "opinion_end", "target_start", "target_end"]
_LEAD_USES = 50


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
        cls,
        rows: pd.DataFrame,
        wordings: Sequence[Wording],
        encoder: SentenceEncoder | None,
        evidence: Evidence | None,
    ) -> Self:
        each = np.where(rows["sentiment"] == "negative", 1, PRAISE_WORTH)
        worth = sum(np.bincount(rows[it], each, len(wordings)) for it in ROLES)
        vectors = embed(wordings, np.asarray(worth), encoder, evidence)
        vague, verdicts = np.array([(it.vague, it.verdict) for it in wordings]).T
        leaning = np.where(rows["sentiment"] == "negative", -1, 1)
        praised = np.bincount(rows["target"], leaning, len(wordings)) > 0
        poles, leads = sides_of([it.poles for it in wordings]), _leads(rows, wordings)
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


def sides_of(poles: Sequence[Mapping[str, int]]) -> sparse.csr_array:
    """A row for each, with a column for each scale."""
    scales: dict[str, int] = {}
    columns = Ragged.of([[scales.setdefault(it, len(scales)) for it in own] for own in poles])
    ends = np.array([end for it in poles for end in it.values()], np.float32)
    shape = len(poles), len(scales) + 1
    return sparse.csr_array((ends, columns.values, columns.bounds), shape=shape)


def _leads(rows: pd.DataFrame, wordings: Sequence[Wording]) -> list[bool]:
    """Whether each opinion goes before the target in a name: "cold fries", "wifi kept dropping"."""
    both = rows[["opinion", "sentence", "sentence_start", *_EDGES]].dropna(subset=_EDGES)
    both = both[both.groupby("opinion").cumcount() < _LEAD_USES]
    both = both[both["opinion"] > 0]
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
