"""The best one-to-one pairing of rows and columns. SciPy has one too, but weighs 140 MB."""

import numpy as np
from lap import lapjv
from numpy.typing import ArrayLike, NDArray


def best_pairs(gains: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows and columns of the pairs that gain most. All of the shorter side is paired."""
    costs = -np.asarray(gains, float)
    # A tie goes to the pairing that keeps both orders: the first mentioned, the largest figure.
    costs += 1e-8 * np.subtract.outer(*map(np.arange, costs.shape)) ** 2 / max(costs.size, 1)
    columns = lapjv(costs, extend_cost=True)[1] if costs.size else np.zeros(0)
    rows = np.flatnonzero(columns >= 0)
    return rows, columns[rows].astype(np.intp)
