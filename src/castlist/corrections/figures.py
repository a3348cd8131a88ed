"""From a point or a box that an entry gives to a figure."""

from collections.abc import Sequence

import numpy as np

from castlist.boxes import areas, iou
from castlist.cast import Appearance, Box, Cast, Character
from castlist.corrections.entries import MisfitError, Place
from castlist.corrections.words import segment_meant
from castlist.stages import Figure, Region

_SAME_BOX = 0.5  # IoU
_FOREGROUND = 1 / 4  # Of the area of the largest figure.
_MOMENT = 1.0  # Seconds


class Figures:
    """The figures that the model found, with the boxes that pins give in place of its own."""

    def __init__(self, cast: Cast, found: Sequence[Figure]) -> None:
        self._cast = cast
        # Each figure's index among those found, or None for one that the model missed.
        self.origins: dict[Region, int | None] = {
            Region(figure.segment, figure.xyxy): number for number, figure in enumerate(found)
        }
        self.redrawn: dict[Region, Region] = {}
        self._drawn: set[Region] = set()

    def drawn(self, place: Place) -> Region:
        """The box that a place gives, cut to its picture."""
        segment, size = self._picture(place)
        return Region(segment, _box(place, size))

    def draw(self, boxes: Sequence[Region]) -> None:
        """The closest fit goes first, so that two boxes on one of the model's give two figures."""
        for box in sorted(set(boxes), key=lambda box: (-self._closest(box)[0], box)):
            overlap, figure = self._closest(box)
            if overlap < _SAME_BOX:
                self.origins[box] = None
            elif figure not in self._drawn:
                self.origins[box] = self.origins.pop(figure)
                self.redrawn[figure] = box
            self._drawn.add(box)

    def at(self, place: Place) -> Region:
        segment, size = self._picture(place)
        own = [one for one in self.origins if one.segment == segment]
        where = place.picture or f"the picture of segment {segment}"
        return own[_only(place, [one.xyxy for one in own], size, where)]

    def _closest(self, box: Region) -> tuple[float, Region]:
        own = (one for one in self.origins if one.segment == box.segment)
        return max(((iou(box.xyxy, one.xyxy).item(), one) for one in own), default=(0, box))

    def _picture(self, place: Place) -> tuple[int, tuple[int, int]]:
        segment = segment_meant(self._cast, place)
        if segment is None:
            raise MisfitError("`time` is for a video", "Give a `picture` or a `segment`")
        if not (size := self._cast.segments[segment].size):
            raise MisfitError(f"segment {segment} has no picture", "Count segments from 0")
        return segment, size


def on_screen(cast: Cast, place: Place) -> Character:
    """Whoever is at a place in a video, or was a moment from then."""
    if not cast.video or (time := place.time) is None:
        raise MisfitError("a figure in a video needs a `time`", "Give it in seconds")
    seen = [
        (_gap(one, time), one.xyxy, character)
        for character in cast.characters
        for one in character.appearances
        if character.number == "single"
    ]
    nearest = min([_MOMENT, *(gap for gap, _, _ in seen)])
    seen = [one for one in seen if one[0] == nearest]
    boxes = [box for _, box, _ in seen]
    return seen[_only(place, boxes, cast.video.size, f"the frame at {time:g} s")][2]


def _gap(appearance: Appearance, time: float) -> float:
    start, end = appearance.during or (0, 0)
    return 0 if start <= time < end else abs((appearance.time or 0) - time)


def _only(place: Place, boxes: Sequence[Box], size: tuple[int, int], where: str) -> int:
    if place.box:
        overlaps = iou(_box(place, size), boxes)[0]
        fits = (overlaps >= _SAME_BOX) & (overlaps == overlaps.max(initial=0))
    elif place.point:
        corners = np.reshape(boxes, (-1, 2, 2))
        fits = ((corners[:, 0] <= place.point) & (corners[:, 1] >= place.point)).all(1)
    else:
        fits = areas(boxes) >= _FOREGROUND * areas(boxes).max(initial=0)
    found = np.flatnonzero(fits).tolist()
    if len(found) == 1:
        return found[0]
    listed = ", ".join(str(list(boxes[number])) for number in found or range(len(boxes)))
    if found:
        cause = f"{len(found)} figures of {where} fit"
        raise MisfitError(cause, f"Give a `point` that is in only one, or the `box`: {listed}")
    others = f"Its figures are at {listed}. " if boxes else ""
    cause = f"no figure was found {'at that place ' * bool(boxes)}in {where}"
    raise MisfitError(cause, f"{others}Only a [[pin]] with a `box` adds one to a picture")


def _box(place: Place, size: tuple[int, int]) -> Box:
    left, top, right, bottom = (round(at) for at in np.clip(place.box or 0, 0, size * 2).tolist())
    if min(right - left, bottom - top) < 2:
        cause = f"the `box` covers nothing of a picture of {size[0]} by {size[1]}"
        raise MisfitError(cause, "Give its left, top, right and bottom in pixels")
    return left, top, right, bottom
