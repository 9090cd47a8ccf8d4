"""What the judge and the students say of each word, and how that adds up to a sentence.

Each network gives one row of logits for each word:

| columns | the word ... |
|---|---|
| `TARGET`, `OPINION` | is part of a target, or of the words that judge |
| `JUDGES` | is in a sentence that holds an opinion |
| `SENTIMENT` | belongs to a positive, negative or neutral opinion |
| links, one an aspect | belongs to an opinion on that aspect |
| topics, one an aspect | is in a sentence that judges that aspect |

The pooling has no parameters, so one loss and one decoder serve all of the networks.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from absa_core.common.arrays import Floats, Ragged, softmax

TARGET, OPINION, JUDGES, SENTIMENT, SHARED = 0, 1, 2, slice(3, 6), 6
PEAK_WEIGHT = 0.5
"""A sentence's logit is its words' mean, plus this much of its strongest word's link."""


def columns(aspects: int) -> int:
    return SHARED + 2 * aspects


def links(width: int) -> slice:
    return slice(SHARED, (SHARED + width) // 2)


def topics(width: int) -> slice:
    return slice((SHARED + width) // 2, width)


@dataclass(frozen=True, slots=True)
class Pooled:
    """Logits by sentence and aspect. A last, further aspect stands for "anything at all"."""

    presence: Floats
    sentiments: Floats

    @classmethod
    def of(cls, words: Floats, sentences: Ragged) -> "Pooled":
        width, lengths = words.shape[1], sentences.lengths
        linked = np.concatenate([words[:, links(width)], words[:, OPINION, None]], 1)
        means = np.concatenate([words[:, topics(width)], words[:, JUDGES, None]], 1)
        means = sentences.reduce(np.add, means) / np.maximum(lengths, 1)[:, None]
        presence = means + PEAK_WEIGHT * sentences.reduce(np.maximum, linked)
        # An aspect takes the sentiment of the words that both judge and belong to it.
        chances = expit(linked)
        weights = chances * chances[:, -1:] + 1e-6
        weights /= sentences.reduce(np.add, weights).repeat(lengths, 0)
        # Column by column, the product and its sum take half the time.
        weighted = np.multiply(weights[:, :, None], words[:, None, SENTIMENT], order="F")
        return cls(presence.astype(np.float32), sentences.reduce(np.add, weighted))

    def probabilities(self) -> tuple[Floats, Floats]:
        return expit(self.presence), softmax(self.sentiments)
