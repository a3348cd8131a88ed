"""A screenplay saved by Final Draft."""

from pathlib import Path

from castlist.readers.files import read_text, reading_as
from castlist.readers.screenplay_lines import as_action
from castlist.readers.script import Element, Role, script_story
from castlist.readers.xml import parse_xml
from castlist.story import Story

_ROLES = {
    "Scene Heading": Role.SCENE,
    "Action": Role.ACTION,
    "General": Role.ACTION,
    "Shot": Role.ACTION,
    "Character": Role.CUE,
    "Dialogue": Role.DIALOGUE,
    "Lyrics": Role.DIALOGUE,
    "Parenthetical": Role.PARENTHETICAL,
}


def read(path: Path) -> Story:
    with reading_as("a Final Draft file", path):
        root = parse_xml(read_text(path))
    paragraphs = [
        paragraph
        for outer in root.iterfind("Content/Paragraph")
        for paragraph in (outer, *outer.iterfind("DualDialogue/Paragraph"))
    ]
    elements = []
    for paragraph in paragraphs:
        role = _ROLES.get(paragraph.get("Type", "Action"), Role.OTHER)
        text = "".join(run.text or "" for run in paragraph.iterfind("Text"))
        elements.append(as_action(text) if role == Role.ACTION else Element(role, text))
    return script_story(elements, path)
