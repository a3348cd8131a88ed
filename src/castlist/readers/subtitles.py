"""SRT, WebVTT and ASS files, as cues."""

import html
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

import pysubs2
import webvtt

from castlist.cues import Caption
from castlist.errors import InputError
from castlist.readers.captions import caption_segments
from castlist.readers.files import check_closed, read_text, reading_as, split_lines
from castlist.readers.times import seconds
from castlist.story import Story, check_length

_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^<>]*)>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|<[\d:.]{8,}>|\{(?:\\|[A-Za-z]:)[^{}]*\}")


def read(path: Path) -> Story:
    text = "\n".join(split_lines(read_text(path))).strip()
    check_length(len(text), path)
    check_closed(text, path, ("{", "}"))
    text = re.sub(r"\n{3,}", "\n\n", text)
    with reading_as("a subtitle file", path):
        captions = _webvtt(text) if text.startswith("WEBVTT") else _others(text)
    if not captions:
        raise InputError(path, "the file holds no subtitles", "Check that it is the file you meant")
    captions.sort(key=lambda caption: caption.start)
    return Story(caption_segments(captions), source=str(path))


def track_captions(events: Iterable[tuple[float, float, str, str]]) -> list[Caption]:
    """Of a video's own track: each cue's start, end, speaker, and text in ASS's markup."""
    return _captions(
        pysubs2.SSAEvent(round(start * 1000), round(end * 1000), marked, name=voice)
        for start, end, voice, marked in sorted(events, key=lambda event: event[0])
    )


def _others(text: str) -> list[Caption]:
    with warnings.catch_warnings(action="ignore"):  # Of margins and layers that it cannot read.
        return _captions(pysubs2.SSAFile.from_string(text, keep_html_tags=True) if text else [])


def _webvtt(text: str) -> list[Caption]:
    """pysubs2 reads WebVTT too, but takes its notes and cue names for text."""
    captions = []
    for cue in webvtt.from_string(text).captions:
        start, end = seconds(cue.start), seconds(cue.end)
        parts = ["", *_VOICE.split(cue.raw_text)]
        captions += [
            Caption(start, end, _lines(words), html.unescape(voice).strip() or None)
            for voice, words in zip(parts[::2], parts[1::2], strict=True)
        ]
    return captions


def _captions(subtitles: Iterable[pysubs2.SSAEvent]) -> list[Caption]:
    """A cue that lasts no time is never shown."""
    return [
        Caption(cue.start / 1000, cue.end / 1000, _lines(cue.plaintext), cue.name.strip() or None)
        for cue in subtitles
        if cue.is_text and cue.end != cue.start
    ]


def _lines(marked: str) -> list[str]:
    lines = (" ".join(line.split()) for line in html.unescape(_TAG.sub("", marked)).split("\n"))
    return [line for line in lines if line]
