"""A cast laid out for a page: marked-up text, and pictures with their boxes."""

import base64
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape
from PIL import Image

from castlist.boxes import areas
from castlist.cast import Appearance, Box, Cast, Character, Scene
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
    """A segment with a picture, or a paragraph."""

    text: Markup
    speaker: str | None
    speakers: Sequence[int]  # Their ranks.
    picture: str | None = None
    size: tuple[int, int] | None = None
    frames: Sequence[Frame] = ()


class View(NamedTuple):
    characters: dict[int, Character]  # By rank, from 1.
    ranks: dict[str, int]
    thumbnails: dict[int, str]
    identified: dict[int, list[str]]
    scenes: list[tuple[str | None, list[Panel]]]


class _Mark(NamedTuple):
    """A mention, or the mark that opens a quotation."""

    start: int
    end: int
    rank: int
    tag: str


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
    identified = {
        rank: [cast.text[one.start : one.end] for one in character.identified]
        for rank, character in characters.items()
    }
    scenes = cast.scenes or (Scene(None, 0, len(cast.segments)),)
    panels: list[list[Panel]] = [[] for _ in scenes]
    for first, panel in _panels(cast, ranks, pictures):
        panels[bisect_right(scenes, first, key=lambda scene: scene.start) - 1].append(panel)
    titled = [(scene.title, own) for scene, own in zip(scenes, panels, strict=True)]
    return View(characters, ranks, thumbnails, identified, titled)


def _portraits(cast: Cast) -> dict[str, Appearance]:
    """Each character's largest box; for a group, the largest that is no individual's."""
    taken = {box for one in cast.characters if one.number == "single" for box in one.appearances}
    return {
        one.id: max(one.appearances, key=lambda box: (box not in taken, areas(box.xyxy)[0]))
        for one in cast.characters
        if one.appearances
    }


def _panels(cast: Cast, ranks: dict[str, int], pictures: Pictures) -> Iterator[tuple[int, Panel]]:
    """Each with its first segment."""
    marks, speakers = defaultdict(list), defaultdict(list)
    boxes: dict[int, dict[Box, list[int]]] = defaultdict(lambda: defaultdict(list))
    for character in sorted(cast.characters, key=lambda one: one.number != "single"):
        rank = ranks[character.id]
        for mention in character.mentions:
            marks[cast.segment_of(mention)].append(_Mark(mention.start, mention.end, rank, "mark"))
        for number in character.speaks:
            speakers[number].append(rank)
        for appearance in character.appearances:
            boxes[appearance.segment][appearance.xyxy].append(rank)
    for quotation in cast.quotations:
        start = quotation.start
        if quotation.character and not cast.text[start].isalnum():
            marks[cast.segment_at(start)].append(
                _Mark(start, start + 1, ranks[quotation.character], "i")
            )
    firsts = [n for n in range(len(cast.segments)) if not n or _opens_a_panel(cast, n, pictures)]
    firsts = sorted({*firsts, *(scene.start for scene in cast.scenes)})
    for first, end in pairwise([*firsts, len(cast.segments)]):
        segment = cast.segments[first]
        own = [mark for number in range(first, end) for mark in marks[number]]
        text = _marked(cast.text, segment.start, cast.segments[end - 1].end, own)
        aside = segment.speaker and segment.voice == "voice-over" and "(" not in segment.speaker
        panel = Panel(
            text, f"{segment.speaker} (V.O.)" if aside else segment.speaker, speakers[first]
        )
        if segment.size and first in pictures.whole:
            frames = list(_frames(boxes[first], segment.size))
            yield (
                first,
                panel._replace(picture=pictures.whole[first], size=segment.size, frames=frames),
            )
        elif panel.text:
            yield first, panel


def _opens_a_panel(cast: Cast, number: int, pictures: Pictures) -> bool:
    before, segment = cast.segments[number - 1 : number + 1]
    pictured = number in pictures.whole or number - 1 in pictures.whole
    return pictured or segment.opens_paragraph or segment.speaker != before.speaker


def _frames(boxes: dict[Box, list[int]], size: tuple[int, int]) -> Iterator[Frame]:
    """The largest first, so that a small box lies on top and can be pointed at."""
    for box in sorted(boxes, key=lambda box: -areas(box)[0]):
        sides = box[0], box[1], box[2] - box[0], box[3] - box[1]
        percent = (
            round(100 * part / whole, 2) for part, whole in zip(sides, size * 2, strict=True)
        )
        yield Frame(tuple(percent), boxes[box])


def _marked(text: str, start: int, end: int, marks: list[_Mark]) -> Markup:
    """Nested elements. One that runs out of its parent is cut short with it."""
    parts: list[str] = []
    opened, at = [_Mark(start, end, 0, "")], start

    def advance(to: int) -> None:
        nonlocal at
        while len(opened) > 1 and opened[-1].end <= to:
            parts.extend((escape(text[at : opened[-1].end]), f"</{opened[-1].tag}>"))
            at = opened.pop().end
        parts.append(escape(text[at:to]))
        at = to

    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        advance(max(mark.start, at))
        style = f"hue{mark.rank % 8}" + " says" * (mark.tag == "i")
        parts.append(f'<{mark.tag} class="{style}" data-ranks="{mark.rank}">')
        opened.append(mark._replace(end=min(mark.end, opened[-1].end)))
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
