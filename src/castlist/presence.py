"""Who is in each scene and how, and who appears with whom."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from castlist.cast import Cast, Character, Mention, Quotation, Scene, Tie

_PART = 6000  # Code points. A long story with no scenes is cut into parts of at least this,
_PARTS = 100  # and into no more than so many.
_TIED = 100  # The characters, by rank, that the network is of.
_SPOKEN_OF = re.compile(
    r"(?i)\b(?:of|about|re:?|regarding|from|remember(?:s|ed)?|miss(?:es|ed))\s+\Z"
)


def with_scenes(cast: Cast) -> Cast:
    firsts = list(_first_segments(cast))
    ways: list[dict[str, set[str]]] = [defaultdict(set) for _ in firsts]

    def note(segment: int, character: str, way: str) -> None:
        ways[bisect_right(firsts, segment) - 1][character].add(way)

    outermost = list(_outermost(cast))
    for quotation in outermost:
        if quotation.character:
            note(cast.segment_at(quotation.start), quotation.character, "speaking")
    for one in cast.characters:
        for segment in one.speaks:
            voice_over = cast.segments[segment].voice == "voice-over"
            note(segment, one.id, "voice_over" if voice_over else "speaking")
        for appearance in one.appearances:
            note(appearance.segment, one.id, "present")
        for mention in one.mentions:
            there = _puts_there(cast, mention, outermost)
            note(cast.segment_of(mention), one.id, "present" if there else "mentioned")
    ranks = {one.id: rank for rank, one in enumerate(cast.characters)}
    scenes = tuple(
        _scene(
            cast.segments[first].scene,
            first,
            end,
            dict(sorted(own.items(), key=lambda item: ranks[item[0]])),
        )
        for first, end, own in zip(firsts, [*firsts[1:], len(cast.segments)], ways, strict=True)
    )
    return replace(cast, scenes=scenes, network=_network(cast.characters[:_TIED], scenes))


def _first_segments(cast: Cast) -> Iterator[int]:
    titled = any(segment.scene for segment in cast.segments)
    size, began = max(_PART, len(cast.text) // _PARTS), 0
    for number, segment in enumerate(cast.segments):
        full = segment.start - began > size and len(cast.text) - segment.start > size / 2
        if not number or (segment.scene != cast.segments[number - 1].scene if titled else full):
            yield number
            began = segment.start


def _outermost(cast: Cast) -> Iterator[Quotation]:
    """Whoever speaks in a quotation within a quotation is being told of, and is not there."""
    reached = 0
    for quotation in cast.quotations:
        if quotation.start >= reached:
            yield quotation
            reached = quotation.end


def _puts_there(cast: Cast, mention: Mention, quotations: list[Quotation]) -> bool:
    """Narration puts someone in the scene, unless it has only "Ida's hat" or "a photo of Ida"."""
    last = bisect_right(quotations, mention.start, key=lambda quotation: quotation.start)
    if cast.segments[cast.segment_of(mention)].voice:
        return False
    if last and quotations[last - 1].end > mention.start:
        return False
    owns = cast.text[mention.end : mention.end + 2].lower() in ("'s", "’s")
    return not owns and not _SPOKEN_OF.search(cast.text[max(mention.start - 14, 0) : mention.start])


def _scene(title: str | None, start: int, end: int, ways: dict[str, set[str]]) -> Scene:
    def who(way: str, *unless: str) -> tuple[str, ...]:
        return tuple(one for one, own in ways.items() if way in own and own.isdisjoint(unless))

    mentioned = who("mentioned", "speaking", "voice_over", "present")
    return Scene(
        title, start, end, who("speaking"), who("voice_over"), who("present", "speaking"), mentioned
    )


def _network(characters: tuple[Character, ...], scenes: tuple[Scene, ...]) -> tuple[Tie, ...]:
    individuals = [one.id for one in characters if one.number == "single"]
    shared: Counter[tuple[str, str]] = Counter()
    for scene in scenes:
        there = {*scene.speaking, *scene.present}
        shared.update(combinations([one for one in individuals if one in there], 2))
    return tuple(Tie(pair, count) for pair, count in shared.most_common())
