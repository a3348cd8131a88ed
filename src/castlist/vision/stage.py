"""The vision stage: the figures in a story's pictures, and how they look."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from castlist.boxes import areas, iou
from castlist.pictures import load_picture
from castlist.runtime import catalog
from castlist.runtime.sessions import Session, open_session
from castlist.runtime.store import Store
from castlist.stages import GIST, Figure, Floats, Sighting
from castlist.story import Story
from castlist.vision.detector import detect
from castlist.vision.looks import look_at
from castlist.vision.phrases import PhraseMatcher
from castlist.vision.sizes import DESCRIBED_CROP, GIST_WIDTH, WORKING_SIDE

_AT_ONCE = 2  # One picture is decoded and cropped while the models run on another.
_FOREGROUND = 5  # Figures of one kind in a picture, at most.


class _Seen(NamedTuple):
    size: tuple[int, int]
    figures: list[Figure]
    looks: dict[str, Floats]


class FigureFinder:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._matcher = PhraseMatcher(store)

    def see(self, story: Story, given: Sequence[Figure] | None = None) -> Sighting:
        look = partial(self._look, *self._sessions, story, given)
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            seen = dict(zip(story.pictures, pool.map(look, story.pictures), strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
        parts = list(seen.values())
        looks = {cue: np.concatenate([part.looks[cue] for part in parts]) for cue in parts[0].looks}
        return Sighting(
            {segment: part.size for segment, part in seen.items()},
            [figure for part in parts for figure in part.figures],
            looks,
            lambda phrases, figures: self._matcher.phrases(phrases) @ looks[GIST][list(figures)].T,
        )

    @cached_property
    def _sessions(self) -> tuple[Session, Session]:
        detector, patches = (
            open_session(self._store.ready(model), gpu=self._store.gpu)
            for model in (catalog.DETECTOR, catalog.PATCHES)
        )
        self._matcher.load()  # Here, so that two pictures at once do not both load it.
        return detector, patches

    def _look(
        self,
        detector: Session,
        patches: Session,
        story: Story,
        given: Sequence[Figure] | None,
        segment: int,
    ) -> _Seen:
        picture = load_picture(story.pictures[segment], WORKING_SIDE)
        found = detect(detector, picture, segment)
        guesses, figures = list(found.figures), list(found.figures.values())
        if given is not None:
            figures = [figure for figure in given if figure.segment == segment]
            guesses = list(iou([figure.xyxy for figure in figures], found.boxes).argmax(1))
        boxes = [figure.xyxy for figure in figures]
        looks = look_at(patches, picture, boxes, found.attention[guesses])
        looks[GIST] = np.zeros((len(boxes), GIST_WIDTH), np.float32)
        if ahead := _foreground(figures) if given is None else list(range(len(figures))):
            crops = [picture.crop(boxes[number], DESCRIBED_CROP) for number in ahead]
            looks[GIST][ahead] = self._matcher.crops(crops)
        return _Seen(picture.size, figures, looks)


def _foreground(figures: Sequence[Figure]) -> list[int]:
    sizes = areas([figure.xyxy for figure in figures])
    kinds = np.array([figure.kind for figure in figures])
    return [
        number
        for number, size in enumerate(sizes)
        for peers in [sizes[kinds == kinds[number]]]
        if (peers > size).sum() < _FOREGROUND and size >= peers.max() / 10
    ]
