"""The one input type: a sequence of segments, each with words, a picture or both."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from castlist.errors import InputError
from castlist.sentences import split_sentences

if TYPE_CHECKING:
    from PIL.Image import Image

Picture: TypeAlias = "str | Path | Image"

MAX_CHARACTERS = 20_000_000
MAX_PICTURES = 1_000


@dataclass(frozen=True)
class Segment:
    """A sentence or caption. A relative `image` is looked for in the story's `folder`."""

    text: str = ""
    image: Picture | None = None
    speaker: str | None = None
    time: tuple[float, float] | None = None
    scene: str | None = None


@dataclass(frozen=True)
class Story:
    """`text` holds the segments' texts in order; by default it joins them with a space."""

    segments: Sequence[Segment]
    text: str = ""
    source: str = "story"  # What an error message and the report call it.
    folder: Path = Path()
    starts: Sequence[int] = field(init=False, repr=False)  # Of each segment in `text`.

    def __post_init__(self) -> None:
        segments = tuple(self.segments)
        text = self.text or " ".join(segment.text for segment in segments if segment.text)
        pictures = sum(segment.image is not None for segment in segments)
        if not pictures and not text.strip():
            raise InputError(self.source, "the story is empty", "Give it text or a picture")
        for count, limit, what in (
            (len(text), MAX_CHARACTERS, "characters of text"),
            (pictures, MAX_PICTURES, "pictures"),
        ):
            if count > limit:
                cause = f"the story has {count:,} {what} and the limit is {limit:,}"
                raise InputError(self.source, cause, "Split it into parts")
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
    def from_text(cls, text: str, source: str = "story") -> Story:
        """Prose, a sentence a segment. Offsets in the cast point into `text` as given."""
        too_long = len(text) > MAX_CHARACTERS
        sentences = [] if too_long else split_sentences(text)
        return cls([Segment(sentence) for sentence in sentences], text, source)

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
