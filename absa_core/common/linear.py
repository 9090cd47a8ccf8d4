"""Ridge regression and principal components. Importing scikit-learn takes seconds, so it waits."""

from absa_core.common.arrays import Floats


def ridge(known: Floats, values: Floats, wanted: Floats, strength: float) -> Floats:
    """Fit `values` from the rows `known`, and predict them for the rows `wanted`.

    `strength` is in units of one row's mean squared length.
    """
    from sklearn.linear_model import Ridge

    fitted = Ridge(max(strength * float(known.var(0).sum()), 1e-9)).fit(known, values)
    # `predict` would refuse to give no rows.
    predicted: Floats = wanted @ fitted.coef_.T + fitted.intercept_
    return predicted


def main_axes(vectors: Floats, count: int) -> Floats:
    """The centred rows along their first principal components."""
    from sklearn.decomposition import PCA

    axes = PCA(min(count, *vectors.shape), svd_solver="covariance_eigh")
    reduced: Floats = axes.fit_transform(vectors)
    return reduced
