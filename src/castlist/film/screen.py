"""Whom the picture is of, from moment to moment."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from castlist.cast import Stretch
from castlist.film.individuals import Individual, Phrases
from castlist.film.tracks import Track
from castlist.vision.sizes import SIGLIP_SCALE

_SIDES = ("a person seen from the front", "a person seen from behind")
ALONE = 0.85  # The share of the picture of someone who has it to themselves.


def facing(track: Track, phrases: Phrases) -> float:
    """From 0.1 for a back to 1 for a face."""
    front, back = phrases(_SIDES) @ track.gist * SIGLIP_SCALE
    return float(0.55 + 0.45 * np.tanh(1.5 * (front - back)))


class Screen:
    """A figure holds the picture by being tall in it, clear of its edges and turned to the camera.

    In a shot over a shoulder, the largest figure is the listener's back.
    """

    def __init__(
        self, individuals: Sequence[Individual], size: tuple[int, int], phrases: Phrases
    ) -> None:
        beats: dict[Stretch, dict[Individual, tuple[float, float]]] = defaultdict(dict)
        for one in individuals:
            for track in one.tracks:
                faces = facing(track, phrases)
                for start, end, _, box in track.sights:
                    # A subject is framed a third of the way in as often as in the middle.
                    middle = min(2 - 2 * abs((box[0] + box[2]) / size[0] - 1), 1)
                    beats[start, end][one] = (box[3] - box[1]) * middle, faces
        self._stretches = sorted(beats)
        self._shares = [_shares(beats[stretch]) for stretch in self._stretches]

    def during(self, start: float, end: float) -> dict[Individual, float]:
        """Each one's share of the picture, over that time. The shares sum to 1 at most."""
        shares: dict[Individual, float] = defaultdict(float)
        beat = bisect_right(self._stretches, start, key=lambda stretch: stretch[1])
        while end > start and beat < len(self._stretches) and self._stretches[beat][0] < end:
            began, ended = self._stretches[beat]
            for one, share in self._shares[beat].items():
                shares[one] += share * (min(end, ended) - max(start, began)) / (end - start)
            beat += 1
        return dict(shares)


def _shares(beat: dict[Individual, tuple[float, float]]) -> dict[Individual, float]:
    """Someone alone with their back turned does not have the whole of the picture."""
    totals: dict[str, float] = defaultdict(float)
    for one, (size, faces) in beat.items():
        totals[one.kind] += size * faces
    return {
        one: size * faces / totals[one.kind] * min(faces / 0.4, 1)
        for one, (size, faces) in beat.items()
    }
