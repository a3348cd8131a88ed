"""The pictures of a page, as data addresses of new JPEGs, which carry no EXIF or GPS data."""

import base64
from collections import defaultdict
from collections.abc import Iterable
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from castlist.boxes import areas
from castlist.cast import Appearance, Box, Cast, Video
from castlist.pictures import Upright, load_picture
from castlist.story import Story
from castlist.timing import spoken_times
from castlist.writers.timeline import strip_times

_THUMBNAIL = (112, 112)
_MANY_PICTURES = 40
_STILL, _FRAME = 200, 800  # The longer side of a video's still, and of the frame it is cut from.
_STILLS = 40  # Of lines, and as many of characters. Each costs a seek.


class Pictures(NamedTuple):
    whole: dict[int, str]  # By segment.
    thumbnails: dict[Appearance, str]
    stills: dict[float, str]  # Of a video, by time.


def embed_pictures(story: Story, casts: Iterable[Cast], longest: int = 880) -> Pictures:
    if len(story.pictures) > _MANY_PICTURES:
        longest //= 2
    wanted = [best for cast in casts for best in portraits(cast).values()]
    pictures = Pictures({}, {}, {})
    for segment, source in story.pictures.items():
        picture = load_picture(source, longest)
        pictures.whole[segment] = data_address(picture.image)
        for appearance in (one for one in wanted if one.segment == segment):
            pictures.thumbnails[appearance] = _thumbnail(picture, appearance.xyxy)
    return pictures


def embed_frames(path: Path, cast: Cast, video: Video) -> Pictures:
    from castlist.media.frames import frames_at

    spoken = zip(centres(cast), cast.segments, strict=True)
    lines = [time for time, segment in spoken if segment.opens_paragraph]
    stills = {*strip_times(video), *lines[:: 1 + len(lines) // _STILLS]}
    wanted = defaultdict(list)
    for best in islice(portraits(cast).values(), _STILLS):
        wanted[best.time or 0.0].append(best)
    times, pictures = sorted({*stills, *wanted}), Pictures({}, {}, {})
    for time, image in zip(times, frames_at(path, times, _FRAME), strict=True):
        for appearance in wanted[time]:
            pictures.thumbnails[appearance] = _thumbnail(
                Upright(image, video.size), appearance.xyxy
            )
        if time in stills:
            image.thumbnail((_STILL, _STILL))
            pictures.stills[time] = data_address(image)
    return pictures


def centres(cast: Cast) -> list[float]:
    return [round((start + end) / 2, 3) for start, end in spoken_times(cast)]


def portraits(cast: Cast) -> dict[str, Appearance]:
    """Each character's largest box; for a group, the largest that is no individual's.

    In a video the largest is often a blur or a shoulder, so there it is one of the usual size.
    """
    taken = {box for one in cast.characters if one.number == "single" for box in one.appearances}
    best = {}
    for one in filter(lambda one: one.appearances, cast.characters):
        ranked = sorted(one.appearances, key=lambda box: (box in taken, -areas(box.xyxy)[0]))
        best[one.id] = ranked[len(ranked) // 2 if cast.video else 0]
    return best


def data_address(image: Image.Image) -> str:
    file = BytesIO()
    image.save(file, "JPEG", quality=82, comment=b"")
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()


def _thumbnail(picture: Upright, box: Box) -> str:
    """The square at the top of the box, where a head usually is."""
    left, top, right, bottom = box
    side = max(min(right - left, bottom - top), 1)
    start = (left + right - side) / 2
    return data_address(picture.crop((start, top, start + side, top + side), _THUMBNAIL))
