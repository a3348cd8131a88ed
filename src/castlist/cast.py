"""The one result type. Predictions and reference labels are both casts."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from castlist.cues import parse_cue
from castlist.story import Story, Voice

if TYPE_CHECKING:
    from castlist.exports.data_frames import DataFrames

FORMAT = 1

Kind = Literal["person", "animal", "vehicle"]
Number = Literal["single", "plural", "group"]
Box = tuple[int, int, int, int]
Stretch = tuple[float, float]  # Seconds of a video.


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
    during: Stretch | None = None  # The part of a shot for which this one box stands.


@dataclass(frozen=True)
class Identification:
    """The words, such as "Evans, alias Morecroft", that say that two are one."""

    start: int
    end: int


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
    identified: tuple[Identification, ...] = ()
    # Of a video, in seconds.
    on_screen: tuple[Stretch, ...] = ()
    screen_time: float | None = None
    speaking_time: float | None = None
    first_appearance: float | None = None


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
    voice: Voice | None = None
    opens_paragraph: bool = False
    speaker_inferred: bool = False  # The story does not say who speaks; castlist worked it out.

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
                segment.voice or _voice(segment.speaker),
                segment.opens_paragraph,
            )
            for number, (segment, start) in enumerate(
                zip(story.segments, story.starts, strict=True)
            )
        )


def _voice(speaker: str | None) -> Voice | None:
    if not speaker:
        return None
    return "voice-over" if parse_cue(speaker).voice_over else "speech"


@dataclass(frozen=True)
class Scene:
    """The segments `start` to `end` (exclusive) of a scene, a chapter or an untitled part."""

    title: str | None
    start: int
    end: int
    speaking: tuple[str, ...] = ()  # There, and heard.
    voice_over: tuple[str, ...] = ()  # Heard from elsewhere. They may be there as well.
    present: tuple[str, ...] = ()  # There, and silent.
    mentioned: tuple[str, ...] = ()  # None of those.


@dataclass(frozen=True)
class Tie:
    """Two individuals, and the number of scenes in which both are speaking or present."""

    characters: tuple[str, str]
    scenes: int


@dataclass(frozen=True)
class Video:
    """A box in a video is in the frame shown at its `time`, upright and with square pixels."""

    file: str  # Its name, without its folder.
    duration: float
    size: tuple[int, int]
    shots: tuple[Stretch, ...] = ()


@dataclass(frozen=True)
class Cast:
    """Who is in a story, the most important first."""

    __pydantic_config__: ClassVar = {"allow_inf_nan": False}

    format: int = field(default=FORMAT, kw_only=True)
    text: str
    segments: tuple[CastSegment, ...]
    quotations: tuple[Quotation, ...] = ()
    characters: tuple[Character, ...] = ()
    scenes: tuple[Scene, ...] = ()
    network: tuple[Tie, ...] = ()
    video: Video | None = None

    def lines_spoken(self) -> Counter[str]:
        """By character id: their quotations, and the segments under their speaker label."""
        labelled = Counter({one.id: len(one.speaks) for one in self.characters})
        return labelled + Counter(one.character for one in self.quotations if one.character)

    def segment_at(self, place: int) -> int:
        return bisect_right(self.segments, place, key=lambda segment: segment.end)

    def segment_of(self, mention: Mention) -> int:
        return self.segment_at(mention.head[0])

    def segments_of(self, character: Character) -> list[int]:
        """The segments that mention a character or that they speak, in order."""
        mentioning = map(self.segment_of, character.mentions)
        return sorted({*mentioning, *character.speaks})

    def data_frames(self) -> "DataFrames":
        """Tables of the characters, the mentions and the appearances. It needs pandas."""
        from castlist.exports.data_frames import data_frames

        return data_frames(self)

    def with_pictures(self, where: Story | str | PathLike[str]) -> Self:
        """An equal cast that a notebook draws with the pictures of this story, folder or video.

        The place is no field: it is true of one machine only, and is never saved.
        """
        placed = replace(self)
        vars(placed)["_pictures"] = where if isinstance(where, Story) else Path(where).absolute()
        return placed

    def _repr_html_(self) -> str:
        from castlist.exports.notebook import notebook_html

        return notebook_html(self, vars(self).get("_pictures"))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """A notebook saves this beside the drawing, and a novel's `repr` runs to megabytes."""
        printer.text(f"<Cast of {len(self.characters)}, in {len(self.segments)} segments>")
