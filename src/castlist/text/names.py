"""Whether two names can be one person's."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from nicknames import NickNamer

from castlist.text.lexicon import DETERMINERS, FEMALE_TITLES, MALE_TITLES, TITLES, word_set

_EPITHETS = word_set("little old young poor dear big baby good lil ol")
_TITLE_CLASSES = {"mr": MALE_TITLES, "miss": {"miss", "mlle"}, "mrs": {"mrs", "madame", "mme"}}


class Name(NamedTuple):
    """A name without case, accents or epithets. `title` keeps only what tells people apart."""

    title: str
    parts: tuple[str, ...]

    @classmethod
    def parse(cls, words: Iterable[str]) -> "Name":
        """From the words of a mention up to its head."""
        words = list(words)
        cased = words[-1][0].isupper()
        title, parts = "", list[str]()
        for place, word in enumerate(words, 1):
            last = place == len(words)
            plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold())))
            if plain in TITLES and not (last and (title or parts) and cased):  # As in Mr. King.
                classes = (name for name, known in _TITLE_CLASSES.items() if plain in known)
                title, parts = next(classes, "ms" if plain in FEMALE_TITLES else ""), []
            elif word.lower() in DETERMINERS or (cased and word.islower()):
                title, parts = "", []
            elif plain and (plain not in _EPITHETS or last):
                parts.append(plain)
        return cls(title, tuple(parts))

    def conflicts_with(self, other: "Name") -> bool:
        if not self.parts or not other.parts:
            return False
        titles = {self.title, other.title} - {""}
        if len(titles) == 2 and ("mr" in titles or "ms" not in titles):
            return True
        shorter, longer = sorted((self.parts, other.parts), key=len)
        return not all(any(_alike(part, known) for known in longer) for part in shorter)


def _alike(one: str, other: str) -> bool:
    """The same word, its initial, or a short form such as Bill for William."""
    shorter, longer = sorted((one, other), key=len)
    if longer in (shorter, shorter + "s") or shorter == longer[0]:
        return True
    forms = [{name} | _nicknames().canonicals_of(name) for name in (one, other)]
    return bool(forms[0] & forms[1])


@cache
def _nicknames() -> NickNamer:
    return NickNamer()
