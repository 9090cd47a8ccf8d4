"""Fit the teachers to the user's labels, so that one correction mends its whole kind.

A logistic regression learns what to add to the teachers' logits, from those logits and from the
sentence's vector. Its weights are shrunk toward zero, so a few labels change little.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_softmax

from absa_core.common.arrays import Floats, unit
from absa_core.common.outputs import Pooled
from absa_core.config import CombineSettings
from absa_core.teaching.views import View

Loss = Callable[[Floats], tuple[float, Floats]]


def adapted(
    logits: Pooled, teachers: Floats, vectors: Floats, told: View, settings: CombineSettings
) -> Pooled:
    """`teachers` holds each one's own logits, by sentence, listed aspect and teacher."""
    if not told.read.any():
        return logits
    meaning = settings.label_reach * unit(vectors - vectors.mean(0))
    features = np.column_stack([np.full(len(meaning), settings.label_offset), meaning])
    shared = np.dstack([settings.label_trust * teachers, np.ones(teachers.shape[:2])])
    presence = logits.presence.copy()
    # The shift and the sharpness are for the students' sake. Labels would take them for errors.
    plain = presence[:, :-1] / settings.sharpness - settings.shift
    presence[:, :-1] += settings.sharpness * _presence(plain, features, shared, told)
    return Pooled(presence, logits.sentiments + _sentiments(logits, features, told)[:, None])


def _presence(offsets: Floats, features: Floats, shared: Floats, told: View) -> Floats:
    """Each aspect has its own weights on `features`, and all have the same on `shared`."""
    count, wanted = shared.shape[2], told.presence[told.read, :-1]
    own, common = features[told.read], shared[told.read]

    def added(weights: Floats, own: Floats, common: Floats) -> Floats:
        return own @ weights[count:].reshape(own.shape[1], -1) + common @ weights[:count]

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = offsets[told.read] + added(weights, own, common)
        errors = expit(logits) - wanted
        gradient = np.append(np.einsum("sat,sa->t", common, errors), own.T @ errors)
        return float((np.logaddexp(0, logits) - wanted * logits).sum()), gradient

    return added(_shrunk(loss, count + features.shape[1] * wanted.shape[1]), features, shared)


def _sentiments(logits: Pooled, features: Floats, told: View) -> Floats:
    rows, columns = np.nonzero(told.presence[:, :-1] > 0.5)
    own, wanted = features[rows], told.sentiments[rows, columns]
    shape = features.shape[1], wanted.shape[1]

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(logits.sentiments[rows, columns] + own @ weights.reshape(shape), axis=1)
        errors = np.exp(logs) * wanted.sum(1, keepdims=True) - wanted
        return float(-(wanted * logs).sum()), (own.T @ errors).ravel()

    return (
        features @ _shrunk(loss, shape[0] * shape[1]).reshape(shape)
        if len(rows)
        else 0 * logits.sentiments[:, 0]
    )


def _shrunk(loss: Loss, size: int) -> Floats:
    """The likeliest weights under a standard normal prior."""

    def penalised(weights: Floats) -> tuple[float, Floats]:
        value, gradient = loss(weights)
        return value + float(weights @ weights) / 2, gradient + weights

    best: Floats = minimize(penalised, np.zeros(size), jac=True, method="L-BFGS-B").x
    return best
