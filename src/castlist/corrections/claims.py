"""What the entries ask for once their places are found, and whether it can all be true."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple, NoReturn

from castlist.cast import Cast, Character, Mention
from castlist.corrections.entries import MisfitError, Name
from castlist.corrections.file import Corrections
from castlist.corrections.names import Directory, plain
from castlist.corrections.roll import Roll, called, names_of
from castlist.stages import Region

End = str | Mention | Region  # A character's key, or a place.


class Claim(NamedTuple):
    """That a place is a character's, and the label of the entry that says so."""

    place: End
    key: str
    label: str


class Claims:
    def __init__(self, roll: Roll, corrections: Corrections) -> None:
        self._roll, self._corrections = roll, corrections
        self._claims: list[Claim] = []
        self._splits: dict[str, Sequence[End]] = {}
        # The individual who had each figure, until an entry takes it from them.
        self._holders = {
            Region(shown.segment, shown.xyxy): one.id
            for one in roll.cast.characters
            for shown in one.appearances
            if one.number == "single" and not roll.cast.video
        }
        self.barred: list[tuple[str, Region]] = []
        self.parted: list[tuple[Region, Region]] = []
        self.namings: dict[str, tuple[str, Name]] = {}  # By label, with the key.
        # Each of these gives a label.
        self.dropped: dict[End, str] = {}
        self.referred: dict[str, str] = {}
        self.merged: dict[str, str] = {}
        self.wanted: dict[str, str] = {}  # Who must be in the result.

    def redraw(self, boxes: Mapping[Region, Region]) -> None:
        self._holders = {boxes.get(one, one): key for one, key in self._holders.items()}

    def mention(self, mention: Mention, key: str, label: str) -> None:
        self._claims.append(Claim(mention, key, label))
        self._roll.give(mention, key)

    def figure(self, figure: Region, key: str, label: str) -> None:
        self._claims.append(Claim(figure, key, label))

    def screened(self, seen: str, key: str, label: str) -> None:
        """In a video a pin is of all the figures of whoever is seen."""
        others = [one for one in self._claims if one.place == seen]
        self._claims.append(Claim(seen, key, label))
        if not others:
            self.merged[self._roll.join([key, seen])] = label

    def whoever(self, place: Mention | Region, label: str) -> str:
        """Who is at a place. They keep it, and a figure that is nobody's is someone new."""
        key = self._individual(place)
        if isinstance(place, Mention):
            self.mention(place, self._roll.owners[place], label)
            return self._roll.owners[place]
        key = key or self._roll.add("")
        self.figure(place, key, label)
        return key

    def part(self, ends: Sequence[End], label: str) -> None:
        """Where two are one character, a name keeps them, or else a pin, or else the first."""
        self._splits[label] = ends
        claimed = {one.place for one in self._claims}
        keys: list[str | None] = []
        for end in sorted(ends, key=lambda end: (not isinstance(end, str), end not in claimed)):
            key = self._individual(end)
            shared = key in keys and end not in claimed
            if isinstance(end, Mention):
                key = self._roll.add(self._roll.words(end), end) if shared else key
                self._roll.give(end, key or "")
            elif isinstance(end, Region) and key and shared:
                self.barred.append((key, end))
                del self._holders[end]
                key = None
            keys.append(key)
        figures = [end for end in ends if isinstance(end, Region)]
        others = [self._individual(end) for end in ends if not isinstance(end, Region)]
        self.barred += [(key, figure) for key in others if key for figure in figures]
        self.parted += combinations(figures, 2)

    def drop(self, end: End, label: str) -> None:
        self.dropped[end] = label

    def join_namesakes(self, directory: Directory) -> None:
        """One name is one character: whoever is given it, and whoever has it and keeps it."""
        find = self._roll.find
        given = [(key, one.name, label) for label, (key, one) in self.namings.items() if one.name]
        renamed = {find(key) for key, _, _ in given}
        namesakes: dict[str, list[str]] = {}
        for key, name, label in given:
            bearers = {find(one) for one in directory.named(name)}
            bearers = set() if find(key) in bearers else bearers - renamed
            if len(bearers) > 1:
                cause = f'{len(bearers)} other characters are called "{name}"'
                self._refuse(label, cause, "Merge them with the one who is meant")
            own = namesakes.setdefault(plain(name), [])
            own += [*bearers, key]
            if len(set(map(find, own))) > 1:
                self.merged[self._roll.join(own)] = label

    def described(self, cast: Cast) -> Cast:
        """With the names, kinds and numbers that are given."""
        characters = {one.id: one for one in cast.characters}
        for field in ("name", "kind", "number"):
            said: dict[str, tuple[str, str]] = {}
            for label, (key, naming) in self.namings.items():
                if value := getattr(naming, field):
                    key = self._roll.find(key)
                    first, other = said.setdefault(key, (value, label))
                    if first != value:
                        self._clash(label, other, f'one character is both "{first}" and "{value}"')
                    characters[key] = _with(characters[key], field, value)
        return replace(cast, characters=tuple(characters.values()))

    def pins(self, cast: Cast) -> list[tuple[str, Region]]:
        """The figures that characters must have. It is an error if the entries disagree.

        Someone whom the words do not know is nothing but their figures, and so keeps them. So does
        someone who is dropped, or the figures would come back as another's.
        """
        find, characters = self._roll.find, {one.id: one for one in cast.characters}
        claims = [one._replace(key=find(one.key)) for one in self._claims]
        taken = {one.place for one in claims if characters[one.key].number == "single"}
        frames = {(one.key, one.place.segment) for one in claims if isinstance(one.place, Region)}
        labels = {find(key): label for key, label in (self.referred | self.merged).items()}
        barred = {(find(key), figure) for key, figure in self.barred}
        kept = []
        for figure, holder in self._holders.items():
            one = characters[find(holder)]
            crowded = one.number == "single" and (one.id, figure.segment) in frames
            if figure in taken or figure in self.dropped or crowded:
                continue
            if one.id in self.gone() and (one.id, figure) not in barred:
                kept.append(Claim(figure, one.id, ""))
            elif one.id in labels and self._was_silent(holder):
                claims.append(Claim(figure, one.id, labels[one.id]))
        self._check(claims, characters)
        if cast.video:
            self._check_frames(cast, labels)
        return [(one.key, one.place) for one in claims + kept if isinstance(one.place, Region)]

    def gone(self) -> dict[str, str]:
        """The keys of the characters who are dropped, with the labels."""
        dropped = self.dropped.items()
        return {self._roll.find(end): label for end, label in dropped if isinstance(end, str)}

    def check_wanted(self, cast: Cast) -> None:
        there, gone = {one.id for one in cast.characters}, self.gone()
        for key, label in self.wanted.items():
            if (key := self._roll.find(key)) in gone:
                self._clash(label, gone[key], "the character is dropped")
            if key not in there:
                cause = "the other entries leave this character no mention, line or figure"
                self._refuse(label, cause, "Remove it")

    def _was_silent(self, key: str) -> bool:
        return any(c.id == key and not (c.mentions or c.speaks) for c in self._roll.cast.characters)

    def _individual(self, end: End) -> str | None:
        if isinstance(end, Region):
            keys = (self._roll.find(one.key) for one in self._claims if one.place == end)
            single = (key for key in keys if self._roll.characters[key].number == "single")
            key = next(single, self._holders.get(end))
        else:
            key = end if isinstance(end, str) else self._roll.owners[end]
        return key and self._roll.find(key)

    def _check(self, claims: Sequence[Claim], characters: Mapping[str, Character]) -> None:
        places: dict[End, Claim] = {}
        frames: dict[tuple[str, int], Claim] = {}
        for claim in claims:
            place, key, label = claim
            one, is_figure = characters[key], isinstance(place, Region)
            if place in self.dropped:
                self._clash(label, self.dropped[place], "what it points at is dropped")
            if is_figure and one.number != "single":
                continue
            if (other := places.setdefault(place, claim)).key != key:
                what = "mention" if isinstance(place, Mention) else "figure"
                names = f"{_name(characters[other.key])} and {_name(one)}"
                self._clash(label, other.label, f"one {what} is both {names}")
            if isinstance(place, Region):
                other = frames.setdefault((key, place.segment), claim)
                if other.place != place:
                    self._twice(label, other.label, one, f"the picture of segment {place.segment}")
        for label, ends in self._splits.items():
            for one_end, other_end in combinations(ends, 2):
                ones, others = (dict(self._keys(end, claims)) for end in (one_end, other_end))
                both_figures = isinstance(one_end, Region) and isinstance(other_end, Region)
                for key in ones.keys() & others.keys():
                    if not both_figures or characters[key].number == "single":
                        merges = (by for k, by in self.merged.items() if self._roll.find(k) == key)
                        by = next(merges, ones[key] or others[key] or label)
                        self._clash(label, by, f"two of these are both {_name(characters[key])}")
                if one_end == other_end:
                    self._clash(label, label, "it gives one figure twice")

    def _keys(self, end: End, claims: Sequence[Claim]) -> Iterator[tuple[str, str]]:
        """Whose an end is, with the label of any entry that says so."""
        if not isinstance(end, Region):
            yield self._individual(end) or "", ""
        yield from ((one.key, one.label) for one in claims if one.place == end)

    def _check_frames(self, cast: Cast, labels: Mapping[str, str]) -> None:
        for one in cast.characters:
            if one.number == "single" and one.id in labels and one.id not in self.gone():
                identities = defaultdict(set)
                for shown in one.appearances:
                    identities[shown.time].add(shown.identity)
                for time in (time for time, own in identities.items() if len(own) > 1):
                    self._twice(labels[one.id], labels[one.id], one, f"the frame at {time} s")

    def _twice(self, label: str, other: str, one: Character, where: str) -> NoReturn:
        remedy = 'Pin one to someone else, or say `number = "plural"` of a group in a [[name]]'
        self._clash(label, other, f"{_name(one)} would be two figures in {where}", remedy)

    def _clash(self, label: str, other: str, why: str, remedy: str = "") -> NoReturn:
        if other == label:
            self._refuse(label, why, remedy or "Correct the entry")
        self._refuse(label, f"it contradicts {other}: {why}", remedy or "Correct one of them")

    def _refuse(self, label: str, cause: str, remedy: str) -> NoReturn:
        with self._corrections.blaming(label):
            raise MisfitError(cause, remedy)


def _with(character: Character, field: str, value: str) -> Character:
    if field == "name":
        return called(character, [value, *names_of(character)])
    members = () if value == "single" else character.members
    return replace(character, members=members, **{field: value})  # type: ignore[arg-type]


def _name(character: Character) -> str:
    return character.name or "someone unnamed"
