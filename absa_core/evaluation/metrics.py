"""Figures and their 95% intervals, from counts.

A plain share has Wilson's interval. The rest have a percentile bootstrap with a fixed seed, so
equal predictions give equal intervals.
"""

from collections.abc import Callable, Sequence, Set

import numpy as np
from numpy.typing import NDArray

from absa_core.evaluation.results import Confusion, Score

Floats = NDArray[np.float64]

RESAMPLES = 1000
CALIBRATION_BINS = 10


def share(hits: int, total: int) -> Score:
    from scipy.stats import binomtest  # Slow to import, and scoring reviews has no use for it.

    value = hits / total
    # Only the interval is wanted, and against the share itself the test has nothing to work out.
    low, high = binomtest(hits, total, value).proportion_ci(method="wilson")
    return Score(value, float(low), float(high))


def class_scores(confusion: Confusion) -> dict[str, Score]:
    """Accuracy, and precision, recall and F1 averaged over the classes labelled or predicted."""
    counts = np.array(confusion.counts)

    def macro(cells: Floats) -> Floats:
        matrix = cells.reshape(counts.shape)
        gold, predicted = matrix.sum(axis=1), matrix.sum(axis=0)
        per_class = _precision_recall_f1(matrix.diagonal(), gold, predicted)
        return np.asarray(per_class[:, gold + predicted > 0].mean(axis=1))

    precision, recall, f1 = _bootstrap(counts.ravel(), macro)
    accuracy = share(int(counts.trace()), int(counts.sum()))
    return {"accuracy": accuracy, "precision": precision, "recall": recall, "macro_f1": f1}


def set_scores(pairs: Sequence[tuple[Set[object], Set[object]]]) -> dict[str, Score]:
    """Micro precision, recall and F1 of each text's labelled and predicted set of items."""
    tallies = [(len(gold & guess), len(gold), len(guess)) for gold, guess in pairs]
    distinct, repeats = np.unique(tallies, axis=0, return_counts=True)
    precision, recall, f1 = _bootstrap(repeats, lambda n: _precision_recall_f1(*(n @ distinct)))
    return {"f1": f1, "precision": precision, "recall": recall}


def calibration_error(claims: Sequence[tuple[float, bool]]) -> Score:
    """Expected calibration error of pairs of a probability and whether its claim was right."""
    confidence, right = np.array(claims, dtype=np.float64).T
    bins = np.minimum(confidence * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.intp)

    def error(weights: Floats) -> Floats:
        gaps = np.bincount(bins, weights * (confidence - right))
        return np.array([np.abs(gaps).sum() / len(claims)])

    return _bootstrap(np.ones(len(claims), dtype=np.int64), error)[0]


def _precision_recall_f1(hits: Floats, gold: Floats, predicted: Floats) -> Floats:
    wholes = np.array([predicted, gold, (gold + predicted) / 2])
    return np.asarray(np.divide(hits, wholes, out=np.zeros_like(wholes), where=wholes > 0))


def _bootstrap(repeats: NDArray[np.int64], figures: Callable[[Floats], Floats]) -> list[Score]:
    """Resample items, given as the number of each kind; `figures` is given such numbers too.

    scipy's `bootstrap` draws the items one by one, and refuses a sample of one.
    """
    rng = np.random.default_rng(0)
    total = int(repeats.sum())
    values = figures(repeats.astype(np.float64))
    resampled = [
        figures(rng.multinomial(total, repeats / total).astype(np.float64))
        for _ in range(RESAMPLES)
    ]
    lows, highs = np.percentile(resampled, [2.5, 97.5], axis=0)
    # Resampling inflates a calibration error, so its percentiles can both lie above the figure.
    return [
        Score(float(value), float(min(low, value)), float(max(high, value)))
        for value, low, high in zip(values, lows, highs, strict=True)
    ]
