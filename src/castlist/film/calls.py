"""What a spoken line says of who is there: a name called out is the listener's."""

import re
from collections import defaultdict
from typing import NamedTuple

from castlist.cast import Cast
from castlist.text.clues import is_set_off

_INTRODUCES = re.compile(r"(?i)\b(?:I['’]m|I am|my name['’]s|my name is|call me)\s+\Z")


class Calls(NamedTuple):
    """By segment, the ids of the individuals whom it names."""

    called: dict[int, set[str]]
    introduced: dict[int, set[str]]  # As in "I'm Ida."
    named: dict[int, set[str]]  # In any way but that.


def find_calls(cast: Cast) -> Calls:
    calls = Calls(defaultdict(set), defaultdict(set), defaultdict(set))
    for character in cast.characters:
        for mention in character.mentions if character.number == "single" else ():
            number = cast.segment_of(mention)
            segment, head = cast.segments[number], cast.text[slice(*mention.head)]
            known = any(head in name.split() for name in (character.name, *character.aliases))
            if not (
                segment.voice and head[:1].isupper() and (known or head.upper() in character.name)
            ):
                continue
            before = cast.text[segment.start : mention.start]
            after = cast.text[mention.end : segment.end]
            if _INTRODUCES.search(before) and not after.startswith(("'", "’")):
                calls.introduced[number].add(character.id)
                continue
            calls.named[number].add(character.id)
            if is_set_off(before[-12:], after[:4] or ".", first=not before):
                calls.called[number].add(character.id)
    return calls
