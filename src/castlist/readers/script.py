"""The elements of a script, from whatever format, to a story."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from castlist.cues import Cue, parse_cue
from castlist.sentences import split_sentences
from castlist.story import Segment, Story, limited

_DIRECTION = re.compile(r"(\([^()]*\)|\[[^\[\]]*\])")


class Role(StrEnum):
    """The letters are those of Baruah and Narayanan's labelled scripts."""

    SCENE = "S"
    ACTION = "N"
    CUE = "C"
    DIALOGUE = "D"
    PARENTHETICAL = "E"
    TRANSITION = "T"
    OTHER = "M"


class Element(NamedTuple):
    role: Role
    text: str
    time: tuple[float, float] | None = None


def script_story(elements: Iterable[Element], path: Path) -> Story:
    return Story(limited(_segments(elements), path), source=str(path))


def _segments(elements: Iterable[Element]) -> Iterator[Segment]:
    """Headings and cues become the scene and speaker of the sentences after them."""
    scene = cue = last = None
    for role, written, time in elements:
        text = " ".join(written.split())
        if role == Role.SCENE and text:
            scene, cue = f"{text} (again)" if last and last.scene == text else text, None
        elif role == Role.CUE:
            cue = parse_cue(text) if text else None
        elif role == Role.DIALOGUE:
            for number, part in enumerate(split_directions(text)):
                for last in _sentences(part, scene, None if number % 2 else cue, time):
                    yield last
        elif role in (Role.ACTION, Role.PARENTHETICAL):
            if cue and role == Role.PARENTHETICAL and parse_cue(f"X {text}").voice_over:
                cue = cue._replace(voice_over=cue.voice_over or "into" not in text.lower())
            for last in _sentences(text, scene, None, time):
                yield last


def split_directions(speech: str) -> list[str]:
    """Speech and the bracketed directions in it, by turns."""
    return [part.strip() for part in _DIRECTION.split(speech)]


def _sentences(
    text: str, scene: str | None, cue: Cue | None, time: tuple[float, float] | None
) -> Iterator[Segment]:
    for number, sentence in enumerate(split_sentences(text)):
        yield Segment(
            sentence,
            speaker=cue.name if cue else None,
            time=time,
            scene=scene,
            voice=("voice-over" if cue.voice_over else "speech") if cue else None,
            opens_paragraph=number == 0,
        )
