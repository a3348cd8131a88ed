"""Follow the figures of one take from beat to beat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from castlist.boxes import areas, iou, share_inside
from castlist.cast import Box, Kind
from castlist.pairing import best_pairs
from castlist.pictures import Upright
from castlist.stages import Figure, Floats
from castlist.vision.eyes import Eyes, foreground
from castlist.vision.looks import unit
from castlist.vision.sizes import GIST_WIDTH

if TYPE_CHECKING:
    from castlist.media.sampling import Beat, Take

_SMALLEST = 0.01  # Of the frame.
_PART = 0.75  # A box with this share of it inside a surer one is a part of that figure.
_UNMOVED = 0.8  # The correlation between two frames' pixels in a box, if its figure is still there.
_FOLLOWS = 0.95  # Likeness and half the overlap, above which a figure goes on with a track.


class Sight(NamedTuple):
    """A figure's box at `time`, which stands for the beat from `start` to `end`."""

    start: float
    end: float
    time: float
    xyxy: Box


@dataclass
class Track:
    kind: Kind
    label: str
    sights: list[Sight]
    look: Floats  # DINOv2's unit vector, then SigLIP's. Colour is left out: the light changes it.

    @property
    def gist(self) -> Floats:
        return self.look[-GIST_WIDTH:]


class _Seen(NamedTuple):
    beat: Beat
    figure: Figure
    looks: dict[str, Floats]


def follow(eyes: Eyes, take: Take) -> list[Track]:
    runs: list[list[_Seen]] = []
    for beat in take.beats:
        seen = _seen(eyes, beat)
        gains = np.array([[_gain(run[-1], one) for one in seen] for run in runs])
        gains = gains.reshape(len(runs), len(seen))
        pairs = zip(*best_pairs(gains), strict=True)
        taken = {column: runs[row] for row, column in pairs if gains[row, column]}
        for number, one in enumerate(seen):
            if number in taken:
                taken[number].append(one)
            else:
                runs.append([one])
    for run in runs:
        run += _missed(run, take.beats, runs)
    return [_track(eyes, sorted(run, key=lambda one: one.beat.time)) for run in runs]


def _seen(eyes: Eyes, beat: Beat) -> list[_Seen]:
    found = eyes.detect(beat.picture, 0)
    guesses, figures = list(found.figures), list(found.figures.values())
    least = _SMALLEST * np.prod(beat.picture.size)
    kept: list[int] = []
    for number in sorted(foreground(figures), key=lambda number: -figures[number].confidence):
        figure = figures[number]
        if areas(figure.xyxy)[0] >= least and not _repeats(figure, [figures[n] for n in kept]):
            kept.append(number)
    attention = found.attention[[guesses[number] for number in kept]]
    looks = eyes.looks(beat.picture, [figures[number].xyxy for number in kept], attention)
    return [
        _Seen(beat, figures[number], {cue: vectors[row] for cue, vectors in looks.items()})
        for row, number in enumerate(kept)
    ]


def _repeats(figure: Figure, others: Iterable[Figure]) -> bool:
    """On a soft or dark frame the detector boxes one person twice, whole and in part."""
    boxes = [other.xyxy for other in others if other.kind == figure.kind]
    inside = np.maximum(share_inside(figure.xyxy, boxes)[0], share_inside(boxes, figure.xyxy)[:, 0])
    return bool((inside > _PART).any())


def _missed(run: Sequence[_Seen], beats: Sequence[Beat], runs: list[list[_Seen]]) -> list[_Seen]:
    """The beats in which the detector lost a figure that comes back or has not moved."""
    missed = []
    for beat in beats:
        near = min(run, key=lambda one: abs(one.beat.time - beat.time))
        between = run[0].beat.time < beat.time < run[-1].beat.time
        there = [one.figure for other in runs for one in other if one.beat is beat]
        lost = near.beat is not beat and not _repeats(near.figure, there)
        if lost and (between or _is_unmoved(near.figure.xyxy, near.beat, beat)):
            missed.append(near._replace(beat=beat))
    return missed


def _is_unmoved(box: Box, before: Beat, now: Beat) -> bool:
    crops = [np.asarray(beat.picture.crop(box, (8, 8)), np.float32) for beat in (before, now)]
    sketches = np.reshape(crops, (2, -1))
    one, other = unit(sketches - sketches.mean(1, keepdims=True))
    return bool(one @ other > _UNMOVED)


def _gain(before: _Seen, now: _Seen) -> float:
    """Neighbours in one light look alike, so place counts too. A broken track is joined later."""
    if before.figure.kind != now.figure.kind:
        return 0.0
    overlap = iou(before.figure.xyxy, now.figure.xyxy)[0, 0]
    likeness = np.mean([before.looks[cue] @ now.looks[cue] for cue in ("meaning", "colour")])
    return float(overlap + likeness) if overlap / 2 + likeness > _FOLLOWS else 0.0


def look_at_portrait(eyes: Eyes, picture: Upright) -> Floats:
    """Of its largest figure, or of the whole if the detector finds none, as in a close face."""
    found = eyes.detect(picture, 0)
    boxes = {guess: one.xyxy for guess, one in found.figures.items() if one.kind != "vehicle"}
    guess = max(boxes, key=lambda guess: areas(boxes[guess])[0], default=0)
    box = boxes.get(guess, (0, 0, *picture.size))
    meaning = eyes.looks(picture, [box], found.attention[[guess]])["meaning"]
    return np.hstack([meaning, eyes.gists(picture, [box])])[0]


def _track(eyes: Eyes, run: Sequence[_Seen]) -> Track:
    best = max(run, key=lambda one: one.figure.confidence)
    meaning = unit(np.sum([one.looks["meaning"] for one in run], 0))
    look = np.concatenate([meaning, eyes.gists(best.beat.picture, [best.figure.xyxy])[0]])
    label = Counter(one.figure.label for one in run).most_common(1)[0][0]
    sights = [Sight(*one.beat[:3], one.figure.xyxy) for one in run]
    return Track(best.figure.kind, label, sights, look)
