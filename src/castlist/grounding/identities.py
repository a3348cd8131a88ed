"""Cluster figures into individuals."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from castlist.boxes import Matrix
from castlist.grounding.evidence import Flags
from castlist.stages import Floats


def cluster(
    same: Matrix | Floats, apart: Flags, seeds: Iterable[Sequence[int]], threshold: float
) -> NDArray[np.intp]:
    """Average linkage that joins the pairs in `seeds` first, and never two that are `apart`.

    Each figure's label is the index of a figure in its cluster.
    """
    odds = np.where(apart, -np.inf, same).astype(np.float32)
    np.fill_diagonal(odds, -np.inf)
    labels, sizes = np.arange(len(odds)), np.ones(len(odds), np.float32)

    def join(kept: int, gone: int) -> None:
        merged = (odds[kept] * sizes[kept] + odds[gone] * sizes[gone]) / (sizes[kept] + sizes[gone])
        odds[kept] = odds[:, kept] = merged
        odds[gone] = odds[:, gone] = -np.inf
        sizes[kept] += sizes[gone]
        labels[labels == gone] = kept

    for seed, figure in seeds:
        if labels[figure] != labels[seed]:
            join(labels[seed], labels[figure])
    # Joining never raises a row's best odds, so `best` is an upper bound, made exact when used.
    best = odds.max(1, initial=-np.inf)
    while best.size and best[row := int(best.argmax())] > threshold:
        column = int(odds[row].argmax())
        if odds[row, column] >= best[row]:
            join(row, column)
        best[row] = odds[row].max()
    return labels
