"""Whether two names can be one person's."""

import unicodedata
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from nicknames import NickNamer

from castlist.text.lexicon import DETERMINERS, FEMALE_TITLES, MALE_TITLES, TITLES, word_set

_EPITHETS = word_set("little old young poor dear big baby good lil ol oh")
_SPELLINGS = {
    short: title
    for title, forms in {
        "mr": "mister monsieur herr signor",
        "mrs": "madame mme frau signora",
        "miss": "mlle mademoiselle",
        "doctor": "dr",
        "professor": "prof",
        "captain": "capt",
        "colonel": "col",
        "general": "gen",
        "lieutenant": "lt",
        "sergeant": "sgt",
    }.items()
    for short in forms.split()
}


class Name(NamedTuple):
    """A name without case, accents or epithets."""

    title: str
    parts: tuple[str, ...]

    @classmethod
    def parse(cls, words: Iterable[str]) -> "Name":
        """From the words of a mention up to its head."""
        words = list(words)
        cased = words[-1][0].isupper()
        title, parts = "", list[str]()
        for place, word in enumerate(words, 1):
            last, plain = place == len(words), plain_word(word)
            if plain in TITLES and not (last and (title or parts) and cased):  # As in Mr. King.
                title, parts = _SPELLINGS.get(plain, plain), []
            elif word.lower() in DETERMINERS or (cased and word.islower()):
                title, parts = "", []
            elif plain and (last or (plain not in _EPITHETS and (word, place) != ("O", 1))):
                parts.append(plain)
        return cls(title, tuple(parts))

    @property
    def she(self) -> int:
        """1 if the title is a woman's, -1 if a man's, and else 0."""
        return (self.title in FEMALE_TITLES) - (self.title in MALE_TITLES)

    def fits(self, known: Collection["Name"]) -> bool:
        """Whether someone who has these names can have this one too."""
        if any(self.title_conflicts_with(other) for other in known):
            return False
        fullest = (one for one in known if not any({*one.parts} < {*o.parts} for o in known))
        return all(self.shortens(other) or other.shortens(self) for other in fullest)

    def title_conflicts_with(self, other: "Name") -> bool:
        return self.she * other.she < 0 or {self.title, other.title} == {"miss", "mrs"}

    def shortens(self, other: "Name") -> bool:
        return all(any(alike(part, known) for known in other.parts) for part in self.parts)


def plain_word(word: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold())))


def alike(one: str, other: str) -> bool:
    """The same word, its initial, or a short form such as Bill for William."""
    shorter, longer = sorted((one, other), key=len)
    if longer in (shorter, shorter + "s") or (shorter == longer[0] and shorter.isalpha()):
        return True
    # John and Nathan are both short for Jonathan, and that does not make them one.
    kin = one[:3] == other[:3] and not formal(one).isdisjoint(formal(other))
    return kin or one in formal(other) or other in formal(one)


@cache
def formal(name: str) -> frozenset[str]:
    """A first name and those that it is short for."""
    return frozenset({name} | _nicknames().canonicals_of(name))


@cache
def _nicknames() -> NickNamer:
    return NickNamer()
