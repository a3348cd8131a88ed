"""Small linear models over named features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import expit

from castlist.boxes import Matrix
from castlist.weights import Features, Weights


class Rows(NamedTuple):
    """Features and targets of one shape, of which the `known` ones are examples."""

    features: Features
    targets: ArrayLike
    known: NDArray[np.bool_]


def fit(parts: Sequence[Rows], *, logistic: bool, penalty: float) -> Weights:
    """Ridge or logistic regression. The penalty is on the weights of standardised features."""
    names = list(parts[0].features)

    def column(values: Sequence[ArrayLike]) -> Matrix:
        own = zip(values, (part.known for part in parts), strict=True)
        return (
            np.concatenate([np.broadcast_to(one, known.shape)[known] for one, known in own]) * 1.0
        )

    targets = column([part.targets for part in parts])
    inputs = np.stack([column([part.features[name] for part in parts]) for name in names], 1)
    spread = inputs.std(0)
    scales = np.append(np.where(spread > 1e-4, spread + 1e-6, np.inf), 1)  # A constant gets 0.
    inputs = np.column_stack([inputs, np.ones(len(inputs))]) / scales
    penalties = np.append(np.full(len(names), penalty), 0.01)

    def loss(weights: Matrix) -> tuple[float, Matrix]:
        scores = inputs @ weights
        total = np.logaddexp(0, scores).sum() if logistic else scores @ scores / 2
        errors = (expit(scores) if logistic else scores) - targets
        cost = total - targets @ scores + penalties @ weights**2 / 2
        return cost, inputs.T @ errors + penalties * weights

    best = minimize(loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B").x / scales
    return dict(zip([*names, "bias"], best.round(3).tolist(), strict=True))
