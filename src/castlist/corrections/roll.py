"""A cast while it is being corrected: whose each mention, line and quotation is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from castlist.cast import Cast, Character, Mention
from castlist.corrections.names import is_proper, plain, spelling
from castlist.cues import parse_cue, speakers
from castlist.text.lexicon import SUBJECT_FORMS, Sort, sort_of


class Roll:
    """A character's key stays good after a merge: `find` gives the one that is kept."""

    def __init__(self, cast: Cast) -> None:
        self.cast = cast
        self.characters = {one.id: one for one in cast.characters}  # Their mentions are stale.
        self.found = {mention: one.id for one in cast.characters for mention in one.mentions}
        self.owners = dict(self.found)
        self.speakers = {one: one.character for one in cast.quotations}
        self.fixed: set[Mention] = set()  # Those that an entry has settled.
        self._joined: dict[str, str] = {}

    def find(self, key: str) -> str:
        while key in self._joined:
            key = self._joined[key]
        return key

    def owner(self, mention: Mention) -> str | None:
        return self.find(self.owners[mention]) if mention in self.owners else None

    def mentions(self, key: str) -> list[Mention]:
        return sorted(one for one in self.owners if self.owner(one) == self.find(key))

    def moved(self) -> list[Mention]:
        """The mentions that are new, or are not with whoever had them."""
        had = {one: self.find(key) for one, key in self.found.items()}
        return sorted(one for one in self.owners if self.owner(one) != had.get(one))

    def sort(self, mention: Mention) -> Sort:
        return sort_of(self.cast.text[slice(*mention.head)].lower())

    def words(self, mention: Mention) -> str:
        return " ".join(self.cast.text[mention.start : mention.end].split())

    def labels(self, segment: int) -> list[str]:
        speaker = (self.cast.segments[segment].speaker or "").strip()
        return [plain(label) for label in speakers(parse_cue(speaker).name)] if speaker else []

    @cached_property
    def spellings(self) -> dict[Mention, str]:
        """The name or alias that a mention was found to be, where it is one."""
        return {
            mention: name
            for one in self.cast.characters
            for mention in one.mentions
            if (name := spelling(self.cast.text, mention, (one.name, *one.aliases)))
        }

    def add(self, name: str, first: Mention | None = None) -> str:
        """Someone new, of the kind and number that their first mention was taken to be."""
        new = Character(f"new {len(self.characters) + len(self._joined)}", name)
        if first and (key := self.owner(first)):
            like = self.characters[key]
            one = is_proper(name) or self.sort(first) in (Sort.ME, Sort.HE, Sort.SHE)
            new = replace(new, kind=like.kind, number="single" if one else like.number)
        elif first and self.sort(first) in (Sort.WE, Sort.THEY):
            new = replace(new, number="plural")
        self.characters[new.id] = new
        return new.id

    def give(self, mention: Mention, key: str) -> None:
        self.owners[mention] = key
        self.fixed.add(mention)

    def carve(self, key: str, name: str) -> None:
        """Make a character of one of another's names: its mentions, and the lines under it."""
        old = self.characters[key]
        names = [old.name, *old.aliases, name]
        name = next(one for one in names if plain(one) == plain(name))
        lines = {one for one in old.speaks if plain(name) in self.labels(one)}
        own = [
            one
            for one in self.mentions(key)
            if plain(spelling(self.cast.text, one, [name, *names]) or "") == plain(name)
            or (self.sort(one) == Sort.ME and self.cast.segment_of(one) in lines)
        ]
        new = self.add(name, own[0] if own else None)
        self.owners |= dict.fromkeys(own, new)
        self.characters[new] = replace(self.characters[new], speaks=tuple(sorted(lines)))
        self.characters[key] = replace(
            old,
            aliases=tuple(one for one in old.aliases if one != name),
            speaks=tuple(one for one in old.speaks if one not in lines or self._shares(one, old)),
            identified=(),
        )

    def detach(self, seen: Character) -> str:
        """Make a character of a video's figure, with the lines that were inferred from it."""
        inferred = tuple(one for one in seen.speaks if self.cast.segments[one].speaker_inferred)
        stated = tuple(one for one in seen.speaks if one not in inferred)
        self.characters[seen.id] = replace(seen, appearances=(), speaks=stated)
        key = self.add("")
        self.characters[key] = Character(
            key, "", kind=seen.kind, appearances=seen.appearances, speaks=inferred
        )
        return key

    def _shares(self, segment: int, character: Character) -> bool:
        """Whether a joint cue has two of the character's names."""
        names = {plain(one) for one in (character.name, *character.aliases)}
        return len(names.intersection(self.labels(segment))) > 1

    def join(self, keys: Iterable[str]) -> str:
        """Make them one, under the first proper name, or else the first that the text gives."""
        parts = [self.characters[key] for key in dict.fromkeys(map(self.find, keys))]
        kept = min(parts, key=lambda one: (not names_of(one), is_unnamed(one), not one.name))
        self.characters[kept.id] = _merged(kept, parts) if len(parts) > 1 else kept
        for gone in parts:
            if gone is not kept:
                self._joined[gone.id] = kept.id
                del self.characters[gone.id]
        return kept.id

    def current(self) -> Cast:
        """The cast as it now stands. Some characters may have nothing left."""
        mentions, before = defaultdict(list), defaultdict(list)
        for mention in sorted(self.owners):
            mentions[self.owner(mention)].append(mention)
        for mention, key in sorted(self.found.items()):
            before[self.find(key)].append(mention)
        narrators = set(self._narrators(before))
        characters = []
        for key, one in self.characters.items():
            members = dict.fromkeys(self.find(member) for member in one.members)
            one = replace(
                one,
                mentions=tuple(mentions[key]),
                members=tuple(m for m in members if m != key and one.number != "single"),
                narrator=key in narrators,
            )
            characters.append(
                one if mentions[key] == before[key] else self._respelt(one, before[key])
            )
        quotations = (
            replace(one, character=key and self.find(key)) for one, key in self.speakers.items()
        )
        return replace(self.cast, characters=tuple(characters), quotations=tuple(quotations))

    def _narrators(self, before: Mapping[str, Sequence[Mention]]) -> Iterator[str | None]:
        """A narrator who has lost every "I" hands the telling on with the first."""
        for key in (key for key, one in self.characters.items() if one.narrator):
            owners = [self.owner(one) for one in before[key] if self.sort(one) == Sort.ME]
            yield key if key in owners or not owners else owners[0]

    def _respelt(self, character: Character, before: Sequence[Mention]) -> Character:
        """Names come and go with the mentions that bear them."""
        had, has = (
            dict.fromkeys(self.spellings[one] for one in own if one in self.spellings)
            for own in (before, character.mentions)
        )
        labels = {label for segment in character.speaks for label in self.labels(segment)}
        lost = {name for name in had if name not in has and plain(name) not in labels}
        names = [one for one in (character.name, *character.aliases) if one not in lost]
        names += filter(is_proper, has)
        if not names and character.mentions:
            first = min(character.mentions, key=lambda one: self.sort(one) in SUBJECT_FORMS)
            names = [SUBJECT_FORMS.get(self.sort(first), self.words(first))]
        return called(character, names) if names else character


def names_of(character: Character) -> list[str]:
    """Those of their names that are worth keeping as aliases."""
    made_up = is_unnamed(character) or (character.narrator and character.name == "Narrator")
    if made_up or not (is_proper(character.name) or character.speaks):
        return list(character.aliases)
    return [character.name, *character.aliases]


def is_unnamed(character: Character) -> bool:
    return not character.name or character.name.startswith("Unnamed ")


def called(character: Character, names: Sequence[str]) -> Character:
    """By the first name, with the others as aliases."""
    distinct: dict[str, str] = {}
    for one in names:
        distinct.setdefault(one.casefold(), one)
    name, *aliases = distinct.values()
    return replace(character, name=name, aliases=tuple(aliases))


def _merged(kept: Character, parts: Sequence[Character]) -> Character:
    appearances = list(dict.fromkeys(one for part in parts for one in part.appearances))
    return replace(
        called(kept, [kept.name, *(name for part in parts for name in names_of(part))]),
        kind=next((one.kind for one in (kept, *parts) if one.kind != "person"), "person"),
        members=tuple(member for part in parts for member in part.members),
        narrator=any(part.narrator for part in parts),
        appearances=tuple(sorted(appearances, key=lambda one: (one.segment, one.time or 0))),
        speaks=tuple(sorted({segment for part in parts for segment in part.speaks})),
        identified=tuple(one for part in parts for one in part.identified),
    )
