"""A pronoun has no one to refer to."""

from collections.abc import Iterator

from castlist.audit.genders import character_gender
from castlist.audit.result import Finding
from castlist.audit.telling import Telling
from castlist.cast import Character
from castlist.text.lexicon import Sort

# "They" is often nobody in particular, as in "They had a fine display".
_DOUBTS = {Sort.HE: 0.9, Sort.SHE: 0.9, Sort.THEY: 0.7}
_NAMED_LATER = 0.75
_MAY_BE_EARLIER = 0.4  # The text model may have missed the link.


def dangling(telling: Telling) -> Iterator[Finding]:
    for place, character in enumerate(telling.told):
        first = character.mentions[0]
        if (doubt := _DOUBTS.get(telling.sort(first))) is None:
            continue
        photo = telling.cast.segment_of(first)
        nouns = [one for one in character.mentions if not telling.is_pronoun(one)]
        if nouns and telling.cast.segment_of(nouns[0]) == photo:
            continue  # "On his birthday, Tom..."
        doubt *= _NAMED_LATER if nouns else 1
        doubt *= _MAY_BE_EARLIER if _could_be(telling, character, telling.told[:place]) else 1
        message = f"{telling.quote(first)} has no one before it to refer to"
        yield Finding("pronoun", doubt, message, telling.words([first]), telling.whole(photo))


def _could_be(telling: Telling, character: Character, earlier: list[Character]) -> bool:
    others = [
        one
        for one in earlier
        if not telling.takes_part(one) and not all(map(telling.is_pronoun, one.mentions))
    ]
    if telling.sort(character.mentions[0]) == Sort.THEY:
        return len(others) > 1 or any(one.number != "single" for one in others)
    gender = character_gender(telling, character)
    return any(
        one.number == "single" and gender * character_gender(telling, one) > -0.5 for one in others
    )
