"""Which individuals on screen are which characters of the words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from castlist.cast import Cast, Character
from castlist.film.calls import Calls
from castlist.film.individuals import Individual, Phrases
from castlist.film.screen import ALONE, Screen
from castlist.grounding.descriptions import gender
from castlist.timing import spoken_times
from castlist.vision.sizes import SIGLIP_SCALE

# How much each kind of moment says that its character is on screen. These are set by hand.
_SPEAKS, _CALLED, _DESCRIBED = 1.0, 0.6, 0.4
_REACTION = 2.0  # Seconds after a call, in which the camera turns to the listener.
_ENOUGH, _ENOUGH_A_SECOND = 0.2, 0.004  # The more someone is seen, the more comes by chance.
_AGAIN = 1.5  # Enough for a character to have another individual, as in other clothes.
_LEAD = 1.25  # Over the next best.
_SCENE = 20.0  # Seconds around a moment. If its character is known there, it tells no more.


class _Moment(NamedTuple):
    time: float
    votes: dict[Individual, float]


def name_individuals(
    cast: Cast,
    calls: Calls,
    screen: Screen,
    phrases: Phrases,
    given: Mapping[Individual, str],
) -> dict[Individual, str]:
    """Character ids, those `given` among them. The surest is settled first."""
    times = spoken_times(cast)
    moments = {
        one.id: list(_moments(cast, one, times, calls, screen, phrases))
        for one in cast.characters
        if one.number == "single"
    }
    owners: dict[Individual, str] = {}
    tallies = {key: _tally(own) for key, own in moments.items()}

    def settle(one: Individual, key: str) -> None:
        owners[one] = key
        seen = np.array([sight.time for sight in one.sights])
        left = [m for m in moments.get(key, ()) if np.abs(seen - m.time).min() > _SCENE]
        moments[key], tallies[key] = left, _tally(left)

    for one, key in given.items():
        settle(one, key)
    while choice := max(_choices(tallies, owners), key=lambda choice: choice[0], default=None):
        settle(*choice[1:])
    return owners


def _moments(
    cast: Cast,
    character: Character,
    times: Sequence[tuple[float, float]],
    calls: Calls,
    screen: Screen,
    phrases: Phrases,
) -> Iterator[_Moment]:
    man, woman = phrases(["a man", "a woman"]) * SIGLIP_SCALE
    sex, speaks = gender(cast, character), set(character.speaks)
    for number in cast.segments_of(character):
        (start, end), voice = times[number], cast.segments[number].voice
        shares = screen.during(start, end)
        if number in speaks or character.id in calls.introduced[number]:
            weight = _SPEAKS * (voice == "speech")
        elif character.id in calls.called[number]:
            # Whoever is alone in the picture during a call is the caller.
            after = screen.during(end, end + _REACTION)
            weight, shares = _CALLED, {o: s for o, s in after.items() if shares.get(o, 0) < ALONE}
        else:
            weight = _DESCRIBED * (voice is None)
        yield _Moment(
            start,
            {
                one: weight * share * (0.3 if sex * (man - woman) @ one.gist < -0.5 else 1)
                for one, share in shares.items()
                if weight and one.kind == character.kind
            },
        )


def _tally(moments: Sequence[_Moment]) -> dict[Individual, float]:
    tally: dict[Individual, float] = defaultdict(float)
    for moment in moments:
        for one, vote in moment.votes.items():
            tally[one] += vote
    return tally


def _choices(
    tallies: Mapping[str, Mapping[Individual, float]], owners: Mapping[Individual, str]
) -> Iterator[tuple[float, Individual, str]]:
    """Each character's likeliest free individual, where neither has a close rival."""
    for key, tally in tallies.items():
        free = sorted((one for one in tally if one not in owners), key=lambda one: -tally[one])
        if not free:
            continue
        best, votes = free[0], tally[free[0]]
        theirs = {sight.time for one in owners if owners[one] == key for sight in one.sights}
        rivals = [other.get(best, 0) for other in tallies.values() if other is not tally]
        beside = {sight.time for sight in best.sights}
        rivals += [tally[one] for one in free[1:] if any(s.time in beside for s in one.sights)]
        enough = (_AGAIN if theirs else _ENOUGH) + _ENOUGH_A_SECOND * best.seconds
        if votes >= max(enough, _LEAD * max(rivals, default=0)) and theirs.isdisjoint(beside):
            yield votes, best, key
