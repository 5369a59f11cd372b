"""A smoothing spline whose flexibility is set in degrees of freedom, for lectures 5 and 6.

SciPy's `make_smoothing_spline` fits the same curve, but takes the weight of the roughness penalty,
which means something different for every sample.
"""

from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import CubicSpline
from scipy.linalg import cholesky, solve_triangular, svd
from scipy.optimize import brentq
from sklearn.base import BaseEstimator, RegressorMixin

type Floats = NDArray[np.float64]


class SmoothingSpline(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The natural cubic smoothing spline in one feature with `df` effective degrees of freedom.

    `df=2` is the least-squares line, and `df=len(x)` passes through every point.
    """

    def __init__(self, df: float = 5) -> None:
        self.df = df

    def fit(self, x: ArrayLike, y: ArrayLike) -> Self:
        x, y = _column(x), _column(y)
        if len(x) != len(y):
            raise ValueError(f"x has {len(x)} values but y has {len(y)}")
        knots, order = np.unique(x, return_index=True)
        if len(knots) < max(len(x), 3):
            raise ValueError("x needs at least 3 values, all different")
        if not 2 <= self.df <= len(x):
            raise ValueError(f"df must be from 2 to the number of rows, {len(x)}; got {self.df}")
        wiggles, roughness = _wiggles(tuple(knots))
        removed = _shrinkage(roughness, self.df) * (wiggles @ y[order])
        self.curve_ = CubicSpline(knots, y[order] - removed @ wiggles, bc_type="natural")
        return self

    def predict(self, x: ArrayLike) -> Floats:
        x = _column(x)
        # A natural spline carries on in a straight line beyond the outermost points.
        inside = np.clip(x, self.curve_.x[0], self.curve_.x[-1])
        return _column(self.curve_(inside) + self.curve_(inside, 1) * (x - inside))


def _column(values: ArrayLike) -> Floats:
    array = np.asarray(values, dtype=float)
    if array.ndim > 1 and array.size != len(array):
        raise ValueError(f"expected one column, got an array of shape {array.shape}")
    return array.ravel()


@lru_cache(maxsize=512)  # The lectures fit many values of df to each sample.
def _wiggles(knots: tuple[float, ...]) -> tuple[Floats, Floats]:
    """The orthonormal shapes that a straight line lacks, one a row, and how rough each is."""
    gaps = np.diff(knots)
    slopes = np.diff(np.eye(len(knots)), axis=0) / gaps[:, None]
    bends = np.diff(slopes, axis=0)
    overlap = np.diag(gaps[:-1] + gaps[1:]) / 3 + np.diag(gaps[1:-1], -1) / 6
    # The penalty is root.T @ root. Decomposing the root stays accurate when knots nearly touch.
    root = solve_triangular(cholesky(overlap, lower=True), bends, lower=True)
    _, singular, shapes = svd(root, full_matrices=False)
    return shapes, singular**2


def _shrinkage(roughness: Floats, df: float) -> Floats:
    """The share of each wiggle to remove so that `df` degrees of freedom are left."""
    to_remove = len(roughness) + 2 - df
    if to_remove in (0, len(roughness)):
        return np.full(len(roughness), to_remove / len(roughness))

    def shares(log_penalty: float) -> Floats:
        return roughness / (roughness + float(np.exp(-log_penalty)))

    return shares(brentq(lambda log_penalty: shares(log_penalty).sum() - to_remove, -100, 100))
