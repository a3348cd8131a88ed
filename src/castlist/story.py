"""The one input type: a sequence of segments, each with words, a picture or both."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, TypeVar

from castlist.errors import InputError
from castlist.prose import read_prose

if TYPE_CHECKING:
    from PIL.Image import Image

Picture: TypeAlias = "str | Path | Image"
T = TypeVar("T")
Voice = Literal["speech", "voice-over"]

MAX_CHARACTERS = 20_000_000
MAX_SEGMENTS = 500_000
MAX_PICTURES = 1_000


def check_length(
    count: int, source: object, limit: int = MAX_CHARACTERS, what: str = "characters of text"
) -> None:
    if count > limit:
        cause = f"the story has {count:,} {what} and the limit is {limit:,}"
        raise InputError(source, cause, "Split it into parts")


def limited(items: Iterable[T], source: object) -> list[T]:
    """Segments, or what becomes them. It stops drawing as soon as there are too many."""
    drawn = list(islice(items, MAX_SEGMENTS + 1))
    if len(drawn) > MAX_SEGMENTS:
        cause = f"the story has more segments than the limit of {MAX_SEGMENTS:,}"
        raise InputError(source, cause, "Split it into parts")
    return drawn


@dataclass(frozen=True)
class Segment:
    """A sentence or caption. A relative `image` is looked for in the story's `folder`.

    Without a `speaker` or a `voice` it is narration. A scene is a run of equal `scene` titles.
    """

    text: str = ""
    image: Picture | None = None
    speaker: str | None = None
    time: tuple[float, float] | None = None
    scene: str | None = None
    voice: Voice | None = None
    opens_paragraph: bool = False


@dataclass(frozen=True)
class Footage:
    """The video that a story's times refer to."""

    path: Path
    duration: float
    size: tuple[int, int]
    portraits: Sequence[tuple[str, Path]] = ()  # Names, each with a picture of its bearer.


@dataclass(frozen=True)
class Story:
    """`text` holds the segments' texts in order; by default it joins them with a space."""

    segments: Sequence[Segment]
    text: str = ""
    source: str = "story"  # What an error message and the report call it.
    folder: Path = Path()
    video: Footage | None = None
    starts: Sequence[int] = field(init=False, repr=False)  # Of each segment in `text`.

    def __post_init__(self) -> None:
        segments = tuple(limited(self.segments, self.source))
        text = self.text or " ".join(segment.text for segment in segments if segment.text)
        pictures = sum(segment.image is not None for segment in segments)
        if not (pictures or self.video or (segments and text.strip())):
            raise InputError(self.source, "the story is empty", "Give it text or a picture")
        check_length(len(text), self.source)
        check_length(pictures, self.source, MAX_PICTURES, "pictures")
        starts, end = [], 0
        for number, segment in enumerate(segments):
            start = text.find(segment.text, end)
            if start < 0:
                cause = f"segment {number} is not in the story's text"
                raise InputError(self.source, cause, "Leave `text` out")
            starts.append(start)
            end = start + len(segment.text)
        for name, value in (("segments", segments), ("text", text), ("starts", tuple(starts))):
            object.__setattr__(self, name, value)

    @classmethod
    def from_text(cls, text: str, source: str = "story", headings: Collection[str] = ()) -> Story:
        """Prose, a sentence a segment. Offsets in the cast point into `text` as given.

        A paragraph such as "Chapter 2", or one among `headings`, is the title of a scene.
        """
        check_length(len(text), source)
        segments = [
            Segment(sentence, scene=chapter, opens_paragraph=first)
            for sentence, chapter, first in limited(read_prose(text, headings), source)
        ]
        return cls(segments, text, source)

    @classmethod
    def from_pictures(
        cls, pictures: Sequence[Picture], captions: Sequence[str] = (), source: str = "story"
    ) -> Story:
        """Photos in order, with one caption each or with none at all."""
        if captions and len(captions) != len(pictures):
            cause = f"the number of captions is {len(captions)} and that of photos {len(pictures)}"
            raise InputError(source, cause, "Give one caption for each photo; it may be blank")
        pairs = zip_longest(captions, pictures, fillvalue="")
        return cls([Segment(caption, picture) for caption, picture in pairs], source=source)

    @cached_property
    def pictures(self) -> dict[int, Path | Image]:
        """The picture of each segment that has one."""
        return {
            number: self.folder / image if isinstance(image, str | Path) else image
            for number, segment in enumerate(self.segments)
            if (image := segment.image) is not None
        }
