"""The detective, as `import castlist` offers it. It imports what it needs when first made."""

from __future__ import annotations

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from castlist.story import Segment, Story, check_length
from castlist.verdict import Verdict

_Path: TypeAlias = str | PathLike[str]


class Detective:
    """Reads one story, a segment at a time. No verdict depends on a later segment.

    `model` is a file from `castlist train`, and `state` one from `save`.
    """

    def __init__(self, model: _Path | None = None, state: _Path | None = None) -> None:
        from castlist.runtime.archive import read_archive
        from castlist.runtime.catalog import DETECTIVE
        from castlist.text.model import shipped_text_model
        from castlist.text.state import TextState
        from castlist.whodunit import storage
        from castlist.whodunit.inquiry import Inquiry

        self._model = shipped_text_model()
        trained = read_archive(Path(model or DETECTIVE), storage.MODEL)
        self._reasoning = storage.unpack_reasoning(trained)
        self._text, self._inquiry = TextState(), Inquiry()
        if state:
            self._text, self._inquiry = storage.unpack_state(
                read_archive(Path(state), storage.STATE)
            )

    def read(self, segment: Segment | str) -> Verdict:
        """A string is a sentence of narration, or a line of speech such as "IDA: Who is there?"."""
        from castlist.readers.lines import read_line
        from castlist.whodunit.hearing import hear

        if isinstance(segment, str):
            segment = read_line(segment)
        check_length(len(segment.text), "segment")
        return self._inquiry.weigh(self._reasoning, segment, hear(self._model, self._text, segment))

    def read_story(self, story: Story) -> Iterator[Verdict]:
        from castlist.errors import InputError
        from castlist.text.language import require_english

        if not story.text.strip():
            raise InputError(story.source, "the story has no words", "Give it text or captions")
        require_english(story, self._model.vocabulary)
        return map(self.read, story.segments)

    def save(self, path: _Path) -> None:
        from castlist.whodunit.storage import pack_state
        from castlist.writers.files import write_whole

        write_whole({Path(path): pack_state(self._text, self._inquiry).to_bytes()})
