"""The vision stage: the figures in a story's pictures, and how they look."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from castlist.boxes import iou
from castlist.pictures import load_picture
from castlist.runtime.store import Store
from castlist.runtime.threads import side_by_side
from castlist.stages import GIST, Figure, Floats, Sighting
from castlist.story import Story
from castlist.vision.eyes import Eyes, foreground
from castlist.vision.sizes import GIST_WIDTH, WORKING_SIDE


class _Seen(NamedTuple):
    size: tuple[int, int]
    figures: list[Figure]
    looks: dict[str, Floats]


class FigureFinder:
    def __init__(self, store: Store) -> None:
        self.eyes = Eyes(store)

    def see(self, story: Story, given: Sequence[Figure] | None = None) -> Sighting:
        self.eyes.open(phrases=bool(story.text))
        parts = list(side_by_side(partial(self._look, story, given), story.pictures))
        looks = {cue: np.concatenate([part.looks[cue] for part in parts]) for cue in parts[0].looks}
        matcher = self.eyes.matcher
        return Sighting(
            {segment: part.size for segment, part in zip(story.pictures, parts, strict=True)},
            [figure for part in parts for figure in part.figures],
            looks,
            lambda phrases, figures: matcher.phrases(phrases) @ looks[GIST][list(figures)].T,
        )

    def _look(self, story: Story, given: Sequence[Figure] | None, segment: int) -> _Seen:
        picture = load_picture(story.pictures[segment], WORKING_SIDE)
        found = self.eyes.detect(picture, segment)
        guesses, figures = list(found.figures), list(found.figures.values())
        if given is not None:
            figures = [figure for figure in given if figure.segment == segment]
            guesses = list(iou([figure.xyxy for figure in figures], found.boxes).argmax(1))
        boxes = [figure.xyxy for figure in figures]
        looks = self.eyes.looks(picture, boxes, found.attention[guesses])
        looks[GIST] = np.zeros((len(boxes), GIST_WIDTH), np.float32)
        ahead = foreground(figures) if given is None else list(range(len(figures)))
        looks[GIST][ahead] = self.eyes.gists(picture, [boxes[number] for number in ahead])
        return _Seen(picture.size, figures, looks)
