"""Where one shot ends and the next begins."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from castlist.media.frames import Frame

_REACH = 3  # Frames on either side that a cut is judged against,
CONTEXT = 0.25  # and seconds.
_CUT = 0.35  # The least change that is a cut. Unrelated pictures differ by about 1.
_SUDDEN, _ALONE = 1.9, 1.15  # How many times the mean and the greatest change nearby it must be.
_FLAT = 8  # Added to a picture's contrast, so that the grain of a blank one is no change.


class _Sketch(NamedTuple):
    frame: Frame
    pixels: NDArray[np.float32]
    contrast: float
    change: float  # From the frame before.


def with_cuts(frames: Iterable[Frame]) -> Iterator[tuple[Frame, bool]]:
    """Each frame, and whether a cut comes before it. A dissolve is no cut, and nor is a flash."""
    window = deque[_Sketch | None](repeat(None, 2 * _REACH), maxlen=2 * _REACH + 1)
    for sketch in chain(_sketches(frames), repeat(None, _REACH)):
        window.append(sketch)
        if middle := window[_REACH]:
            yield middle.frame, middle.change > _CUT and _is_cut(middle, filter(None, window))


def _is_cut(middle: _Sketch, window: Iterable[_Sketch]) -> bool:
    others = (one for one in window if one is not middle)
    near = [one.change for one in others if abs(one.frame.time - middle.frame.time) < CONTEXT]
    return not near or middle.change > max(_SUDDEN * fmean(near), _ALONE * max(near))


def _sketches(frames: Iterable[Frame]) -> Iterator[_Sketch]:
    before = None
    for frame in frames:
        # Picking pixels and then averaging them is many times quicker than averaging them all.
        picked = Image.fromarray(frame.pixels(128, 72, "POINT"))
        pixels = np.asarray(picked.reduce(4), np.float32)
        contrast, change = float(pixels.std()) + _FLAT, 0.0
        if before:
            change = float(np.abs(pixels - before.pixels).mean()) * 2 / (contrast + before.contrast)
        yield (before := _Sketch(frame, pixels, contrast, change))
