"""What a figure looks like, from its own pixels and not from whatever else is in its box."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from castlist.cast import Box
from castlist.pictures import Upright
from castlist.runtime.sessions import Session
from castlist.stages import Floats
from castlist.vision.sizes import CROP, PATCH

_COLUMNS, _ROWS = (side // PATCH for side in CROP)
_BANDS = 3  # Head and shoulders, torso, legs.
_BINS = np.array([12, 10, 5])  # Red over green, blue over green, brightness: all in logarithms.
WIDTHS = {"texture": 384, "meaning": 384, "colour": _BANDS * int(_BINS.prod())}


def look_at(
    session: Session, picture: Upright, boxes: Sequence[Box], attention: Floats
) -> dict[str, Floats]:
    """A unit vector a figure for each cue. `attention` is the detector's, a map a figure."""
    if not boxes:
        return {cue: np.zeros((0, width), np.float32) for cue, width in WIDTHS.items()}
    crops = np.stack([np.asarray(picture.crop(box, CROP)) for box in boxes])
    masks = _masks(picture.size, boxes, attention)
    texture, meaning = (
        (masks.reshape(len(boxes), 1, -1) @ unit(patches))[:, 0]
        for patches in session.run(None, {"pixels": crops})
    )
    cues = {"texture": texture, "meaning": meaning, "colour": _colours(crops, masks)}
    return {cue: unit(vectors) for cue, vectors in cues.items()}


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-9))


def _masks(size: tuple[int, int], boxes: Sequence[Box], attention: Floats) -> Floats:
    """A weight a patch: high near the box's middle, and where no other figure claims more."""
    rows, columns = (_blur(length) for length in attention.shape[1:])
    smooth = rows @ attention @ columns.T + 1e-9
    shares = (smooth / smooth.sum(0)).astype(np.float32)
    own = [
        Upright(Image.fromarray(share), size).crop(box, (_COLUMNS, _ROWS))
        for share, box in zip(shares, boxes, strict=True)
    ]
    y, x = ((np.arange(count) + 0.5) / count for count in (_ROWS, _COLUMNS))
    middle = np.exp(-(((y[:, None] - 0.4) / 0.3) ** 2 + ((x - 0.5) / 0.25) ** 2) / 2)
    return (np.stack([np.asarray(one) for one in own]).clip(1e-6) * middle).astype("f4")


def _colours(crops: NDArray[np.uint8], masks: Floats) -> Floats:
    """Soft histograms of colour ratios, which change little with exposure."""
    red, green, blue = np.moveaxis(np.log(crops[:, ::2, ::2] + np.float32(8)), -1, 0)
    axes = (red - green) / 0.2 + 4, (blue - green) / 0.2 + 5, ((red + green + blue) / 3 - 2) / 0.7
    figure, row, _ = np.indices(red.shape, sparse=True)
    places = (figure, row * _BANDS // red.shape[1], *(axis.astype(int) for axis in axes))
    shape = (len(crops), _BANDS, *_BINS)
    weights = masks.repeat(PATCH // 2, 1).repeat(PATCH // 2, 2)
    bins = np.ravel_multi_index(places, shape, mode="clip")
    counts = np.bincount(bins.ravel(), weights.ravel(), int(np.prod(shape))).reshape(shape)
    for length in _BINS:
        counts = np.moveaxis(counts, 2, -1) @ _blur(length)
    return np.sqrt(counts.reshape(len(crops), -1), dtype=np.float32)


def _blur(length: int) -> NDArray[np.float64]:
    """A Gaussian blur of half a cell, as a matrix."""
    steps = np.subtract.outer(np.arange(length), np.arange(length))
    return np.exp(-2.0 * steps**2)
