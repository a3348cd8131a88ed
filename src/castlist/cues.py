"""Cues: a subtitle's, which is words at a time, and a script's, which says who speaks."""

import re
from typing import NamedTuple

_EXTENSION = re.compile(r"[(\[{].*?(?:[)\]}]|$)")
_BARE_EXTENSION = re.compile(
    r"(?i)(?<=\S)\s+(?:cont(?:'?d|inued|inuing|\.)\.?|v\.? ?[o0]\.?|[o0]\. ?[sc]\.?|voice[- ]over)$"
)
_VOICE_OF = re.compile(r"(?i)(?<=\w)'s? voice\b.*|^voice of ")
_ABSENT = re.compile(
    r"(?i)\bv\.? ?/?[o0]\b|voice.?over|narrat|filter|phone|radio|speaker|record|\btape\b|\btv\b"
)
_JOINT = re.compile(r"(?i)\s*(?:,? and |&|/|\+)\s*")


class Caption(NamedTuple):
    start: float
    end: float
    lines: list[str]
    voice: str | None


class Cue(NamedTuple):
    name: str
    voice_over: bool


def parse_cue(written: str) -> Cue:
    """`IDA (V.O.) (CONT'D) *` is IDA, in voice-over."""
    plain = " ".join(written.replace("’", "'").split()).strip("*^: ")
    notes = _EXTENSION.findall(plain)
    name = " ".join(_EXTENSION.sub(" ", plain).split()).strip("*^: ")
    while bare := _BARE_EXTENSION.search(name):
        notes.append(bare[0])
        name = name[: bare.start()].rstrip(" -,")
    heard = _VOICE_OF.sub("", name)
    return Cue(heard or plain, heard != name or bool(_ABSENT.search(" ".join(notes))))


def speakers(name: str) -> list[str]:
    """`EDWARD AND WILL` is both, and so is `MR. AND MRS. BLOOM`."""
    parts = [part for part in _JOINT.split(name) if part]
    if len(parts) < 2 or not all(re.fullmatch(r"\w[\w .,'#-]*", part) for part in parts):
        return [name]
    parts = [one for part in parts for one in part.split(", ")]
    surname = parts[-1].split()[-1]
    return [f"{part} {surname}" if re.fullmatch(r"(?i)mrs?\.?", part) else part for part in parts]
