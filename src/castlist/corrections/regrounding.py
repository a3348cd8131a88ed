"""Ground the characters again under constraints, so that a pin carries to other photos."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from castlist.cast import Appearance, Cast, Character, Kind
from castlist.stages import Constraints, Figure, Floats, Region, Role, Sighting, VisionStage
from castlist.story import Story

Pins = Sequence[tuple[str, Region]]  # Characters by id, each with a figure.


def with_kinds(
    cast: Cast, pins: Pins, found: Mapping[Region, Figure], stated: Collection[str]
) -> Cast:
    """The words take Rex for a person unless they say otherwise. His picture knows better."""

    def kind(one: Character) -> Kind:
        seen = Counter(found[at].kind for key, at in pins if key == one.id and at in found)
        unknown = one.number == "single" or not one.mentions
        guessed = one.kind == "person" and one.id not in stated and unknown
        return seen.most_common(1)[0][0] if seen and guessed else one.kind

    return replace(cast, characters=tuple(replace(one, kind=kind(one)) for one in cast.characters))


def resighted(
    sighting: Sighting,
    origins: Mapping[Region, int | None],
    kinds: Mapping[Region, Kind],
    vision: VisionStage,
    story: Story,
) -> Sighting:
    """With just these figures, of these kinds. Only the ones that were missed are looked at."""
    parts, rows = [sighting], {at: (0, row) for at, row in origins.items() if row is not None}
    if missed := sorted(origins.keys() - rows.keys()):
        wanted = {at.segment for at in missed}
        segments = [
            s if n in wanted else replace(s, image=None) for n, s in enumerate(story.segments)
        ]
        given = [Figure(*at, label=kinds.get(at, "person")) for at in missed]
        parts.append(vision.see(replace(story, segments=segments), given))
        rows |= {at: (1, row) for row, at in enumerate(missed)}
    order = sorted(rows, key=lambda at: (at.segment, rows[at]))
    places = [rows[at] for at in order]
    figures = [
        replace(figure, xyxy=at.xyxy, kind=kinds.get(at, figure.kind))
        for at, (part, row) in zip(order, places, strict=True)
        for figure in [parts[part].figures[row]]
    ]
    flat = [part * len(sighting.figures) + row for part, row in places]
    looks = {
        cue: np.concatenate([one.looks[cue] for one in parts if cue in one.looks])[flat]
        for cue in parts[-1].looks
    }

    def describe(phrases: Sequence[str], which: Sequence[int]) -> Floats:
        scores = np.zeros((len(phrases), len(which)), np.float32)
        for number, part in enumerate(parts):
            own = {at: places[n][1] for at, n in enumerate(which) if places[n][0] == number}
            if own:
                scores[:, list(own)] = part.describe(phrases, list(own.values()))
        return scores

    known = sighting.identities
    identities = None if known is None else [known[n] if n < len(known) else n for n in flat]
    return Sighting(sighting.sizes, figures, looks, describe, identities)


def constraints(pins: Pins, barred: Pins, parted: Sequence[tuple[Region, Region]]) -> Constraints:
    must, cannot = ([(Role(key), at) for key, at in pairs] for pairs in (pins, barred))
    return Constraints(must, [*cannot, *parted])


def held(cast: Cast, pins: Pins, barred: Pins, parted: Sequence[tuple[Region, Region]]) -> Cast:
    """Make the constraints true, whether or not the grounding stage kept to them."""
    identities = {_region(one): one.identity for c in cast.characters for one in c.appearances}
    shown = {one.id: set(map(_region, one.appearances)) for one in cast.characters}
    individuals = [one.id for one in cast.characters if one.number == "single"]
    owners = {at: key for key, at in pins if key in individuals}

    def release(at: Region) -> None:
        identities[at] = f"{at} alone"
        for key in individuals:
            shown[key].discard(at)

    # A stage that ignored a pin took them for someone else, but has said who else looks the same.
    ignored = {at: key for at, key in owners.items() if at not in shown[key]}
    carried = [
        (key, other)
        for at, key in ignored.items()
        for other, identity in identities.items()
        if identity == identities.get(at) and other not in owners
    ]
    for key in ignored.values():
        shown[key].clear()
    for key, at in (*carried, *pins):
        if key in individuals:
            for other in {at, *(one for one in shown[key] if one.segment == at.segment)}:
                release(other)
        identities.setdefault(at, f"{at} alone")
        shown[key].add(at)
    for key, at in barred:
        if key in individuals and at in shown[key]:
            release(at)
        shown[key].discard(at)
    for key in set(owners.values()):
        identities |= dict.fromkeys(shown[key], f"of {key}")
    for one, other in parted:
        if one in identities and identities[one] == identities.get(other):
            release(one if other in owners else other)

    def appearances(one: Character) -> tuple[Appearance, ...]:
        before = [at for at in map(_region, one.appearances) if at in shown[one.id]]
        own = sorted([*before, *sorted(shown[one.id] - {*before})], key=lambda at: at.segment)
        return tuple(Appearance(*at, identities[at]) for at in own)

    characters = (replace(one, appearances=appearances(one)) for one in cast.characters)
    return replace(cast, characters=tuple(characters))


def keeping_names(
    cast: Cast, before: Sequence[Character], taken: Collection[str], labels: Mapping[Region, str]
) -> Cast:
    """Name those who have no name. "Unnamed person 2" stays that, since entries may say it.

    `before` are the unmentioned of the uncorrected cast, and `taken` the ids of those spoken for.
    """
    used = {one.name for one in (*cast.characters, *before)}
    free = [one for one in before if one.id not in taken]

    def name(character: Character) -> str:
        own = [_region(one) for one in character.appearances]
        shared = Counter(one for one in free for at in one.appearances if _region(at) in own)
        for former, _ in shared.most_common(1):
            free.remove(former)
            return former.name
        fresh = next(one for one in _numbered(labels[own[0]]) if one not in used)
        used.add(fresh)
        return fresh

    named = (
        replace(one, name=name(one)) if one.appearances and not one.name else one
        for one in cast.characters
    )
    return replace(cast, characters=tuple(named))


def _numbered(noun: str) -> Iterator[str]:
    return (f"Unnamed {noun} {number}" for number in count(1))


def _region(appearance: Appearance) -> Region:
    return Region(appearance.segment, appearance.xyxy)
