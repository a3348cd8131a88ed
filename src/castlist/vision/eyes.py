"""The picture models together: find a picture's figures, and say how they look."""

from collections.abc import Sequence

import numpy as np

from castlist.boxes import areas
from castlist.cast import Box
from castlist.pictures import Upright
from castlist.runtime import catalog
from castlist.runtime.loaded import load, session
from castlist.runtime.store import Store
from castlist.stages import Figure, Floats
from castlist.vision.detector import Detections, detect
from castlist.vision.looks import look_at
from castlist.vision.phrases import PhraseMatcher
from castlist.vision.sizes import DESCRIBED_CROP, GIST_WIDTH

_FOREGROUND = 5  # Figures of one kind in a picture, at most.


class Eyes:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.matcher = PhraseMatcher(store)

    def open(self, *, phrases: bool) -> None:
        """Load the models together, which is quicker than each when it is first needed."""
        models = catalog.DETECTOR, catalog.CROPS, catalog.PATCHES
        load(self._store, *[catalog.PHRASES] * phrases, *models)

    def detect(self, picture: Upright, segment: int) -> Detections:
        return detect(session(self._store, catalog.DETECTOR), picture, segment)

    def looks(self, picture: Upright, boxes: Sequence[Box], attention: Floats) -> dict[str, Floats]:
        return look_at(session(self._store, catalog.PATCHES), picture, boxes, attention)

    def gists(self, picture: Upright, boxes: Sequence[Box]) -> Floats:
        if not boxes:
            return np.zeros((0, GIST_WIDTH), np.float32)
        return self.matcher.crops([picture.crop(box, DESCRIBED_CROP) for box in boxes])


def foreground(figures: Sequence[Figure]) -> list[int]:
    sizes = areas([figure.xyxy for figure in figures])
    kinds = np.array([figure.kind for figure in figures])
    return [
        number
        for number, size in enumerate(sizes)
        for peers in [sizes[kinds == kinds[number]]]
        if (peers > size).sum() < _FOREGROUND and size >= peers.max() / 10
    ]
