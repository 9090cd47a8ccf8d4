"""How much each word tells of its sentence's aspect."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from absa_core.common.arrays import Floats, Ints, Ragged, unit
from absa_core.teaching.teacher import bags
from absa_core.teaching.topic_teacher import aspect_weights
from absa_core.teaching.word_space import Space
from absa_core.topics.seeds import ASPECT, seed_means

# A word in this many sentences is judged half by them, half by the other words of its aspect.
_HALF_TRUST = 10


@dataclass(frozen=True, slots=True)
class WordSalience:
    """`centres` has a row for each aspect. Each term has its `nearest` one, and a weight."""

    centres: Floats
    nearest: Ints
    weights: Floats

    @classmethod
    def of(cls, space: Space) -> Self:
        words = space.meanings
        centres = unit(seed_means(space.seeds, words, ASPECT))
        scores = words @ centres.T
        return cls(centres, scores.argmax(1), aspect_weights(scores, space.vocabulary))

    def prior(self, counts: Ints) -> Floats:
        """Log shares of the aspects, judged by how often their most salience words occur."""
        weights = self.weights * (self.weights > np.quantile(self.weights, 0.9))
        mentions = np.bincount(self.nearest, counts * weights, len(self.centres)) + 1
        prior: Floats = np.log(mentions / mentions.sum())
        return prior

    def agreement(self, rows: Ragged) -> Floats:
        """For each term, the share of the other words in its sentences that are of its aspect.

        It is low for a word that is named in passing, as a brand is in a complaint about a repair.
        """
        terms, aspects = len(self.weights), len(self.centres)
        own, weights = self.nearest[rows.values], self.weights[rows.values]
        votes = bags(rows, weights, terms) @ np.eye(aspects)[self.nearest]
        agreeing = np.bincount(rows.values, votes[rows.owners, own] - weights, terms)
        others = np.bincount(rows.values, votes.sum(1)[rows.owners] - weights, terms)
        usual = (np.bincount(self.nearest, agreeing, aspects) + 1) / (
            np.bincount(self.nearest, others, aspects) + 1
        )
        doubt = _HALF_TRUST * max(others.sum() / len(rows.values), 1e-3)
        shares: Floats = (agreeing + doubt * usual[self.nearest]) / (others + doubt)
        return shares
