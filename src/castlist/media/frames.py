"""A video's frames as they are shown: in time order, upright, and with square pixels."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray
from PIL import Image

from castlist.errors import InputError
from castlist.media.files import open_video, origin, picture_stream

_GLITCHES = 100  # Packets that may fail to decode. A recording often begins with a few.
_FAR = 6.0  # Seconds. Past this, seeking is quicker than decoding what lies between.
_SQUARE = 0.01  # Pixels this near to square are what an encoder's rounding leaves.
_BRIEF = 0.051  # Seconds for which a frame is shown, at 20 a second or more.
_BEFORE = 0.5  # Seconds before a wanted frame, from which none is left out.
_TICK = 1e-3  # Times are kept to the millisecond.
_TURNS = {
    1: Image.Transpose.ROTATE_90,
    2: Image.Transpose.ROTATE_180,
    3: Image.Transpose.ROTATE_270,
}


class Frame(NamedTuple):
    time: float
    raw: av.VideoFrame
    stretch: float  # The width of a stored pixel, over its height.
    scalers: dict[tuple[int, int], VideoReformatter]  # They are slow to set up.

    @property
    def size(self) -> tuple[int, int]:
        width, height = max(round(self.raw.width * self.stretch), 1), self.raw.height
        return (height, width) if self._turns % 2 else (width, height)

    def image(self, longest: int | None = None) -> Image.Image:
        """In RGB, reduced to `longest` pixels on the longer side."""
        scale = min(longest / max(self.size), 1) if longest else 1
        sides = [max(round(side * scale), 1) for side in self.size]
        width, height = sides[::-1] if self._turns % 2 else sides
        image = Image.fromarray(self.pixels(width, height, "AREA"))
        return image.transpose(_TURNS[self._turns]) if self._turns else image

    def pixels(self, width: int, height: int, method: str) -> NDArray[Any]:
        """In RGB, and not turned."""
        scaler = self.scalers.setdefault((width, height), VideoReformatter())
        scaled = scaler.reformat(self.raw, width, height, "rgb24", interpolation=method, threads=1)
        return scaled.to_ndarray()

    @property
    def _turns(self) -> int:
        return round(self.raw.rotation / 90) % 4


def decode(path: Path, start: float = 0.0, *, hasty: bool = False) -> Generator[Frame, None, None]:
    """Every frame from the one that is on screen at `start`.

    A `hasty` pass leaves out the brief frames that no other is built on, which is often half.
    """
    # Where a container has no index, a seek may land late.
    for back in (0, _FAR, start):
        frames = _from_keyframe(path, start - back, inf if hasty else start - _BEFORE)
        if (first := next(frames, None)) and first.time <= start + _TICK:
            break
    if not first:
        raise InputError(path, "no frame of this video can be decoded", "Export it again as MP4")
    with closing(frames):
        for frame in frames:
            if frame.time > start + _TICK:
                yield first
                yield frame
                yield from frames
                return
            first = frame
        yield first


def frames_at(
    path: Path, times: Iterable[float], longest: int | None = None
) -> Iterator[Image.Image]:
    """The picture on screen at each of some sorted times. Past the end it is the last."""
    shown = following = None
    for time in times:
        if not shown or (following and time - following.time > _FAR):
            frames = decode(path, time)
            shown, following = next(frames), next(frames, None)
        while following and following.time <= time + _TICK:
            shown, following = following, next(frames, None)
        yield shown.image(longest)


def _from_keyframe(path: Path, start: float, hasty_until: float) -> Generator[Frame, None, None]:
    with open_video(path) as container:
        stream, zero = picture_stream(container, path), origin(container)
        stream.codec_context.thread_type = "AUTO"
        if start > 0:
            container.seek(round((start + zero) * av.time_base))
        stretch = float(stream.sample_aspect_ratio or 1)
        stretch = stretch if abs(stretch - 1) > _SQUARE else 1
        scalers: dict[tuple[int, int], VideoReformatter] = {}
        glitches, last = 0, -1.0
        for packet in container.demux(stream):
            brief = 0 < (packet.duration or 0) * packet.time_base < _BRIEF
            early = float((packet.pts or 0) * packet.time_base) - zero < hasty_until
            stream.codec_context.skip_frame = "NONREF" if brief and early else "DEFAULT"
            try:
                decoded = stream.decode(packet)
            except av.InvalidDataError:
                if (glitches := glitches + 1) > _GLITCHES:
                    raise
                continue
            for raw in decoded:
                if raw.best_effort_timestamp is not None and stream.time_base:
                    time = round(float(raw.best_effort_timestamp * stream.time_base) - zero, 3)
                    if time > last:
                        yield Frame(max(last := time, 0), raw, stretch, scalers)
