"""A video's timeline: who is on screen and who speaks, over a strip of its frames."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from castlist.cast import Cast, Stretch, Video
from castlist.timing import merged, spoken_times

_ROWS, _STRIP, _TICKS = 20, 12, 8
_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)  # Seconds.


class Row(NamedTuple):
    rank: int | None  # None for the lines whose speaker is unknown.
    seen: tuple[Stretch, ...]
    stated: tuple[Stretch, ...]
    inferred: tuple[Stretch, ...]


class Timeline(NamedTuple):
    address: str  # Of the video, from the page.
    duration: float
    shape: float
    rows: list[Row]
    strip: list[float]
    ticks: range


def timeline(cast: Cast, video: Video, file: Path, folder: Path | None) -> Timeline:
    """`folder` is where the page will lie."""
    times = spoken_times(cast)

    def lines(numbers: Iterable[int], inferred: bool = False) -> tuple[Stretch, ...]:
        return merged(times[n] for n in numbers if cast.segments[n].speaker_inferred == inferred)

    rows = [
        Row(rank, one.on_screen, lines(one.speaks), lines(one.speaks, inferred=True))
        for rank, one in enumerate(cast.characters, 1)
        if one.on_screen or one.speaks
    ][:_ROWS]
    if unknown := lines(n for n, one in enumerate(cast.segments) if one.voice and not one.speaker):
        rows.append(Row(None, (), unknown, ()))
    duration = max(video.duration, 1e-3)
    step = next((step for step in _STEPS if step * _TICKS >= duration), _STEPS[-1])
    ticks = range(0, int(duration * 0.96) + 1, step)
    shape = video.size[0] / video.size[1]
    return Timeline(_address(file, folder), duration, shape, rows, strip_times(video), ticks)


def strip_times(video: Video) -> list[float]:
    return [round((place + 0.5) * video.duration / _STRIP, 3) for place in range(_STRIP)]


def _address(file: Path, folder: Path | None) -> str:
    """Relative, so that the two can be moved together. Windows has none between drives."""
    file = file.resolve()
    if folder is None or folder.resolve().anchor != file.anchor:
        return file.as_uri()
    return quote(os.fsencode(Path(os.path.relpath(file, folder.resolve())).as_posix()))
