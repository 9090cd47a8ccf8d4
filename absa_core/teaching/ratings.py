"""The ratings as a teacher: "to die for" is praise, since it stands in reviews of five stars.

What a rating says of a sentence is learnt from the other teachers, so any scale serves.
"""

import numpy as np
from scipy.special import expit, softmax

from absa_core.common.arrays import Floats
from absa_core.common.outputs import Pooled
from absa_core.records import POLARITIES

_LEVELS = 5
_PRIOR_OPINIONS = 50


def rating_logits(ratings: Floats, others: Pooled) -> Floats:
    """For each sentence, log P(its review's rating | praise or blame), up to a constant.

    `ratings` is NaN where there is none, and such a sentence gets zeros.
    """
    logits = np.zeros((len(ratings), others.sentiments.shape[2]))
    rated = np.isfinite(ratings)
    if not rated.any():
        return logits
    edges = np.histogram_bin_edges(ratings[rated], _LEVELS)
    levels = np.digitize(ratings[rated], edges[1:-1])
    opinions = expit(others.presence[rated, :-1, None]) * softmax(others.sentiments[rated, :-1], 2)
    counts = np.zeros((_LEVELS, logits.shape[1]))
    np.add.at(counts, levels, opinions.sum(1))
    usual = counts.sum(0) / counts.sum()
    # A rating that few reviews give is taken to say little.
    shares = (counts + _PRIOR_OPINIONS * usual) / (counts.sum(1, keepdims=True) + _PRIOR_OPINIONS)
    logits[rated] = np.log(shares / usual)[levels]
    # Three stars mostly mean some praise and some blame, so a rating is no evidence for neutral.
    logits[:, len(POLARITIES) :] = logits[:, : len(POLARITIES)].mean(1, keepdims=True)
    return logits


def sampling_weights(sampled: Floats, everywhere: Floats) -> Floats:
    """How much commoner each sampled rating is `everywhere` than in the sample. NaN is a rating."""
    _, levels = np.unique(np.append(sampled, everywhere), return_inverse=True)
    own, others = np.split(levels, [len(sampled)])
    weights: Floats = np.bincount(others)[own] / np.bincount(own)[own] * len(own) / len(others)
    return weights


def praise_shift(weights: Floats, logits: Pooled) -> float:
    """How much higher the log odds of praise are in the corpus than in its sample.

    The sample favours rare ratings, mostly low ones. A student that is not told so takes a
    sentence that only describes for a complaint.
    """
    opinions = expit(logits.presence[:, :-1, None]) * softmax(logits.sentiments[:, :-1], 2)
    each = opinions.sum(1)[:, : len(POLARITIES)]
    praise, blame = (weights @ each + 1) / (each.sum(0) + 1)
    return float(np.log(praise / blame))
