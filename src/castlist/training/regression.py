"""Small linear models over named features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from castlist.boxes import Matrix
from castlist.weights import Features, Weights, sigmoid

_NEWTON_STEPS = 25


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

    best = np.zeros(len(scales))
    for _ in range(_NEWTON_STEPS):
        said = sigmoid(inputs @ best) if logistic else inputs @ best
        slopes = said * (1 - said) if logistic else np.ones(len(said))
        curvature = inputs.T * slopes @ inputs + np.diag(penalties)
        best -= np.linalg.solve(curvature, inputs.T @ (said - targets) + penalties * best)
    return dict(zip([*names, "bias"], (best / scales).round(3).tolist(), strict=True))
