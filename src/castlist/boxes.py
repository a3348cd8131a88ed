"""Geometry of xyxy boxes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]


def areas(boxes: ArrayLike) -> Matrix:
    corners = np.asarray(boxes, float).reshape(-1, 4)
    return (corners[:, 2:] - corners[:, :2]).clip(0).prod(1)


def intersections(ones: ArrayLike, others: ArrayLike) -> Matrix:
    one = np.asarray(ones, float).reshape(-1, 1, 4)
    other = np.asarray(others, float).reshape(1, -1, 4)
    sides = np.minimum(one[..., 2:], other[..., 2:]) - np.maximum(one[..., :2], other[..., :2])
    return sides.clip(0).prod(-1)


def iou(ones: ArrayLike, others: ArrayLike) -> Matrix:
    shared = intersections(ones, others)
    return shared / np.maximum(areas(ones)[:, None] + areas(others) - shared, 1e-9)


def share_inside(ones: ArrayLike, others: ArrayLike) -> Matrix:
    """How much of each of the first boxes lies in each of the others."""
    return intersections(ones, others) / np.maximum(areas(ones)[:, None], 1e-9)
