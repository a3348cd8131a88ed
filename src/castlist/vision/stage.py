"""The vision stage: the figures in a story's pictures, and how they look."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from castlist.boxes import iou
from castlist.pictures import load_picture
from castlist.runtime import catalog
from castlist.runtime.sessions import Session, open_session
from castlist.runtime.store import Store
from castlist.stages import Figure, Floats, Sighting
from castlist.story import Story
from castlist.vision.detector import detect
from castlist.vision.looks import look_at
from castlist.vision.phrases import PhraseMatcher
from castlist.vision.sizes import DESCRIBED_CROP, WORKING_SIDE

_AT_ONCE = 2  # One picture is decoded and cropped while the models run on another.


class _Seen(NamedTuple):
    size: tuple[int, int]
    figures: list[Figure]
    looks: dict[str, Floats]
    crops: list[Image.Image]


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
        crops = [crop for part in parts for crop in part.crops]
        vectors: dict[int, Floats] = {}

        def describe(phrases: Sequence[str], figures: Sequence[int]) -> Floats:
            if new := [figure for figure in figures if figure not in vectors]:
                vectors.update(zip(new, self._matcher.crops([crops[n] for n in new]), strict=True))
            return self._matcher.phrases(phrases) @ np.stack([vectors[n] for n in figures], 1)

        return Sighting(
            {segment: part.size for segment, part in seen.items()},
            [figure for part in parts for figure in part.figures],
            {cue: np.concatenate([part.looks[cue] for part in parts]) for cue in parts[0].looks},
            describe,
        )

    @cached_property
    def _sessions(self) -> tuple[Session, Session]:
        detector, patches = (
            open_session(self._store.ready(model), gpu=self._store.gpu)
            for model in (catalog.DETECTOR, catalog.PATCHES)
        )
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
        return _Seen(picture.size, figures, looks, [picture.crop(b, DESCRIBED_CROP) for b in boxes])
