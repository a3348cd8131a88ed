"""Name individuals from a user's portraits."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from castlist.cast import Cast, Character
from castlist.film.individuals import Individual, likeness
from castlist.stages import Floats

log = logging.getLogger(__name__)

# Of people photographed on different occasions, one pair of strangers in a hundred passes the
# first, which is asked of a portrait's best match. One in a thousand passes the second.
_BEST, _FURTHER = 0.64, 0.69


def portrayed(
    individuals: Sequence[Individual], portraits: Sequence[tuple[str, Floats]]
) -> dict[Individual, str]:
    """A name may go to several individuals, but not to two who are on screen together."""
    looks = [look for _, look in portraits]
    pairs = [
        (float(score), row, column)
        for row, one in enumerate(individuals if portraits else ())
        for scores in [np.sort(likeness([track.look for track in one.tracks], looks), 0)]
        for column, score in enumerate(scores[-1 - len(scores) // 4 :].mean(0))
    ]
    names: dict[Individual, str] = {}
    seen: dict[str, set[float]] = {name: set() for name, _ in portraits}
    for score, row, column in sorted(pairs, reverse=True):
        one, name = individuals[row], portraits[column][0]
        if score > (_FURTHER if seen[name] else _BEST) and one not in names:
            times = {sight.time for sight in one.sights}
            if seen[name].isdisjoint(times):
                names[one] = name
                seen[name] |= times
    for name in (name for name, times in seen.items() if not times):
        log.warning("Nobody in the video looks like the portrait of %s.", name)
    return names


def with_portrayed(
    cast: Cast, names: Mapping[Individual, str]
) -> tuple[Cast, dict[Individual, str]]:
    """The character of each name, who is added if the words do not have them."""
    characters, keys = list(cast.characters), dict[str, str]()
    for one, name in names.items():
        if name not in keys:
            known = _bearer(cast, name)
            if not known or known.id in keys.values():
                characters.append(known := Character(f"p{len(keys)}", name, kind=one.kind))
            keys[name] = known.id
    return replace(cast, characters=tuple(characters)), {o: keys[n] for o, n in names.items()}


def _bearer(cast: Cast, name: str) -> Character | None:
    """ "Hildy Johnson.jpg" is of Hildy, and "Hildy.jpg" of Hildy Johnson, if there is one only."""
    wanted = set(name.casefold().split())
    spellings = [
        (one, set(spelling.casefold().split()))
        for one in cast.characters
        for spelling in (one.name, *one.aliases)
        if one.number == "single" and "'s " not in spelling.replace("’", "'").casefold()
    ]
    same = {one.id: one for one, words in spellings if words == wanted}
    found = same or {one.id: one for one, words in spellings if words < wanted or wanted < words}
    return next(iter(found.values())) if len(found) == 1 else None
