"""A labelled story."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from castlist.cast import Cast
from castlist.stages import Region
from castlist.story import Story


@dataclass(frozen=True)
class Reference:
    id: str
    album: str  # Stories about the same photos are not independent.
    story: Story
    cast: Cast  # A character's importance is its rating.
    crowds: frozenset[Region] = frozenset()  # Boxes drawn around five people or more.
    # Every foreground figure and who it is, where that is labelled.
    identities: Mapping[Region, str] = field(default_factory=dict)
    rated: bool = True
    sentences_known: bool = True
