"""A video, with its words from subtitles, a screenplay or its own sound."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from castlist import progress
from castlist.errors import InputError
from castlist.readers.captions import caption_segments
from castlist.readers.companions import SUFFIXES, find_companions, read_portraits
from castlist.story import Footage, Segment, Story

__all__ = ["SUFFIXES", "companions", "read_video"]

log = logging.getLogger(__name__)


def companions(path: Path) -> list[Path]:
    return [one for kind in find_companions(path) for one in kind]


def read_video(
    path: Path,
    read: Callable[[Path], Story],
    subtitles: Path | None,
    screenplay: Path | None,
    portraits: Path | None,
    speech_model: str | None,
) -> Story:
    """`read` reads the other files. Those that are not named are looked for beside the video."""
    from castlist.media.survey import survey
    from castlist.readers.alignment import aligned
    from castlist.readers.subtitles import track_captions

    found, beside = survey(path), find_companions(path)
    portraits = portraits or next(iter(beside.portraits), None)
    named = read_portraits(portraits) if portraits else ()
    footage = Footage(path, found.duration, found.size, tuple(named))
    script = read(screenplay) if screenplay else _first_script(beside.scripts, read)
    heard: Sequence[Segment]
    if subtitles := subtitles or next(iter(beside.subtitles), None):
        heard = read(subtitles).segments
        if not all(segment.time for segment in heard):
            raise InputError(subtitles, "these words have no times", "Give it as the screenplay")
    elif not (heard := caption_segments(track_captions(found.events))):
        if script and all(segment.time for segment in script.segments):
            heard, script = script.segments, None
        else:
            heard = _transcribed(footage, found.has_sound, found.unread, speech_model)
    if screenplay and not heard:
        cause = "the video has no words to align this to"
        raise InputError(screenplay, cause, "Give its subtitles too")
    segments = aligned(script, heard, found.duration) if script and heard else heard
    return Story(segments, source=str(path), folder=path.parent, video=footage)


def _first_script(paths: Sequence[Path], read: Callable[[Path], Story]) -> Story | None:
    """A text of the video's name in which nobody speaks is somebody's notes."""
    for path in paths:
        try:
            script = read(path)
        except InputError as error:
            log.warning("%s is left out: %s.", path, error.cause)
            continue
        if any(segment.speaker for segment in script.segments):
            return script
    return None


def _transcribed(
    footage: Footage, has_sound: bool, unread: str | None, model: str | None
) -> list[Segment]:
    from castlist import speech

    path, model = footage.path, model or speech.DEFAULT_MODEL
    if not has_sound:
        why = "it has no sound"
    elif not speech.installed():
        why = 'the speech extra, which transcribes, is not installed (pip install ".[speech]")'
    else:
        with progress.task(f"Transcribing {path.name}", footage.duration) as done:
            captions = speech.transcribe(path, model, done)
        if segments := caption_segments(captions):
            return segments
        why = "no English speech was heard"
    lack = f"its subtitles {unread}" if unread else "it has no subtitles"
    log.warning("%s: only the pictures are used: %s, and %s.", path, lack, why)
    return []
