"""The people of a story so far, by name. Nothing ahead is known, so each name is settled as met.

Names are compared run together, since the CSI corpus writes Tina Collins as "tinacollins".
"""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from castlist.text.names import Name

CAPACITY = 48
_FUSED_TITLE = re.compile(r"(mrs?)(\w{3,})")
_KEYS = 6
_REGULAR = 25  # Lines, after which a speaker's label is no one else's first name.


@dataclass
class Person:
    id: int
    name: str
    keys: list[str]
    she: int = 0  # By title.
    lines: int = 0
    uses: int = 0
    last: int = 0  # The segment.

    @property
    def fullest(self) -> str:
        return max(self.keys, key=len)


@dataclass
class Roster:
    """A person keeps their place in `people` until they are forgotten for someone new."""

    people: list[Person] = field(default_factory=list)
    met: int = 0

    def meet(self, name: Name, written: str, segment: int, label: bool = False) -> Person:
        if not label and self._is_a_list(name.parts):
            name, written = Name("", name.parts[-1:]), written.split()[-1]
        key, she = "".join(name.parts) or name.title, name.she
        if fused := _FUSED_TITLE.fullmatch(key):
            key, she = fused[2], Name(fused[1], ()).she
        able = [one for one in self.people if she * one.she >= 0]
        fitting = [(fit, one) for one in able if (fit := _fit(key, one, label, she))]
        person = max(fitting, key=lambda pair: (pair[0], pair[1].last))[1] if fitting else None
        person = person or self._add(written, key, segment)
        # What stands before a speaker's name may be any word, where capitals are missing.
        trusted = label or not person.lines or key[:3] == person.fullest[:3]
        if trusted and len(key) > len(person.fullest) + 2:
            person.name = written
        if trusted and key not in person.keys and (label or len(key) >= len(person.fullest) - 2):
            person.keys = [*person.keys[-_KEYS:], key]
        person.she = person.she or she
        person.lines += label
        person.uses += 1
        person.last = segment
        return person

    def knows(self, word: str) -> bool:
        """Whether a word is beyond doubt a name that has been met."""
        return len(word) > 3 and any(word in one.keys and one.lines for one in self.people)

    def _is_a_list(self, parts: tuple[str, ...]) -> bool:
        """As "nick sara" is, where commas are missing."""
        speakers = {key for one in self.people if one.lines > 3 for key in one.keys}
        return len(parts) > 1 and parts[-2] in speakers and parts[-1] in speakers

    def _add(self, written: str, key: str, segment: int) -> Person:
        self.met += 1
        person = Person(self.met, written, [key])
        if len(self.people) < CAPACITY:
            self.people.append(person)
        else:
            fading = [(segment - one.last) / one.uses for one in self.people]
            self.people[fading.index(max(fading))] = person
        return person


def _fit(key: str, person: Person, label: bool, she: int) -> int:
    """3 for the same name, 2 for a slip of the pen or a first name, 1 for a surname, else 0."""
    known = person.fullest
    if key == known or (key in person.keys and (person.lines or not label)):
        return 3
    shorter, longer = sorted((key, known), key=len)
    if len(shorter) > 6 and len(longer) - len(shorter) < 3 and key[0] == known[0]:
        return 2 * (SequenceMatcher(None, key, known).ratio() > 0.85)
    if len(shorter) < 3 or len(longer) - len(shorter) < 3:
        return 0
    if longer.startswith(shorter):
        return 2 * (not (person.lines > _REGULAR and (label or key == longer)))
    # Speakers who share a surname are seldom one, and "Mrs." is seldom the one with a full name.
    two_speakers = label and person.lines and (she > 0 or person.she > 0 or key == longer)
    return int(longer.endswith(shorter) and not two_speakers)
