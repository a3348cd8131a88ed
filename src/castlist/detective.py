"""The detective, as `import castlist` offers it. It imports what it needs when first made."""

from __future__ import annotations

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from castlist.story import Segment, Story
from castlist.verdict import Verdict

_Path: TypeAlias = str | PathLike[str]


class Detective:
    """Reads one story, a segment at a time. No verdict depends on a later segment.

    `model` is a file from `castlist train`, and `state` one from `save`.
    """

    def __init__(self, model: _Path | None = None, state: _Path | None = None) -> None:
        from castlist.whodunit.following import Follower

        self._follower = Follower(Path(model) if model else None, Path(state) if state else None)

    def read(self, segment: Segment | str) -> Verdict:
        """A string is a sentence of narration, or a line of speech such as "IDA: Who is there?"."""
        return self._follower.read(segment)

    def read_story(self, story: Story) -> Iterator[Verdict]:
        """A model that learnt from sound or frames takes them from the story's video."""
        return self._follower.read_story(story)

    def save(self, path: _Path) -> None:
        self._follower.save(Path(path))
