"""A cast laid out for a page: marked-up text, and pictures with their boxes."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup, escape

from castlist.boxes import areas
from castlist.cast import Box, Cast, Character, Scene
from castlist.writers.embedding import Pictures, centres, portraits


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
    time: float | None = None  # In a video.
    still: str | None = None
    inferred: bool = False  # Its speaker.


class View(NamedTuple):
    characters: dict[int, Character]  # By rank, from 1.
    ranks: dict[str, int]
    thumbnails: dict[int, str]
    identified: dict[int, list[str]]
    scenes: list[tuple[str | None, list[Panel]]]
    stills: dict[float, str]


class _Mark(NamedTuple):
    """A mention, or the mark that opens a quotation."""

    start: int
    end: int
    rank: int
    tag: str


def view(cast: Cast, pictures: Pictures) -> View:
    characters = dict(enumerate(cast.characters, 1))
    ranks = {character.id: rank for rank, character in characters.items()}
    thumbnails = {
        ranks[key]: pictures.thumbnails[best]
        for key, best in portraits(cast).items()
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
    return View(characters, ranks, thumbnails, identified, titled, pictures.stills)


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
    middles = centres(cast) if cast.video else []
    for first, end in pairwise([*firsts, len(cast.segments)]):
        segment = cast.segments[first]
        own = [mark for number in range(first, end) for mark in marks[number]]
        text = _marked(cast.text, segment.start, cast.segments[end - 1].end, own)
        aside = segment.speaker and segment.voice == "voice-over" and "(" not in segment.speaker
        panel = Panel(
            text, f"{segment.speaker} (V.O.)" if aside else segment.speaker, speakers[first]
        )
        if cast.video and segment.time:
            still = pictures.stills.get(middles[first])
            panel = panel._replace(
                time=segment.time[0], still=still, inferred=segment.speaker_inferred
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
    other = (segment.speaker, segment.speaker_inferred) != (before.speaker, before.speaker_inferred)
    return pictured or segment.opens_paragraph or other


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
