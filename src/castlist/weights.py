"""The few fitted numbers of grounding and importance: linear models over named features."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from castlist.runtime.catalog import SHIPPED

Features = Mapping[str, ArrayLike]  # Arrays that broadcast against each other.
Weights = Mapping[str, float]  # One for each feature, and a "bias".


def weighted(features: Features, weights: Weights) -> NDArray[np.float64]:
    terms = (weights.get(name, 0.0) * np.asarray(values) for name, values in features.items())
    return np.asarray(sum(terms, np.asarray(weights["bias"])))


def sigmoid(logits: NDArray[Any]) -> NDArray[Any]:
    return (1 + np.tanh(logits / 2)) / 2


def shipped(name: str) -> Any:
    return json.loads((SHIPPED / f"{name}.json").read_bytes())
