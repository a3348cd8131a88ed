"""Confidence intervals, by drawing whole albums again with replacement."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from castlist.evaluation.metrics import Scores, Tally, total

Measure = Literal["precision", "recall", "f1"]
DRAWS = 1000


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


class Bootstrap:
    def __init__(self, scores: Iterable[tuple[str, Scores]]) -> None:
        """`scores` are those of each story, with its album."""
        albums = defaultdict(list)
        for album, own in scores:
            albums[album].append(own)
        self._albums = [total(stories) for stories in albums.values()]
        count = len(self._albums)
        self._draws = np.random.default_rng(0).multinomial(count, [1 / count] * count, DRAWS)

    def estimate(self, name: str, measure: Measure, scale: float = 100) -> Estimate | None:
        """None if the labels have nothing to score."""
        counts = np.array([album[name] for album in self._albums])
        whole = Tally(*counts.sum(0))
        if not whole.gold:
            return None
        drawn = (Tally(*row) for row in (self._draws @ counts).tolist())
        values = [getattr(tally, measure) for tally in drawn if tally.gold]
        ends = np.percentile(values, [2.5, 97.5])
        return Estimate(*(round(float(scale * one), 2) for one in (getattr(whole, measure), *ends)))
