"""A video as beats, which are short parts of a shot with one frame each, grouped into takes."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from castlist.media.frames import Frame, decode
from castlist.media.shots import CONTEXT, with_cuts
from castlist.pictures import Upright

# A beat lasts this share of the video, within these seconds: a short clip can afford a closer look.
_SHARE, _SHORTEST, _LONGEST = 1 / 40, 1.0, 3.0
_BY_CUE = 0.6  # Of a beat, after which a new cue ends it.
_LEFT_OVER = 0.4  # The end of a shot, if shorter than this share of a beat, stays with the last.
_SPACING = 0.25  # Seconds between the frames that are held until a beat's middle is known.
_BEATS = 4  # In a take.


class Beat(NamedTuple):
    start: float
    end: float
    time: float  # Of the frame nearest to its middle.
    picture: Upright


class Take(NamedTuple):
    beats: list[Beat]
    ends_shot: bool


def takes(
    path: Path, duration: float, cues: Sequence[float], longest: int, start: float = 0.0
) -> Iterator[Take]:
    """`cues` are the sorted times at which words begin. `start` is 0 or the end of a take."""
    beats: list[Beat] = []
    length = min(max(_SHARE * duration, _SHORTEST), _LONGEST)
    for held, end, cut in _held(path, duration, cues, length, start):
        began = held[0].time
        if beats and cut and end - began < _LEFT_OVER * length:
            beats[-1] = beats[-1]._replace(end=end)
        else:
            if len(beats) == _BEATS:
                yield Take(beats, False)
                beats = []
            frame = min(held, key=lambda frame: abs(frame.time - (began + end) / 2))
            beats.append(Beat(began, end, frame.time, Upright(frame.image(longest), frame.size)))
        if cut:
            yield Take(beats, True)
            beats = []


def _held(
    path: Path, duration: float, cues: Sequence[float], length: float, start: float
) -> Iterator[tuple[list[Frame], float, bool]]:
    """Some frames of each beat, its end, and whether a cut ends it."""
    held: list[Frame] = []
    # Decoding begins early, so that a run that is resumed judges its cuts as a whole one would.
    for frame, cut in with_cuts(decode(path, max(start - 2 * CONTEXT, 0), hasty=True)):
        if frame.time < start:
            continue
        if held and (cut or frame.time >= _end(held[0].time, cues, length)):
            yield held, frame.time, cut
            held = []
        if not held or frame.time - held[-1].time >= _SPACING:
            held.append(frame)
    if held:
        yield held, max(duration, held[-1].time), True


def _end(start: float, cues: Sequence[float], length: float) -> float:
    following = bisect_right(cues, start + _BY_CUE * length)
    return min([*cues[following : following + 1], start + length])
