"""One story beside its photos: what every check looks at."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from castlist.audit.result import Shown, Words
from castlist.boxes import Matrix
from castlist.cast import Cast, Character, Mention
from castlist.grounding.evidence import Evidence, Flags
from castlist.grounding.likeness import same_odds
from castlist.stages import Floats, Sighting
from castlist.text.lexicon import PRONOUNS, Sort, sort_of
from castlist.text.words import split_words
from castlist.weights import shipped

Phrases = Callable[[Sequence[str]], Floats]  # SigLIP's vector of each.
Figures = NDArray[np.intp]

_TAKING_PART = (Sort.ME, Sort.WE, Sort.YOU)


def chance(odds: ArrayLike) -> Matrix:
    """From log odds."""
    return (1 + np.tanh(np.asarray(odds) / 2)) / 2


@dataclass(frozen=True)
class Telling:
    """Each segment is one photo and the words about it."""

    cast: Cast
    silent: Cast  # Of the photos alone, so the same whatever is told about them.
    sighting: Sighting
    gists: Floats  # SigLIP's vector of each whole photo.
    phrases: Phrases

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.cast, self.sighting)

    @cached_property
    def told(self) -> list[Character]:
        """Those who are mentioned, in order of first mention."""
        mentioned = (one for one in self.cast.characters if one.mentions)
        return sorted(mentioned, key=lambda one: one.mentions[0].head)

    @cached_property
    def same(self) -> Matrix:
        """[figure, figure]: the log odds that they are one individual."""
        return same_odds(self.evidence, shipped("grounding"))

    def takes_part(self, character: Character) -> bool:
        """As "I", "we" or "you", who need no introduction and are often behind the camera."""
        return any(self.sort(one) in _TAKING_PART for one in character.mentions)

    def told_at(self, photo: int) -> list[Character]:
        return [one for one in self.told if photo in self.cast.segments_of(one)]

    def mentions_at(self, character: Character, photo: int) -> list[Mention]:
        return [one for one in character.mentions if self.cast.segment_of(one) == photo]

    def head(self, mention: Mention) -> str:
        return self.cast.text[slice(*mention.head)]

    def sort(self, mention: Mention) -> Sort:
        return sort_of(self.head(mention).lower())

    def is_pronoun(self, mention: Mention) -> bool:
        return self.head(mention).lower() in PRONOUNS

    def before_head(self, mention: Mention) -> list[str]:
        opening = self.cast.text[mention.start : mention.head[0]]
        return [word.text.lower() for word in split_words(opening)]

    def figures(self, photo: int, kind: str) -> Figures:
        return np.flatnonzero((self.evidence.segments == photo) & (self.evidence.kinds == kind))

    def figures_of(self, character: Character) -> Flags:
        own = {(one.segment, one.xyxy) for one in character.appearances}
        return np.array([(one.segment, one.xyxy) in own for one in self.sighting.figures], bool)

    def free_figures(self, character: Character, photo: int) -> Figures:
        """Those whom the character could be. With none, the words may be of someone absent."""
        figures = self.figures(photo, character.kind)
        for other in self.told_at(photo):
            if other is not character and other.number == "single":
                figures = figures[~self.figures_of(other)[figures]]
        return figures

    def words(self, spans: Iterable[Mention]) -> tuple[Words, ...]:
        return tuple(
            Words(one.start, one.end, self.cast.text[one.start : one.end]) for one in spans
        )

    def quote(self, mention: Mention) -> str:
        return f'"{self.cast.text[mention.start : mention.end]}"'

    def shown(self, figures: Iterable[int]) -> tuple[Shown, ...]:
        own = [self.sighting.figures[number] for number in sorted(set(figures))]
        return tuple(
            Shown(
                photo,
                self.cast.segments[photo].image,
                tuple(one.xyxy for one in own if one.segment == photo),
            )
            for photo in dict.fromkeys(one.segment for one in own)
        )

    def whole(self, *photos: int) -> tuple[Shown, ...]:
        return tuple(Shown(one, self.cast.segments[one].image) for one in dict.fromkeys(photos))
