"""Who speaks the lines that name no speaker. Where the signs are weak it stays unknown."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from castlist.cast import Cast
from castlist.film.calls import Calls
from castlist.film.individuals import Individual
from castlist.film.screen import ALONE, Screen
from castlist.timing import spoken_times

_PRESENT = (
    0.3  # The share of the picture that is enough for someone who has just been asked by name.
)
_TALK = re.compile(r"\?|\b(?:I|[Mm][EeYy])\b")
_NEAR, _LONG_BEAT = 15.0, 3.0  # Seconds


def _in_shot(cast: Cast, screen: Screen, time: float) -> int:
    """The people near that time in its shot, since one frame may miss some of them."""
    shots = cast.video.shots if cast.video else ()
    start, end = shots[max(bisect_right(shots, time, key=lambda shot: shot[0]) - 1, 0)]
    seen = screen.during(max(start, time - _LONG_BEAT), min(end, time + _LONG_BEAT))
    return sum(one.kind == "person" for one in seen)


def with_speakers(
    cast: Cast, calls: Calls, screen: Screen, owners: Mapping[Individual, str]
) -> Cast:
    """Whoever holds the picture speaks, unless the line names them or is a commentary.

    A commentary is told from talk by having no question, call or "I" nearby.
    """
    times = spoken_times(cast)
    words = [cast.text[segment.start : segment.end] for segment in cast.segments]
    talk = np.array(
        [
            times[number][0]
            for number, segment in enumerate(cast.segments)
            if segment.voice == "speech" and (calls.called[number] or _TALK.search(words[number]))
        ]
    )
    segments, speaks = list(cast.segments), defaultdict(list)
    for number, segment in enumerate(cast.segments):
        if segment.speaker or segment.voice != "speech":
            continue
        shares: dict[str, float] = defaultdict(float)
        for one, share in screen.during(*times[number]).items():
            if one in owners and one.kind == "person":
                shares[owners[one]] += share
        likely = calls.introduced[number]
        few = _in_shot(cast, screen, sum(times[number]) / 2) <= 2  # As over a shoulder.
        if not likely and few and (np.abs(talk - times[number][0]) < _NEAR).any():
            likely = {key for key, share in shares.items() if share >= ALONE}
        if not likely and number and segment.opens_paragraph:
            dashed = segment.time == segments[number - 1].time
            asked = words[number - 1].endswith("?") and times[number][0] - times[number - 1][1] < 3
            called = calls.called[number - 1]
            likely = {key for key in called if dashed or (asked and shares[key] >= _PRESENT)}
        if len(likely := likely - calls.named[number]) == 1:
            speaks[likely.pop()].append(number)
            segments[number] = replace(segment, speaker_inferred=True)
    characters = (
        replace(one, speaks=tuple(sorted((*one.speaks, *speaks[one.id]))))
        for one in cast.characters
    )
    return replace(cast, segments=tuple(segments), characters=tuple(characters))
