"""Read the text again under constraints, so that pronouns and quotations follow a moved mention."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from castlist.cast import Mention
from castlist.corrections.names import is_proper
from castlist.corrections.roll import Roll
from castlist.stages import Constraints, Pair, Span, TextStage
from castlist.story import Story

_REACH = 1500  # Code points. Further from a correction, the first reading stands.


def follow(roll: Roll, reader: TextStage, story: Story) -> None:
    if not (moved := roll.moved()):
        return
    constraints = _constraints(roll, moved)
    reading = reader.read(story, constraints)
    pinned = {mention.head: key for mention, key in constraints.pinned.items()}
    free = {
        one.head: one
        for one in roll.owners
        if one.head not in pinned and not is_proper(roll.spellings.get(one, ""))
    }
    gains = defaultdict(list)
    for mention in moved:
        gains[roll.owner(mention)].append(mention.start)
    spoken = {(one.start, one.end): one.character for one in reading.quotations}
    for character in reading.characters:
        keys = {pinned[one.head] for one in character.mentions if one.head in pinned}
        if len(keys) != 1 or (key := keys.pop()) not in gains:
            continue
        for mention in character.mentions:
            if mention.head in free and _reaches(gains[key], mention.start, mention.end):
                roll.owners[free[mention.head]] = key
        for one in roll.speakers:
            theirs = spoken.get((one.start, one.end)) == character.id
            if theirs and _reaches(gains[key], one.start, one.end):
                roll.speakers[one] = key


def _constraints(roll: Roll, moved: Sequence[Mention]) -> Constraints:
    """Those who gain or lose a mention are held to their names, and to what came just before."""
    formers = {one: roll.find(roll.found[one]) for one in moved if one in roll.found}
    touched = {*map(roll.owner, moved), *formers.values()}
    named = [one for one in roll.spellings if roll.owner(one) in touched]
    together: list[tuple[Mention, Mention]] = []
    apart: list[tuple[Mention, Mention]] = []
    for mention in roll.fixed.intersection(moved):
        together += _with_last(roll.mentions(roll.owners[mention]), mention, or_next=True)
        if mention in formers:
            apart += _with_last(roll.mentions(formers[mention]), mention, or_next=False)
    held = {*moved, *named, *roll.fixed, *(one for pair in (*together, *apart) for one in pair)}
    pinned = {one: roll.find(roll.owners[one]) for one in sorted(held)}
    return Constraints(_spans(together), _spans(apart), pinned)


def _with_last(
    chain: Sequence[Mention], mention: Mention, *, or_next: bool
) -> Iterator[tuple[Mention, Mention]]:
    earlier = [one for one in chain if one.head < mention.head]
    later = [one for one in chain if one.head > mention.head and or_next]
    return ((other, mention) for other in earlier[-1:] or later[:1])


def _spans(pairs: Sequence[tuple[Mention, Mention]]) -> list[Pair]:
    return sorted((Span(*one.head), Span(*other.head)) for one, other in pairs)


def _reaches(places: Sequence[int], start: int, end: int) -> bool:
    return bisect_left(places, start - _REACH) < bisect_left(places, end + _REACH)
