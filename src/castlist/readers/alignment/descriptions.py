"""Which of a script's descriptions were filmed, and the silences that they fall in."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from castlist.readers.alignment.clock import Span
from castlist.story import Segment

_CUT = 3  # Unheard lines in a row, past which the descriptions are taken to be cut too.
_SPARE = 3  # Descriptions that need no time. Beside a cut, each of the others needs a second.
_LONGEST = 10.0  # Seconds for a description before the first line or after the last.


def is_spoken(segment: Segment) -> bool:
    return bool(segment.speaker or segment.voice)


class Descriptions:
    """Each is given out once, even if the lines around it are heard again."""

    def __init__(self, script: Sequence[Segment], heard: Collection[int]) -> None:
        self._script, self._heard = script, heard
        self._gone: set[int] = set()
        for _, group in groupby(range(len(script)), lambda place: script[place].scene):
            scene = list(group)
            lines = [place for place in scene if is_spoken(script[place])]
            if lines and not any(place in heard for place in lines):
                self._gone.update(scene)

    def between(self, before: int | None, after: int | None, silence: Span) -> list[Segment]:
        """Those that follow the line at `before` and lead up to that at `after`, with times."""
        following = [] if before is None else list(self._beside(before, 1))
        leading = [] if after is None else list(self._beside(after, -1))
        start, end = silence
        if following == leading[::-1]:
            places = following
        else:
            room = _SPARE + int(end - start)
            following = [place for place in following if self._belongs(place, before, 1)]
            leading = [place for place in leading if self._belongs(place, after, -1)]
            places = list(dict.fromkeys([*following[:room], *leading[:room][::-1]]))
        self._gone.update(places)
        if before is None:
            start = max(start, end - _LONGEST * len(places))
        if after is None:
            end = min(end, start + _LONGEST * len(places))
        edges = list(accumulate([start, *[(end - start) / max(len(places), 1)] * len(places)]))
        return [
            replace(self._script[place], time=(min(first, end), min(last, end)))
            for place, first, last in zip(places, edges, edges[1:], strict=False)
        ]

    def _beside(self, line: int, step: int) -> Iterator[int]:
        """Outwards from a heard line, as far as the next or a cut."""
        unheard = 0
        for place in range(line + step, len(self._script) if step > 0 else -1, step):
            unheard += is_spoken(self._script[place])
            if place in self._heard or unheard > _CUT:
                return
            if not is_spoken(self._script[place]) and place not in self._gone:
                yield place

    def _belongs(self, place: int, line: int | None, step: int) -> bool:
        """Where scenes have been moved, a description stays with the lines of its own."""
        assert line is not None
        scene = self._script[place].scene
        if scene == self._script[line].scene:
            return True
        while 0 <= place < len(self._script) and self._script[place].scene == scene:
            if is_spoken(self._script[place]):
                return False
            place += step
        return True
