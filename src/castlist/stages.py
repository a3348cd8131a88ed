"""The stages of an analysis, and what passes between them.

Any stage can be swapped for the published method's or for one that answers with reference labels.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from castlist.cast import Box, Cast, Character, Kind, Mention, Quotation
from castlist.story import Footage, Story

Floats = NDArray[np.float32]

FACE = "face"  # The cue from a user's own face model. A figure with no face has a zero vector.
GIST = "gist"  # SigLIP's vector. It is slow to make, so a figure in the background has none.


class Span(NamedTuple):
    """The mention whose head lies in these code points of the story's text."""

    start: int
    end: int


class Region(NamedTuple):
    """The figure that this box covers best in a segment's picture."""

    segment: int
    xyxy: Box


class Role(NamedTuple):
    """A character of the cast that is being grounded, who need have no mention."""

    id: str


Pair = tuple[Span | Region | Role, Span | Region | Role]


@dataclass(frozen=True)
class Constraints:
    """Pairs of mentions or figures that are, or are not, one character."""

    must_link: Sequence[Pair] = ()
    cannot_link: Sequence[Pair] = ()
    # Mentions, found or not, and a label for whose each is. Where a link joins two characters
    # whole, this moves one mention, and those with different labels are never joined.
    pinned: Mapping[Mention, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """What the text says: characters with mentions only."""

    characters: Sequence[Character] = ()
    quotations: Sequence[Quotation] = ()
    # By character id: the rating, less 3, that the wording of its mentions suggests.
    salience: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Figure:
    segment: int
    xyxy: Box
    kind: Kind = "person"
    label: str = "person"  # The detector's word: "dog", "bus".
    confidence: float = 1.0


@dataclass(frozen=True)
class Sighting:
    """What the pictures offer. Grounding decides who is who."""

    sizes: Mapping[int, tuple[int, int]]  # Of each segment's upright picture.
    figures: Sequence[Figure]  # In segment order.
    # For each cue, a unit vector a figure: their products say how alike two figures look.
    looks: Mapping[str, Floats]
    # How well each of some phrases describes each of some figures, given by their indices.
    describe: Callable[[Sequence[str], Sequence[int]], Floats]
    identities: Sequence[int] | None = None  # Only from a stage that settles them itself.


class TextStage(Protocol):
    def read(
        self, story: Story, constraints: Constraints, given: Sequence[Mention] | None = None
    ) -> Reading:
        """Find and link the story's mentions, or link only those `given`."""


class VisionStage(Protocol):
    def see(self, story: Story, given: Sequence[Figure] | None = None) -> Sighting:
        """Find the figures in a story that has pictures, or look only at those `given`."""


class GroundingStage(Protocol):
    def ground(self, cast: Cast, sighting: Sighting, constraints: Constraints) -> Cast:
        """Give the characters their appearances, and add those who are never mentioned."""


class FilmStage(Protocol):
    def watch(self, cast: Cast, footage: Footage) -> Cast:
        """Give the characters their appearances and lines, and add those who are never named."""


class RankingStage(Protocol):
    def rate(self, cast: Cast, salience: Mapping[str, float]) -> Cast:
        """Give the characters their importance and its reasons, and sort them by it."""
