"""Extend the judge's verdicts to the sentences that it had no time to read.

Left to the bi-encoder, those would teach the student the errors that it starts with. A ridge
regression learns what the judge changed, from what each sentence means to the unprimed encoder.
"""

import numpy as np
from scipy.special import expit
from sklearn.linear_model import Ridge

from absa_core.common.arrays import Flags, Floats, unit
from absa_core.common.outputs import Pooled

MIN_JUDGED = 200
_LEAST_WEIGHT = 0.05
"""Of a sentence that no teacher ties to the aspect."""


def extended(judged: Pooled, unjudged: Pooled, read: Flags, meanings: Floats) -> Pooled:
    """`judged` for the sentences that the judge `read`, and a guess at it for the rest.

    `unjudged` is what the other teachers say of every sentence.
    """
    if read.all() or read.sum() < MIN_JUDGED:
        return judged
    meanings = unit(meanings - meanings.mean(0))
    presence, sentiments = judged.presence.copy(), judged.sentiments.copy()
    listed = range(presence.shape[1] - 1)
    for aspect in listed:
        own, wanted = unjudged.presence[:, aspect], judged.presence[read, aspect]
        features = np.column_stack([meanings, own])
        weights = expit(np.maximum(own[read], wanted)) + _LEAST_WEIGHT
        fitted = Ridge().fit(features[read], wanted, weights)
        presence[~read, aspect] = fitted.predict(features[~read])

    own, wanted = (it.sentiments[:, :, 0] - it.sentiments[:, :, 1] for it in (unjudged, judged))
    weights = expit(judged.presence[:, :-1]) * read[:, None]
    rows, aspects = np.nonzero(weights > _LEAST_WEIGHT)
    if len(rows) >= MIN_JUDGED:
        features = np.column_stack([meanings[rows], own[rows, aspects]])
        fitted = Ridge().fit(features, wanted[rows, aspects], weights[rows, aspects])
        for aspect in range(presence.shape[1]):
            before = own[~read, aspect]
            change = fitted.predict(np.column_stack([meanings[~read], before])) - before
            sentiments[~read, aspect, :2] += np.outer(change, [0.5, -0.5])
    return Pooled(presence, sentiments)
