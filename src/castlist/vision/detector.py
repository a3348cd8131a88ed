"""Whole figures in a picture, by DETR."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from castlist.boxes import areas, iou
from castlist.cast import Kind
from castlist.pictures import Upright
from castlist.runtime.sessions import Session
from castlist.stages import Figure, Floats
from castlist.vision.sizes import DETECTOR_PIXELS

# By COCO's category number.
_LABELS: dict[Kind, dict[int, str]] = {
    "person": {1: "person"},
    "vehicle": dict(enumerate(["bicycle", "car", "motorcycle", "aeroplane", "bus", "train"], 2))
    | {8: "truck", 9: "boat"},
    "animal": dict(enumerate(["bird", "cat", "dog", "horse", "sheep", "cow", "elephant"], 16))
    | {23: "bear", 24: "zebra", 25: "giraffe"},
}
_CONFIDENCE = 0.8
_DUPLICATE = 0.7  # IoU
_MOST: dict[Kind, int] = {"person": 14, "animal": 8, "vehicle": 4}
_SMALLEST = 1 / 30  # Of the area of the largest of its kind. Grounding decides about the rest.
_STRIDE = 32


class Detections(NamedTuple):
    """All of DETR's guesses, and those among them that are figures."""

    boxes: Floats
    attention: Floats  # [guess, row, column]: where each one looked.
    figures: dict[int, Figure]


def detector_pixels(image: Image.Image) -> NDArray[np.uint8]:
    scale = (DETECTOR_PIXELS / image.width / image.height) ** 0.5
    width, height = (
        min(max(round(side * scale / _STRIDE), 2), 40) * _STRIDE for side in image.size
    )
    return np.asarray(image.resize((width, height), Image.Resampling.BILINEAR))[None]


def detect(session: Session, picture: Upright, segment: int) -> Detections:
    classes, centred, attention = session.run(None, {"pixels": detector_pixels(picture.image)})
    centres, halves = centred[:, :2], centred[:, 2:] / 2
    boxes = (
        np.hstack([centres - halves, centres + halves]).clip(0, 1) * (picture.size * 2)
    ).round()
    sizes, overlaps = areas(boxes), iou(boxes, boxes)
    figures: dict[int, Figure] = {}
    for kind, labels in _LABELS.items():
        scores = classes[:, list(labels)]
        confidence = scores.sum(1)
        kept: list[int] = []
        for guess in np.argsort(-confidence):
            sure = confidence[guess] >= _CONFIDENCE and sizes[guess] >= 16
            if sure and not (overlaps[guess, kept] > _DUPLICATE).any():
                kept.append(int(guess))
        kept.sort(key=lambda guess: -sizes[guess])
        for guess in kept[: _MOST[kind]]:
            if sizes[guess] >= _SMALLEST * sizes[kept[0]]:
                left, top, right, bottom = map(int, boxes[guess])
                label = list(labels.values())[scores[guess].argmax()]
                figures[guess] = Figure(
                    segment, (left, top, right, bottom), kind, label, float(confidence[guess])
                )
    return Detections(boxes, attention, figures)
