"""Everything that bears on who is who, as arrays over characters and figures."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from castlist.boxes import Matrix, areas
from castlist.cast import Cast
from castlist.grounding.descriptions import gender, head_count, sorts, telling_phrase
from castlist.stages import GIST, Sighting
from castlist.text.lexicon import Sort
from castlist.vision.sizes import SIGLIP_SCALE

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Evidence:
    cast: Cast
    sighting: Sighting

    @cached_property
    def segments(self) -> NDArray[np.intp]:
        return np.array([figure.segment for figure in self.sighting.figures], np.intp)

    @cached_property
    def kinds(self) -> NDArray[np.str_]:
        return np.array([figure.kind for figure in self.sighting.figures], str)

    @cached_property
    def peers(self) -> Flags:
        """[figure, figure]: of one kind and in one picture."""
        return np.equal.outer(self.segments, self.segments) & (self.kinds[:, None] == self.kinds)

    @cached_property
    def boxes(self) -> Matrix:
        """As shares of their picture's sides."""
        sizes = self.sighting.sizes
        shares = [np.divide(one.xyxy, sizes[one.segment] * 2) for one in self.sighting.figures]
        return np.reshape(shares, (-1, 4))

    @cached_property
    def size(self) -> Matrix:
        """The logarithm of the share of its picture that each figure covers."""
        return np.log(areas(self.boxes) + 1e-6)

    @cached_property
    def prominence(self) -> Matrix:
        """The same, against the largest of its peers: 0 at most."""
        return self.size - np.array([self.size[row].max() for row in self.peers])

    @cached_property
    def company(self) -> Matrix:
        """The logarithm of how many peers share the picture, weighted by their prominence."""
        return np.log(self.peers @ np.exp(self.prominence))

    @cached_property
    def off_centre(self) -> Matrix:
        return np.abs(self.boxes[:, 0] + self.boxes[:, 2] - 1)

    @cached_property
    def cut_off(self) -> Flags:
        """By the left or right edge of the picture, as a passer-by is."""
        return ((self.boxes[:, 0] < 0.015) ^ (self.boxes[:, 2] > 0.985)) & (self.off_centre > 0.5)

    @cached_property
    def possible(self) -> Flags:
        """[character, figure]: of the same kind."""
        return np.array([one.kind for one in self.cast.characters], str)[:, None] == self.kinds

    @cached_property
    def here(self) -> Flags:
        """[character, figure]: mentioned, or speaking, in the words nearest its picture."""
        pictured = np.array(sorted(self.sighting.sizes))
        halfway = (pictured[1:] + pictured[:-1]) / 2
        here = np.zeros_like(self.possible)
        for row, character in zip(here, self.cast.characters, strict=True):
            said = self.cast.segments_of(character)
            row[:] = np.isin(self.segments, pictured[halfway.searchsorted(said)])
        return here & self.possible

    @cached_property
    def single(self) -> Flags:
        return np.array([one.number == "single" for one in self.cast.characters], bool)

    @cached_property
    def members(self) -> Flags:
        """[group, character]"""
        characters = self.cast.characters
        rows = [[other.id in one.members for other in characters] for one in characters]
        return np.array(rows, bool).reshape(len(characters), len(characters))

    @cached_property
    def outsiders(self) -> Flags:
        """[plural, character]: "his friends" are not him, though "his family" may be."""
        characters = self.cast.characters
        opening = [{mention.start for mention in one.mentions} for one in characters]
        plural = np.array([one.number == "plural" for one in characters], bool)
        owns = np.array([[not a.isdisjoint(b) for b in opening] for a in opening], bool)
        joined = np.array([" and " in one.name for one in characters], bool)
        return owns.reshape(self.members.shape) & (plural & ~joined)[:, None] & self.single

    @cached_property
    def head_counts(self) -> dict[int, int]:
        """The size of each group whose size the text states."""
        counts = (head_count(self.cast, one) for one in self.cast.characters)
        return {row: count for row, count in enumerate(counts) if count}

    @cached_property
    def first_person(self) -> Flags:
        """[character, 1]: "I" or "we", who is as often behind the camera as in front of it."""
        found = [sorts(self.cast, one).keys() & {Sort.ME, Sort.WE} for one in self.cast.characters]
        return np.array([bool(one) for one in found], bool)[:, None]

    @cached_property
    def descriptions(self) -> dict[str, Matrix]:
        """[character, figure]: how well the figure fits the character's phrase and pronouns."""
        characters = self.cast.characters
        fit, sex = np.zeros((2, *self.possible.shape))
        phrases = [telling_phrase(self.cast, one) for one in characters]
        genders = np.array([gender(self.cast, one) for one in characters])
        described = np.array([phrase is not None for phrase in phrases], bool)
        gists = self.sighting.looks.get(GIST)
        asked = np.ones(len(self.kinds), bool) if gists is None else gists.any(1)
        if asked.any() and (described | (genders != 0)).any():
            wanted = ["a man", "a woman", *(phrase for phrase in phrases if phrase)]
            cosines = self.sighting.describe(wanted, np.flatnonzero(asked).tolist())
            man, woman, *rest = cosines * SIGLIP_SCALE
            sex[:, asked] = genders[:, None] * np.tanh(man - woman)
            for row, scores in zip(np.flatnonzero(described), rest, strict=True):
                own = self.possible[row] & asked
                if own.any():
                    fit[row, own] = scores[own[asked]] - scores[own[asked]].mean()
        return {"phrase": fit, "pronoun": sex}
