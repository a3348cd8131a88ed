"""Faces by MTCNN, which comes with the `paper` extra."""

from functools import cache
from typing import NamedTuple

import numpy as np
from facenet_pytorch import MTCNN

from castlist.cast import Box
from castlist.pictures import Upright
from castlist.stages import Floats

_SMALLEST = 20  # Pixels: MTCNN's least face.


class Face(NamedTuple):
    xyxy: Box  # In the whole picture's pixels.
    landmarks: Floats  # Eyes, nose and the mouth's corners, in the reduced picture's.
    confidence: float


def find_faces(picture: Upright) -> list[Face]:
    if min(picture.image.size) <= _SMALLEST:
        return []
    boxes, confidences, landmarks = _detector().detect(picture.image, landmarks=True)
    if boxes is None:
        return []
    scale = picture.size[0] / picture.image.width
    corners = np.clip(boxes.astype(float) * scale, 0, picture.size * 2).round().astype(int).tolist()
    return [
        Face(tuple(box), points.astype(np.float32), float(confidence))
        for box, points, confidence in zip(corners, landmarks, confidences, strict=True)
        if box[0] < box[2] and box[1] < box[3]
    ]


@cache
def _detector() -> MTCNN:
    return MTCNN(keep_all=True, min_face_size=_SMALLEST)
