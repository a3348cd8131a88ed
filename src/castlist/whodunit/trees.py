"""Boosted trees as plain arrays, so that running them needs NumPy alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from castlist.stages import Floats


class Trees(NamedTuple):
    """Full binary trees of one depth, a row each, with a node's children at 2n + 1 and 2n + 2."""

    features: NDArray[np.int16]
    thresholds: Floats  # A greater value goes to the second child.
    leaves: Floats

    def logits(self, rows: Floats) -> Floats:
        if len(rows) > 2048:
            return np.concatenate(
                [self.logits(part) for part in np.array_split(rows, len(rows) // 1024)]
            )
        count, inner = self.features.shape
        first, starts = np.arange(count) * inner, np.arange(len(rows))[:, None] * rows.shape[1]
        nodes = np.zeros((len(rows), count), np.intp)
        for _ in range(inner.bit_length()):
            values = rows.take(starts + self.features.take(first + nodes))
            nodes = 2 * nodes + 1 + (values > self.thresholds.take(first + nodes))
        return self.leaves[np.arange(count), nodes - inner].sum(1)
