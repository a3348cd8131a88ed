"""Plain text from any kind of file, recognised as prose, a screenplay or a transcript."""

import re
from pathlib import Path
from typing import NamedTuple

from castlist.readers import screenplay, transcript
from castlist.readers.files import check_parts, split_lines
from castlist.readers.script import script_story
from castlist.settings import Format
from castlist.story import Story, check_length

_SAMPLE = 3000  # Lines that the layout is recognised by.
_GUTENBERG_START = re.compile(
    r"(?im)^[ \t]*(?:\*\*\* ?START OF TH\w+ PROJECT GUTENBERG[^*]{0,300}\*\*\*|\*END\*THE SMALL.*)"
)
_GUTENBERG_END = re.compile(r"(?im)^[ \t]*(?:\*\*\* ?)?END OF (?:TH\w+ )?PROJECT GUTENBERG")
_PRODUCERS = re.compile(
    r"(?is)\A\s*(?:produced|e-?text prepared|transcribed) by.{0,400}?\n[^\S\n]*\n"
)


class Document(NamedTuple):
    text: str
    headings: frozenset[str] = frozenset()  # The paragraphs that the file marks as such.


def read_document(document: Document, path: Path, format: Format | None) -> Story:
    text = _without_gutenberg(document.text)
    check_length(len(text), path)
    check_parts(max(text.count("\n"), text.count("\r")), "lines", path)
    lines = split_lines(text)
    format = format or _recognise(lines[:_SAMPLE])
    if format == "prose":
        return Story.from_text(text, str(path), document.headings)
    if format == "transcript":
        return script_story(transcript.elements(lines, document.headings), path)
    return script_story(screenplay.elements(lines), path)


def _recognise(lines: list[str]) -> Format:
    if screenplay.is_screenplay(lines):
        return "screenplay"
    return "transcript" if transcript.is_transcript(lines) else "prose"


def _without_gutenberg(text: str) -> str:
    if start := _GUTENBERG_START.search(text, 0, 50_000):
        text = _PRODUCERS.sub("", text[start.end() :]).lstrip()
    end = _GUTENBERG_END.search(text)
    return text[: end.start()].rstrip() if end else text
