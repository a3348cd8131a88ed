"""Confidence intervals, by drawing whole albums again with replacement."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from castlist.boxes import Matrix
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
        return _estimate(scale * self._values(name, measure))

    def mean_f1(self, names: Iterable[str]) -> Estimate | None:
        return _estimate(100 * np.mean([self._values(name, "f1") for name in names], 0))

    def _values(self, name: str, measure: Measure) -> Matrix:
        """On all the albums, and then on each draw."""
        counts = np.array([album[name] for album in self._albums])
        tallies = (Tally(*row) for row in [counts.sum(0), *(self._draws @ counts).tolist()])
        return np.array([getattr(one, measure) if one.gold else np.nan for one in tallies])


def _estimate(values: Matrix) -> Estimate | None:
    if np.isnan(values[0]):
        return None
    ends = np.nanpercentile(values[1:], [2.5, 97.5])
    return Estimate(*(round(float(one), 2) for one in (values[0], *ends)))


def intervals_note(unit: str) -> str:
    return f"In brackets: 95% intervals from {DRAWS:,} bootstrap draws by {unit}."
