"""Which of a story's names are one person's, and which are shared."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from castlist.text.names import Name, alike, formal

_SURE = 1.0  # Log odds of "she", either way, that count as a gender.
_NEAR = 700  # Code points over which the pull of a nearby mention fades.
_FIRST_NAME_TITLES = ("miss", "mr", "master", "sir", "lady", "aunt", "uncle", "lord", "doctor", "")


@dataclass
class Form:
    """One name and its uses."""

    name: Name
    places: list[int] = field(default_factory=list)
    narrated: set[int] = field(default_factory=set)  # The places that are in no speech.
    she: float = 0.0  # Summed over its uses.
    sentences: set[int] = field(default_factory=set)
    entities: set[int] = field(default_factory=set)  # Those that the fold put it in.
    scenes: set[str | None] = field(default_factory=set)  # Where it is a speaker label.
    personal: bool = True  # A place's name is the same only as itself.

    @property
    def stem(self) -> str:
        """Its last word. A rare "Toms" may be "Tom's" with the apostrophe lost."""
        last = "".join(self.name.parts[-1:])
        return last.removesuffix("s") if len(self.places) <= 2 else last

    @property
    def gender(self) -> int:
        mean = self.she / max(len(self.places), 1)
        return self.name.she or (mean > _SURE) - (mean < -_SURE)


@dataclass(eq=False)
class Person:
    forms: list[Form]  # The fullest first.
    places: list[int] = field(default_factory=list)

    @property
    def gender(self) -> int:
        titled = sum(form.name.she for form in self.forms)
        return int(np.sign(titled or sum(form.gender * len(form.places) for form in self.forms)))


def bearers(forms: Iterable[Form]) -> dict[Name, list[Person]]:
    """For each name, the person whom each of its uses means."""
    index: dict[str, list[Person]] = defaultdict(list)
    meant: dict[Name, list[Person]] = {}
    shared = []
    for form in sorted(forms, key=_fullest_first):
        name = form.name
        keys = [*formal(name.parts[-1]), form.stem] if name.parts else [name.title]
        known = dict.fromkeys(person for key in sorted(keys) for person in index[key])
        able = _likeliest(form, [one for one in known if form.personal and _can_be(form, one)])
        if len(able) > 1 and len(name.parts) < 2 and not form.scenes:
            shared.append((form, able))
            continue
        person = max(able, key=lambda one: len(one.places), default=None) or Person([])
        person.forms.append(form)
        person.places += form.places
        meant[name] = [person] * len(form.places)
        for key in {name.title, *(one for part in name.parts for one in formal(part))}:
            if form.personal and key and person not in index[key]:
                index[key].append(person)
    # "John" is settled before "Mr. Cavendish", and is then a clue to it.
    for form, able in sorted(shared, key=lambda pair: -len(pair[0].places)):
        meant[form.name] = _nearest(form.places, able)
        # A narrator who has other names for all of them means yet another, such as their father.
        usual = min(sum(len(one.narrated) for one in person.forms) for person in able)
        stranger = Person([form]) if form.name.title and usual > 10 * len(form.narrated) else None
        for use, place in enumerate(form.places):
            if stranger and place in form.narrated:
                meant[form.name][use] = stranger
            meant[form.name][use].places.append(place)
    return meant


def _fullest_first(form: Form) -> tuple[object, ...]:
    title = form.name.title
    doubtful = form.name.parts[-1:] != (form.stem,)
    return -len(form.name.parts), not title, title == "mrs", doubtful, -len(form.places), form.name


def _can_be(form: Form, person: Person) -> bool:
    name, fullest = form.name, person.forms[0].name
    names = [one.name for one in person.forms]
    if not name.parts:
        return any(name.title == one.title for one in names)
    if not fullest.parts or not name.fits(names) or _are_two(form, person):
        return False
    if form.gender * person.gender < 0 and (name.title or len(name.parts) > 1):
        return False
    if len(name.parts) > 1:
        return alike(name.parts[-1], fullest.parts[-1]) or name.parts == fullest.parts[:-1]
    [part] = name.parts
    if len(part) == 1:
        return part in fullest.parts
    if part == fullest.parts[-1]:
        return True
    if form.stem != part and form.stem in fullest.parts:
        return True
    if part in fullest.parts:
        return name.title in _FIRST_NAME_TITLES or any(name.title == one.title for one in names)
    # A nickname can be of many names, so something else must point to this one.
    linked = any(form.entities & one.entities for one in person.forms)
    nickname = len(fullest.parts[0]) > 1 and alike(part, fullest.parts[0])
    occasional = len(fullest.parts) > 1 and len(form.places) < 3 * len(person.places)
    return nickname and form.gender * person.gender >= 0 and (linked or occasional)


def _are_two(form: Form, person: Person) -> bool:
    """Names that keep meeting in a sentence, or that talk to each other, are two people's."""
    if any(
        form.scenes & one.scenes - {None} and one.name.parts != form.name.parts
        for one in person.forms
    ):
        return len(form.name.parts) > 1 or not person.forms[0].name.title
    if not form.name.title:
        return False
    met = sum(len(form.sentences & one.sentences) for one in person.forms)
    uses = min(len(form.places), len(person.places))
    # A "Mrs." is as often the mother or the wife as the one who bears the full name.
    return met >= max(min(3, 0.3 * uses) if form.name.title == "mrs" else 3, 0.08 * uses)


def _likeliest(form: Form, able: list[Person]) -> list[Person]:
    """Narrow the bearers of a short name down, by each test that leaves some."""
    name = form.name
    tests: Sequence[Mapping[Person, bool]] = [
        {one: set(name.parts) <= set(one.forms[0].name.parts) for one in able},
        {one: form.gender * one.gender >= 0 for one in able},
        {
            one: name.title in ("", "mr") or name.title in (f.name.title for f in one.forms)
            for one in able
        },
        {one: bool(name.title) or one.forms[0].name.parts[:1] == name.parts for one in able},
    ]
    for passes in tests[: 3 + (len(name.parts) == 1 and not _is_surname(name, able))]:
        able = [one for one in able if passes[one]] or able
    return able


def _is_surname(name: Name, able: Sequence[Person]) -> bool:
    return all(one.forms[0].name.parts[-1:] == name.parts for one in able)


def _nearest(places: Sequence[int], able: Sequence[Person]) -> list[Person]:
    """Whoever is named most around each use, and far from all of them the best known."""
    uses, total = np.array(places), sum(len(one.places) for one in able)
    pulls = []
    for person in able:
        known = np.sort(person.places)
        around = known.searchsorted(uses)[:, None] + np.arange(-4, 3)
        gaps = uses[:, None] - known[around.clip(0, len(known) - 1)]
        near = np.exp(-np.abs(gaps) / _NEAR) * np.where(gaps < 0, 0.5, 1)
        real = (around >= 0) & (around < len(known))
        pulls.append((near * real).sum(1) + 0.05 * len(known) / total)
    return [able[best] for best in np.argmax(pulls, 0)]
