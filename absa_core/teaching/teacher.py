"""What teachers are shown, and the interface that they share."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from absa_core.common.arrays import Floats, Ints, Ragged, unit


@dataclass(frozen=True, slots=True)
class TeacherInput:
    """A corpus's sentences in terms, each one's review, and those to label."""

    terms: Ragged
    reviews: Ints
    chosen: Ints


@dataclass(frozen=True, slots=True)
class TeacherScores:
    """A teacher's logits for the chosen sentences; None for a task it has no view on.

    `aspects` has a column for each aspect. `polarity` is positive against negative.
    """

    aspects: Floats | None = None
    polarity: Floats | None = None
    weight: float = 1


class Teacher(Protocol):
    def __call__(self, corpus: TeacherInput) -> TeacherScores: ...


def bags(rows: Ragged, weights: Floats, terms: int) -> sparse.csr_array:
    """A matrix of rows by terms, from one weight a token."""
    return sparse.csr_array(
        (weights.astype(np.float32), rows.values, rows.bounds), (len(rows), terms)
    )


def mean_directions(
    rows: Ragged, weights: Floats, vectors: Floats, onto: Floats | None = None
) -> Floats:
    """The direction of each row's weighted mean vector, or its products with the rows of `onto`."""
    matrix = bags(rows, weights, len(vectors))
    parts = (
        unit(matrix[start : start + 20_000] @ vectors) for start in range(0, len(rows), 20_000)
    )
    return np.concatenate([part if onto is None else part @ onto.T for part in parts])
