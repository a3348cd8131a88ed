"""A story that arrives a line at a time."""

from pathlib import Path

from castlist.cues import parse_cue
from castlist.readers.files import parse_json
from castlist.readers.story_file import read_segment
from castlist.readers.transcript import split_label
from castlist.story import Segment


def read_line(line: str, source: str = "segment") -> Segment:
    """Narration, "NAME: words", or a story file's segment as JSON."""
    line = line.strip().removeprefix("\ufeff")
    if line.startswith("{") and line[1:].lstrip().startswith('"'):
        return read_segment(Path(source), parse_json(line, Path(source)))
    label, words = split_label(line)
    return Segment(words, speaker=parse_cue(label).name if label else None)
