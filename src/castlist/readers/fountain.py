"""A screenplay in Fountain."""

from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import groupby
from pathlib import Path

from screenplain import types
from screenplain.parsers import fountain

from castlist.readers.files import check_closed, read_text, split_lines
from castlist.readers.screenplay_lines import as_action
from castlist.readers.script import Element, Role, script_story
from castlist.story import Story, check_length


def read(path: Path) -> Story:
    # Only a line of exactly two spaces means something in Fountain. Other stray space does not.
    lines = split_lines(read_text(path))
    text = "\n".join(line if line == "  " else line.rstrip() for line in lines).strip("\n")
    check_length(len(text), path)
    check_closed(text, path, ("[[", "]]"), ("/*", "*/"))
    return script_story(_elements(fountain.parse(StringIO(text))), path)


def _elements(paragraphs: Iterable[object]) -> Iterator[Element]:
    for paragraph in paragraphs:
        match paragraph:
            case types.Slug(line=line):
                yield Element(Role.SCENE, str(line))
            case types.DualDialog(left=left, right=right):
                yield from _elements((left, right))
            case types.Dialog(character=cue, blocks=blocks):
                lines = [str(line).lstrip("~") for _, line in blocks]
                if as_action(str(cue)).role == Role.SCENE:  # With no blank line under it.
                    yield Element(Role.SCENE, str(cue))
                    yield from map(as_action, lines)
                    continue
                yield Element(Role.CUE, str(cue))
                for aside, own in groupby(zip(blocks, lines, strict=True), lambda one: one[0][0]):
                    words = " ".join(line for _, line in own)
                    whole = aside and words.endswith(")")
                    yield Element(Role.PARENTHETICAL if whole else Role.DIALOGUE, words)
            case types.Action(lines=action) if not str(action[0]).startswith(("= ", "#")):
                yield as_action(" ".join(map(str, action)))
