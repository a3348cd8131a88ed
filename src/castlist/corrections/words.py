"""From words that an entry quotes to a mention."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from unicodedata import normalize

from castlist.cast import Cast, Mention
from castlist.corrections.entries import MisfitError, Place
from castlist.text.heads import find_heads
from castlist.text.words import Word, split_words


def segment_meant(cast: Cast, place: Place) -> int | None:
    """The segment that a place gives by its number or by its picture."""
    if place.segment is not None and place.segment >= len(cast.segments):
        remedy = f"Count from 0 to {len(cast.segments) - 1}, as the cast file does"
        raise MisfitError(f"there is no segment {place.segment}", remedy)
    if not place.picture:
        return place.segment
    wanted = _parts(place.picture)
    shown = {number: _parts(one.image) for number, one in enumerate(cast.segments) if one.image}
    found = [number for number, parts in shown.items() if parts == wanted] or [
        number for number, parts in shown.items() if parts[-len(wanted) :] == wanted
    ]
    if not found:
        raise MisfitError(f'the story has no picture "{place.picture}"', "Give its file's name")
    if len(found) > 1:
        cause = f'"{place.picture}" is the picture of segments {found[0]} and {found[1]}'
        raise MisfitError(cause, "Give the `segment` instead")
    return found[0]


def _parts(path: str) -> tuple[str, ...]:
    return PurePosixPath(_folded(path).replace("\\", "/")).parts


def _folded(text: str) -> str:
    return normalize("NFKC", text).casefold()


@dataclass(frozen=True)
class Wording:
    """A story's text, searched by whole words whatever their case, spacing and sort of quotes."""

    cast: Cast

    @cached_property
    def _words(self) -> list[Word]:
        return list(split_words(self.cast.text))

    @cached_property
    def _spellings(self) -> list[str]:
        return [_folded(word.text) for word in self._words]

    def mention(self, place: Place, known: Collection[Mention]) -> Mention:
        """The one of the `known` mentions that the words mean, or else a new one."""
        at = self._only(place)
        words, segments = self._words[at.start : at.stop], self.cast.segments
        start, end = words[0].start, words[-1].end
        own = self.cast.segment_at(start)
        if own == len(segments) or not segments[own].start <= start < end <= segments[own].end:
            raise MisfitError(f'"{place.words}" is not within one sentence', "Quote fewer words")
        [index] = find_heads(
            self._spellings[at.start : at.stop], [(0, len(at))], frozenset()
        ).values()
        head = words[index].start, words[index].end
        near = [one for one in known if one.start < end and start < one.end]
        fitting = (
            [one for one in near if (one.start, one.end) == (start, end)]
            or [one for one in near if one.head == head]
            or [one for one in near if self._is_part_of_name(start, end, one)]
        )
        return min(fitting, key=lambda one: one.end - one.start, default=Mention(start, end, head))

    def _is_part_of_name(self, start: int, end: int, mention: Mention) -> bool:
        """As "Owen" is of "Owen Pryce", and not of "Owen's Aunt"."""
        words = [word.text for word in split_words(self.cast.text[start : mention.head[1]])]
        capitals = all(word[0].isupper() or word == "." for word in words)
        return mention.start <= start and end <= mention.head[0] and capitals

    def _only(self, place: Place) -> range:
        found, where = self._all(place.words or ""), "the story"
        if (segment := segment_meant(self.cast, place)) is not None:
            found = [at for at in found if self._segment(at) == segment]
            where = f"the words of {place.picture or f'segment {segment}'}"
        if place.within:
            around = self._all(place.within)
            if not around:
                raise MisfitError(f'"{place.within}" is not in the story', "Copy the words exactly")
            found = [at for at in found if _is_inside(at, around)]
            where = f'"{place.within}"' + ("" if segment is None else f" in {where}")
        if not found:
            raise MisfitError(f'"{place.words}" is not in {where}', "Copy the words exactly")
        times = "once" if len(found) == 1 else f"{len(found)} times"
        cause = f'"{place.words}" occurs {times} in {where}'
        if (place.occurrence or 1) > len(found):
            raise MisfitError(cause, f"Give an `occurrence` of at most {len(found)}")
        if len(found) > 1 and not place.occurrence:
            remedy = "Say which: quote the words around it as `within`, or give its `occurrence`"
            raise MisfitError(cause, remedy)
        return found[(place.occurrence or 1) - 1]

    def _all(self, quoted: str) -> list[range]:
        wanted, spellings = [_folded(word.text) for word in split_words(quoted)], self._spellings
        return [
            range(at, at + len(wanted))
            for at, first in enumerate(spellings if wanted else ())
            if first == wanted[0] and spellings[at : at + len(wanted)] == wanted
        ]

    def _segment(self, at: range) -> int:
        return self.cast.segment_at(self._words[at.start].start)


def _is_inside(at: range, around: Sequence[range]) -> bool:
    last = bisect_right(around, at.start, key=lambda one: one.start)
    return last > 0 and at.stop <= around[last - 1].stop
