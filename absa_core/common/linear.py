"""Ridge regression and principal components, on rows of float32."""

import numpy as np

from absa_core.common.arrays import Floats


def ridge(known: Floats, values: Floats, wanted: Floats, strength: float) -> Floats:
    """Fit `values` from the rows `known`, and predict them for the rows `wanted`.

    `strength` is in units of one row's mean squared length.
    """
    centre, level = known.mean(0), values.mean(0)
    gram = ((known - centre).T @ (known - centre)).astype(np.float64)
    gram += np.eye(len(gram)) * max(strength * np.trace(gram) / len(known), 1e-9)
    weights = np.linalg.solve(gram, (known - centre).T @ (values - level)).astype(np.float32)
    predicted: Floats = (wanted - centre) @ weights + level
    return predicted


def main_axes(vectors: Floats, count: int) -> Floats:
    """The centred rows along their first principal components."""
    centred = vectors - vectors.mean(0)
    reduced: Floats = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count]
    return reduced
