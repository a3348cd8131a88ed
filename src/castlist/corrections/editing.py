"""Apply the entries to an uncorrected cast. Their order in the file does not matter."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from castlist.cast import Cast, Mention
from castlist.corrections.claims import Claims
from castlist.corrections.entries import (
    Drop,
    Entry,
    Merge,
    MisfitError,
    Name,
    Pin,
    Place,
    Split,
    Who,
)
from castlist.corrections.figures import Figures, on_screen
from castlist.corrections.file import Corrections
from castlist.corrections.names import Directory, plain
from castlist.corrections.roll import Roll, is_unnamed
from castlist.corrections.words import Wording
from castlist.stages import Figure, Region

E = TypeVar("E", bound=Entry)

_ID = re.compile(r"[ci]\d+")
_BY_PLACE = (
    'Give another of their names, or a place: who = { words = "..." } or who = { picture = "..." }'
)


class Editor:
    """Mentions are moved in the `roll`. What is asked of figures is gathered in `claims`."""

    def __init__(self, cast: Cast, found: Sequence[Figure], corrections: Corrections) -> None:
        self.roll, self.figures = Roll(cast), Figures(cast, found)
        self.claims = Claims(self.roll, corrections)
        self._corrections, self._wording = corrections, Wording(cast)
        # In an order of their own, so that the file's does not decide a tie.
        self._entries = dict(sorted(corrections.entries.items(), key=lambda item: repr(item[1])))
        self._directory = Directory(cast.text, cast.characters)
        self._new: dict[str, str] = {}  # The keys of those whom only a pin names.
        self._detached: dict[str, str] = {}  # In a video: the key of a character's pinned figure.
        self._label = ""  # Of the entry in hand.

    def edit(self) -> None:
        self._draw()
        self._each(Split, self._part_names)
        self._each(Pin, self._introduce)
        # "Whoever is here" is asked last, when pins and splits have changed the answer.
        self._each(Pin, self._pin, by_name=True)
        self._each(Merge, self._merge, by_name=True)
        self._each(Split, self._split)
        self._each(Pin, self._pin, by_name=False)
        self._each(Merge, self._merge, by_name=False)
        self._each(Name, self._name)
        self.claims.join_namesakes(self._directory)
        self._each(Drop, self._drop)

    def _each(self, sort: type[E], act: Callable[[E], None], by_name: bool | None = None) -> None:
        for label, entry in self._entries.items():
            if isinstance(entry, sort) and by_name in (None, self._is_by_name(entry)):
                self._label = label
                with self._corrections.blaming(label):
                    act(entry)

    def _is_by_name(self, entry: Entry) -> bool:
        """Whether it refers only to names that do not themselves stand for a place."""
        everyone = entry.who if isinstance(entry.who, tuple) else [entry.who]
        return all(
            who and who.name and all(one.who.name for one in self._namings(who.name).values())
            for who in everyone
        )

    def _namings(self, name: str) -> dict[str, Name]:
        """The entries that give a name which the story lacks."""
        return {
            label: one
            for label, one in self._entries.items()
            if isinstance(one, Name) and one.name and plain(one.name) == plain(name)
            if not self._directory.named(name)
        }

    def _draw(self) -> None:
        """Make the figures ready for their pins."""
        boxes: list[Region] = []

        def note(pin: Pin) -> None:
            if pin.is_figure and self.roll.cast.video:
                seen = on_screen(self.roll.cast, pin)
                if seen.id not in self._detached and not is_unnamed(seen):
                    self._detached[seen.id] = self.roll.detach(seen)
            elif pin.box:
                boxes.append(self.figures.drawn(pin))

        self._each(Pin, note)
        self.figures.draw(boxes)
        self.claims.redraw(self.figures.redrawn)

    def _part_names(self, split: Split) -> None:
        shared = defaultdict(list)
        for name in (who.name for who in split.who if who.name):
            if len(keys := set(self._directory.bearers(name))) == 1:
                shared[keys.pop()].append(name)
        for key, names in shared.items():
            own = plain(self.roll.characters[key].name)
            for name in sorted(names, key=lambda name: plain(name) != own)[1:]:
                if plain(name) != own:
                    self.roll.carve(key, name)
            if len(names) > 1:
                self._directory = Directory(self.roll.cast.text, self.roll.current().characters)

    def _introduce(self, pin: Pin) -> None:
        """A name that nobody has is someone new, unless it looks like a slip."""
        name = pin.who.name
        if not name or plain(name) in self._new or self._namings(name):
            return
        pins = (one for one in self._entries.values() if isinstance(one, Pin))
        own = [one for one in pins if plain(one.who.name or "") == plain(name)]
        new = any(one.new for one in own)
        if self._directory.named(name) if new else self._directory.bearers(name):
            return
        if not new and (_ID.fullmatch(name) or any(self._directory.near(name))):
            cause, remedy = self._nobody(name).args
            raise MisfitError(cause, f"{remedy}, or add `new = true` if this is someone else")
        first = self._wording.mention(pin, self.roll.owners) if pin.words else None
        self._new[plain(name)] = self.roll.add(name, first)

    def _pin(self, pin: Pin) -> None:
        key = self._who(pin.who)
        self.claims.wanted.setdefault(key, self._label)
        if pin.words:
            mention = self._wording.mention(pin, self.roll.owners)
            self.claims.mention(mention, key, self._label)
        elif self.roll.cast.video:
            self.claims.screened(self._on_screen(pin), key, self._label)
        else:
            self.claims.figure(self.figures.at(pin), key, self._label)

    def _on_screen(self, place: Place) -> str:
        key = on_screen(self.roll.cast, place).id
        return self._detached.get(key, key)

    def _merge(self, merge: Merge) -> None:
        keys = [self._who(who) for who in merge.who]
        self.claims.merged[self.roll.join(keys)] = self._label

    def _split(self, split: Split) -> None:
        """A name keeps its character, and so does a place that is pinned."""
        ends = [self._who(who) if who.name else self._at(who) for who in split.who]
        self.claims.part(ends, self._label)

    def _name(self, name: Name) -> None:
        key = self._who(name.who)
        self.claims.wanted.setdefault(key, self._label)
        self.claims.namings[self._label] = key, name

    def _drop(self, drop: Drop) -> None:
        self.claims.drop(self._who(drop.who) if drop.who else self._at(drop), self._label)

    def _at(self, place: Place) -> Mention | Region:
        if place.is_figure and self.roll.cast.video:
            cause = "a video's boxes cannot be split off or dropped one by one"
            raise MisfitError(cause, "Pin the figure to someone else, or drop them with `who`")
        if place.is_figure:
            return self.figures.at(place)
        mention = self._wording.mention(place, self.roll.owners)
        if mention not in self.roll.owners:
            cause = f'"{place.words}" was not taken for a mention of anyone'
            raise MisfitError(cause, "Pin the words to someone, or remove the entry")
        return mention

    def _who(self, who: Who, asked: Collection[str] = ()) -> str:
        if who.name:
            key = self._called(who.name, asked)
        elif who.is_figure and self.roll.cast.video:
            key = self._on_screen(who)
        else:
            key = self.claims.whoever(self._at(who), self._label)
        self.claims.referred.setdefault(key, self._label)
        return self.roll.find(key)

    def _called(self, name: str, asked: Collection[str]) -> str:
        if plain(name) in self._new:
            return self._new[plain(name)]
        for label, naming in self._namings(name).items():
            if label not in asked:
                with self._corrections.blaming(label):
                    return self._who(naming.who, [*asked, label])
        keys = list(dict.fromkeys(map(self.roll.find, self._directory.bearers(name))))
        if not keys:
            raise self._nobody(name)
        if len(keys) > 1:
            names = ", ".join(self.roll.characters[key].name for key in keys[:4])
            raise MisfitError(f'"{name}" could be {len(keys)} characters ({names})', _BY_PLACE)
        return keys[0]

    def _nobody(self, name: str) -> MisfitError:
        if _ID.fullmatch(name):
            return MisfitError(f"ids such as {name} change from run to run", "Give a name")
        close = next(self._directory.near(name), None)
        remedy = f'Write "{close}" if that is who is meant' if close else _BY_PLACE
        return MisfitError(f'nobody is called "{name}"', remedy)
