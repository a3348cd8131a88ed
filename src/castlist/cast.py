"""The one result type. Predictions and reference labels are both casts."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self

from castlist.story import Story

FORMAT = 1

Kind = Literal["person", "animal", "vehicle"]
Number = Literal["single", "plural", "group"]
Box = tuple[int, int, int, int]


@dataclass(frozen=True, order=True)
class Mention:
    """Code points into the cast's text, end exclusive."""

    start: int
    end: int
    head: tuple[int, int]


@dataclass(frozen=True)
class Appearance:
    """Pixels of the upright picture. Boxes of one individual have the same `identity`."""

    segment: int
    xyxy: Box
    identity: str
    time: float | None = None


@dataclass(frozen=True)
class Character:
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    kind: Kind = "person"
    number: Number = "single"
    members: tuple[str, ...] = ()  # The ids of characters who belong to this plural or group.
    narrator: bool = False
    importance: float = 1.0
    reasons: tuple[str, ...] = ()
    mentions: tuple[Mention, ...] = ()
    appearances: tuple[Appearance, ...] = ()
    speaks: tuple[int, ...] = ()  # The segments whose speaker label is theirs.


@dataclass(frozen=True)
class Quotation:
    start: int
    end: int
    character: str | None  # Who speaks it, if the story says.


@dataclass(frozen=True)
class CastSegment:
    """A segment of the story, by its place in the cast's text."""

    start: int
    end: int
    speaker: str | None = None
    scene: str | None = None
    image: str | None = None
    time: tuple[float, float] | None = None
    size: tuple[int, int] | None = None  # Width and height of the upright picture.

    @classmethod
    def of(cls, story: Story, sizes: Mapping[int, tuple[int, int]]) -> tuple[Self, ...]:
        return tuple(
            cls(
                start,
                start + len(segment.text),
                segment.speaker,
                segment.scene,
                str(segment.image) if isinstance(segment.image, str | Path) else None,
                segment.time,
                sizes.get(number),
            )
            for number, (segment, start) in enumerate(
                zip(story.segments, story.starts, strict=True)
            )
        )


@dataclass(frozen=True)
class Cast:
    """Who is in a story, the most important first."""

    format: int = field(default=FORMAT, kw_only=True)
    text: str
    segments: tuple[CastSegment, ...]
    quotations: tuple[Quotation, ...] = ()
    characters: tuple[Character, ...] = ()

    def segment_of(self, mention: Mention) -> int:
        return bisect_right(self.segments, mention.head[0], key=lambda segment: segment.end)

    def segments_of(self, character: Character) -> list[int]:
        """The segments that mention a character or that they speak, in order."""
        mentioning = map(self.segment_of, character.mentions)
        return sorted({*mentioning, *character.speaks})
