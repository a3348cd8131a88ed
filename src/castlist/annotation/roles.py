"""Our guess at which words refer to a perpetrator, a suspect or anyone else."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from castlist.cast import Cast, Character, Mention
from castlist.errors import InputError
from castlist.text.words import split_words
from castlist.verdict import Verdict

ROLES = PERPETRATOR, SUSPECT, OTHER = "perpetrator", "suspect", "other"
_SUSPECTED = 0.1


class Mark(NamedTuple):
    """In a segment's text."""

    start: int
    end: int
    role: str


def detected_roles(verdict: Verdict) -> dict[str, str]:
    """By name, from the verdict at a story's end."""
    suspects = verdict.suspects if verdict.p_nobody < 0.5 else ()
    roles = {one.name: SUSPECT for one in suspects if one.p >= _SUSPECTED}
    return roles | {one.name: PERPETRATOR for one in suspects[:1]}


def check_names(casts: Sequence[Cast], roles: Mapping[str, str]) -> None:
    for name in roles:
        counts = [len(_called(cast, name)) for cast in casts]
        if not any(counts):
            raise InputError(name, "nobody has this name", "Use one that `castlist analyze` prints")
        if max(counts) > 1:
            raise InputError(name, "several characters have this name", "Give it in full")


def marked_words(cast: Cast, roles: Mapping[str, str]) -> dict[int, list[Mark]]:
    """By segment. As in the CSI corpus, a mention is marked at its name or else its head word."""
    named = {one.id: role for name, role in roles.items() for one in _called(cast, name)[:1]}
    marks = defaultdict(list)
    for character in cast.characters:
        names = {word for name in _names(character) for word in name}
        for mention in character.mentions if character.kind == "person" else ():
            number = cast.segment_of(mention)
            start, end = _core(cast.text, mention, names)
            # A mention in a title or a speaker's label is in no segment.
            for segment in cast.segments[number : number + 1]:
                if segment.start <= start and end <= segment.end:
                    role = named.get(character.id, OTHER)
                    marks[number].append(Mark(start - segment.start, end - segment.start, role))
    return {number: list(_apart(own)) for number, own in marks.items()}


def _apart(marks: Sequence[Mark]) -> Iterator[Mark]:
    """A mark inside another would be hidden from whoever corrects them."""
    end = 0
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if mark.start >= end:
            end = mark.end
            yield mark


def _core(text: str, mention: Mention, names: set[str]) -> tuple[int, int]:
    start, end = mention.head
    for word in reversed(list(split_words(text[mention.start : start]))):
        if not (text[start].isupper() and word.text.lower() in names and word.text[0].isupper()):
            break
        start = mention.start + word.start
    return start, end


def _names(character: Character) -> Iterator[set[str]]:
    return map(_words, (character.name, *character.aliases))


def _words(name: str) -> set[str]:
    return {word.text.lower() for word in split_words(name) if word.text != "."}


def _called(cast: Cast, name: str) -> list[Character]:
    """Those with just this name, or failing that the individuals of whose name it is part."""
    wanted = _words(name)
    exact = [one for one in cast.characters if wanted in _names(one)]
    return exact[:1] or [
        one
        for one in cast.characters
        if one.number == "single"
        and any(wanted and wanted < own and "'s" not in own for own in _names(one))
    ]
