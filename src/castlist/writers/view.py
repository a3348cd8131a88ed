"""A cast laid out for a page: marked-up text, and pictures with their boxes."""

import base64
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from typing import NamedTuple

from markupsafe import Markup, escape
from PIL import Image

from castlist.boxes import areas
from castlist.cast import Appearance, Box, Cast, Character, Mention
from castlist.pictures import Upright, load_picture
from castlist.story import Story

_THUMBNAIL = (112, 112)
_MANY_PICTURES = 40


class Pictures(NamedTuple):
    """Data addresses of re-encoded JPEGs, which carry none of the originals' EXIF or GPS data."""

    whole: dict[int, str]
    thumbnails: dict[Appearance, str]


class Frame(NamedTuple):
    percent: tuple[float, ...]  # Left, top, width, height.
    ranks: list[int]  # Of the characters whose box it is, the individual first.


class Panel(NamedTuple):
    """A segment with a picture, or a run of segments without."""

    text: Markup
    speaker: str | None
    picture: str | None = None
    size: tuple[int, int] | None = None
    frames: Sequence[Frame] = ()


class View(NamedTuple):
    characters: dict[int, Character]  # By rank, from 1.
    ranks: dict[str, int]
    thumbnails: dict[int, str]
    panels: list[Panel]


def embed_pictures(story: Story, casts: Iterable[Cast], longest: int = 880) -> Pictures:
    if len(story.pictures) > _MANY_PICTURES:
        longest //= 2
    wanted = [best for cast in casts for best in _portraits(cast).values()]
    pictures = Pictures({}, {})
    for segment, source in story.pictures.items():
        picture = load_picture(source, longest)
        pictures.whole[segment] = _address(picture.image)
        for appearance in (one for one in wanted if one.segment == segment):
            pictures.thumbnails[appearance] = _address(_thumbnail(picture, appearance.xyxy))
    return pictures


def view(cast: Cast, pictures: Pictures) -> View:
    characters = dict(enumerate(cast.characters, 1))
    ranks = {character.id: rank for rank, character in characters.items()}
    thumbnails = {
        ranks[key]: pictures.thumbnails[best]
        for key, best in _portraits(cast).items()
        if best in pictures.thumbnails
    }
    return View(characters, ranks, thumbnails, list(_panels(cast, characters, pictures)))


def _portraits(cast: Cast) -> dict[str, Appearance]:
    """Each character's largest box; for a group, the largest that is no individual's."""
    taken = {box for one in cast.characters if one.number == "single" for box in one.appearances}
    return {
        one.id: max(one.appearances, key=lambda box: (box not in taken, areas(box.xyxy)[0]))
        for one in cast.characters
        if one.appearances
    }


def _panels(cast: Cast, characters: dict[int, Character], pictures: Pictures) -> Iterator[Panel]:
    mentions = defaultdict(list)
    boxes: dict[int, dict[Box, list[int]]] = defaultdict(lambda: defaultdict(list))
    for rank, character in sorted(characters.items(), key=lambda item: item[1].number != "single"):
        for mention in character.mentions:
            mentions[cast.segment_of(mention)].append((mention, rank))
        for appearance in character.appearances:
            boxes[appearance.segment][appearance.xyxy].append(rank)
    run: list[tuple[Mention, int]] = []
    start = None
    for number, segment in enumerate(cast.segments):
        run += mentions[number]
        start = segment.start if start is None else start
        following = cast.segments[number + 1 : number + 2]
        alone = number in pictures.whole or number + 1 in pictures.whole
        if alone or not following or following[0].speaker != segment.speaker:
            panel = Panel(_marked(cast.text, start, segment.end, run), segment.speaker)
            if segment.size and number in pictures.whole:
                frames = list(_frames(boxes[number], segment.size))
                yield panel._replace(
                    picture=pictures.whole[number], size=segment.size, frames=frames
                )
            elif panel.text:
                yield panel
            run, start = [], None


def _frames(boxes: dict[Box, list[int]], size: tuple[int, int]) -> Iterator[Frame]:
    """The largest first, so that a small box lies on top and can be pointed at."""
    for box in sorted(boxes, key=lambda box: -areas(box)[0]):
        sides = box[0], box[1], box[2] - box[0], box[3] - box[1]
        percent = (
            round(100 * part / whole, 2) for part, whole in zip(sides, size * 2, strict=True)
        )
        yield Frame(tuple(percent), boxes[box])


def _marked(text: str, start: int, end: int, mentions: list[tuple[Mention, int]]) -> Markup:
    """Mentions as nested marks. One that runs out of its parent is cut short with it."""
    parts: list[str] = []
    open_until, at = [end], start

    def advance(to: int) -> None:
        nonlocal at
        while len(open_until) > 1 and open_until[-1] <= to:
            parts.extend((escape(text[at : open_until[-1]]), "</mark>"))
            at = open_until.pop()
        parts.append(escape(text[at:to]))
        at = to

    for mention, rank in sorted(mentions, key=lambda pair: (pair[0].start, -pair[0].end)):
        advance(max(mention.start, at))
        parts.append(f'<mark class="hue{rank % 8}" data-ranks="{rank}">')
        open_until.append(min(mention.end, open_until[-1]))
    advance(end)
    return Markup("".join(parts))


def _thumbnail(picture: Upright, box: Box) -> Image.Image:
    """The square at the top of the box, where a head usually is."""
    left, top, right, bottom = box
    side = max(min(right - left, bottom - top), 1)
    start = (left + right - side) / 2
    return picture.crop((start, top, start + side, top + side), _THUMBNAIL)


def _address(image: Image.Image) -> str:
    file = BytesIO()
    image.save(file, "JPEG", quality=82, comment=b"")
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()
