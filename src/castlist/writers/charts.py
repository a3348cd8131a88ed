"""Line charts, as the templates draw them."""

from collections.abc import Sequence
from typing import NamedTuple

_POINTS = 400
_DASHES = ("none", "7 3", "2 3", "9 3 2 3", "4 6")  # Colour is never the only cue.


class Line(NamedTuple):
    name: str
    number: int
    values: Sequence[float]

    @property
    def dashes(self) -> str:
        return _DASHES[(self.number - 1) % len(_DASHES)]

    def points(self, top: float) -> str:
        """In a square of 100."""
        last = len(self.values) - 1
        places = [*range(0, last, max(last // _POINTS, 1)), last]
        return " ".join(
            f"{100 * place / max(last, 1):.2f},{100 - 100 * self.values[place] / top:.1f}"
            for place in places
        )


class Chart(NamedTuple):
    title: str
    across: str
    lines: Sequence[Line]
    top: float
