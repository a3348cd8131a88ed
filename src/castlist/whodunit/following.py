"""A trained detective at work on one story."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import numpy as np

from castlist.errors import InputError
from castlist.readers.lines import read_line
from castlist.runtime.archive import read_archive
from castlist.runtime.catalog import DETECTIVE
from castlist.stages import Floats
from castlist.story import Segment, Story, check_length
from castlist.text.language import require_english
from castlist.text.model import shipped_text_model
from castlist.text.state import TextState
from castlist.verdict import Verdict
from castlist.whodunit import storage
from castlist.whodunit.hearing import hear
from castlist.whodunit.inquiry import Inquiry
from castlist.whodunit.senses import Senses
from castlist.writers.files import write_whole

if TYPE_CHECKING:
    from castlist.whodunit.sensing import Embed

_NOTHING = np.zeros(0, np.float32)


class Follower:
    def __init__(self, model: Path | None, state: Path | None) -> None:
        self._path, self._model = model or DETECTIVE, shipped_text_model()
        self._reasoning = storage.unpack_reasoning(read_archive(self._path, storage.MODEL))
        self._text, self._inquiry = TextState(), Inquiry()
        if state:
            self._text, self._inquiry = storage.unpack_state(read_archive(state, storage.STATE))

    def read(self, segment: Segment | str) -> Verdict:
        sensed = sensed_alone(self._reasoning.senses, self._path)
        return self._weigh(read_line(segment) if isinstance(segment, str) else segment, sensed)

    def read_story(self, story: Story) -> Iterator[Verdict]:
        return map(
            self._weigh, story.segments, sensed_in(story, self._reasoning.senses, self._path)
        )

    def save(self, path: Path) -> None:
        write_whole({path: storage.pack_state(self._text, self._inquiry).to_bytes()})

    def _weigh(self, segment: Segment, sensed: Floats) -> Verdict:
        check_length(len(segment.text), "segment")
        heard = hear(self._model, self._text, segment)
        return self._inquiry.weigh(self._reasoning, segment, heard, sensed)


def sensed_in(story: Story, senses: Senses, model: Path, embed: "Embed | None" = None) -> Floats:
    """A row for each segment, once it is sure that the model can follow the story."""
    if not story.text.strip():
        raise InputError(story.source, "the story has no words", "Give it text or captions")
    require_english(story, shipped_text_model().vocabulary)
    if not senses:
        return np.zeros((len(story.segments), 0), np.float32)
    if not (senses.extracted and story.video):
        _refuse(senses, model)
    from castlist.whodunit import sensing  # It loads FFmpeg.

    moments = list(map(sensing.Moments.of, story.segments))
    return sensing.sense(story.video, moments, senses, embed or sensing.dino)


def sensed_alone(senses: Senses, model: Path) -> Floats:
    """The row of a segment that comes by itself, and so without a video."""
    if senses:
        _refuse(senses, model)
    return _NOTHING


def _refuse(senses: Senses, model: Path) -> NoReturn:
    if not senses.extracted:
        cause = "this model learnt from --features, and castlist cannot tell how those were made"
        raise InputError(model, cause, "Train it with --videos")
    cause = "this model needs each sentence's sound or frame"
    raise InputError(model, cause, "Give it a video, or use a model of words alone")
