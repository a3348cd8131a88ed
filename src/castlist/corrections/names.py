"""From a name that someone has typed to the characters who go by it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import lru_cache

from castlist.cast import Character, Mention
from castlist.text.lexicon import DETERMINERS, PRONOUNS
from castlist.text.names import plain_word
from castlist.text.words import split_words


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Without case, accents or punctuation."""
    return " ".join(filter(None, (plain_word(word.text) for word in split_words(name)))) or name


def bare(name: str) -> str:
    """Without its article, since "a photographer" is "the photographer" too."""
    first, _, rest = plain(name).partition(" ")
    return rest if rest and first in DETERMINERS else plain(name)


def is_proper(name: str) -> bool:
    words = name.split() or [""]
    capitals = words[0][:1].isupper() and words[-1][:1].isupper()
    return capitals and words[0].lower() not in PRONOUNS


def wordings(text: str, mention: Mention) -> set[str]:
    """A mention whole, and without what follows its head."""
    return {plain(text[mention.start : end]) for end in (mention.end, mention.head[1])}


class Directory:
    """Characters by name, by alias, by the words of any mention, and last without the article."""

    def __init__(self, text: str, characters: Iterable[Character]) -> None:
        self._tiers: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(4)]
        self._written: dict[str, str] = {}
        for one in characters:
            said = {words for mention in one.mentions for words in wordings(text, mention)}
            said -= PRONOUNS.keys()
            aliases = map(plain, one.aliases)
            for tier, names in zip(
                self._tiers, ([plain(one.name)], aliases, said, map(bare, said)), strict=True
            ):
                for name in names:
                    tier[name].append(one.id)
            self._written |= {plain(name): name for name in (one.name, *one.aliases)}

    def bearers(self, name: str) -> list[str]:
        said, loosely = self._tiers[2:]
        return self.named(name) or said.get(plain(name)) or loosely.get(bare(name), [])

    def named(self, name: str) -> list[str]:
        """Those whom the cast lists under the name, or failing that with it as an alias."""
        names, aliases = self._tiers[:2]
        return names.get(plain(name)) or aliases.get(plain(name), [])

    def near(self, name: str) -> Iterator[str]:
        """Names of which this may be a misspelling, or a longer or shorter form."""
        for close in get_close_matches(plain(name), self._written, cutoff=0.75):
            yield self._written[close]
        words = set(plain(name).split())
        for key, written in self._written.items() if is_proper(name) else ():
            if is_proper(written) and (words <= set(key.split()) or words >= set(key.split())):
                yield written


def spelling(text: str, mention: Mention, names: Iterable[str]) -> str | None:
    """The fullest of the names that a mention ends in: "my dear Miss Darcy" is not "Darcy"."""
    said = wordings(text, mention) - PRONOUNS.keys()
    fitting = [name for name in names if any(f" {one}".endswith(f" {bare(name)}") for one in said)]
    return max(fitting, key=lambda name: len(bare(name)), default=None)
