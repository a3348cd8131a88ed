"""What a line of a plain screenplay is on its face, before its neighbours are looked at."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from castlist.cues import parse_cue
from castlist.readers.script import Element, Role

_SCENE_NUMBER = r"[A-Z]{0,2}\d+[A-Z]{0,3}(?:[-.]\d*[A-Z]?)?"
_SCENE = re.compile(
    rf"(?:{_SCENE_NUMBER}\)?\s+)?(?P<title>(?:(?:INT|EXT|I\.?/E|E\.?/I|INTERIOR|EXTERIOR)\b|EST\."
    r"|(?:[Ii]nt|[Ee]xt)\.\s).*)"
)
_NUMBERED_SHOT = re.compile(rf"(?P<number>{_SCENE_NUMBER})\s+(?P<title>[^a-z]+?)\s+(?P=number)")
_TRAILING_NUMBER = re.compile(rf"(?:\s\s+{_SCENE_NUMBER}|\s#[\w.-]+#)$")
_TRANSITION = re.compile(
    r"[^a-z]{0,30}\bTO ?:|\(?(?:[A-Z]+ )?(?:FADES?|CUTS?|DISSOLVES?|WIPES?)"
    r"(?: (?:IN|OUT|UP|TO|BACK|ON|FROM|THROUGH|AWAY)\b[^a-z]{0,25})?[.: -]*\)?"
    r"|(?:THE END|BLACK ?OUT|BLACK|END OF [^a-z]{1,25})[.: ]*"
)
_FURNITURE = re.compile(
    rf"(?:{_SCENE_NUMBER}\s+)?\(? ?(?i:continued|cont'?d|more|omit(?:ted)?) ?[):.]*(?:\s+\(\d+\))?"
    rf"(?:\s+{_SCENE_NUMBER})*|(?i:page |p\. ?)?[-(]? ?{_SCENE_NUMBER} ?[-.)]?"
    r"|(?i:.{0,60}\b(?:rev\b|revis|draft\b).{0,30}\d+[/.-]\d+[/.-]\d+.{0,80})|[\W_]+(?<![.?!…])"
)
_SHOT = re.compile(
    r"\b(?:ANGLE|CLOSE|CLOSER|CLOSEUP|SHOTS?|P\.?O\.?V|INSERT|CAMERA|MONTAGE|LATER|SUPER|TITLES?"
    r"|FLASHBACK|INTERCUT|CONTINUOUS|SCENE|SEQUENCE|SERIES|RESUME|REVERSE|WIDER?|PAN|VIEW|E?CU"
    r"|NIGHT|DAY|MORNING|CHAPTER|ACT|CREDITS|SUBTITLE|SFX|SOUND|MUSIC|SILENCE)$"
    r"|^(?:ANGLE|CLOSE|CLOSEUP|INSERT|INTERCUT|SUPER|TITLE|BACK|ON|IN|AT|AS|WE|HE|SHE|THEY|IT|INSIDE"
    r"|OUTSIDE|WITH|FROM|TO|WIDE|REVERSE|POV|E?CU|CHAPTER|SCENE|ACT|PART|THEN|AND|BUT|AN?)\b(?!\.)"
    r"|\s-+\s|--"
)
_NAME = re.compile(r"(?:Mc|Mac|[Dd][aeiu]'?|[Ll][ae]|\d+(?:st|nd|rd|th))(?=[A-Z ])| and ")


class Line(NamedTuple):
    number: int
    indent: int
    text: str
    gap: int  # Blank lines above it.
    role: Role | None  # If it is plain from the line alone.
    name: str | None  # If it has the shape of a cue.


def read_lines(lines: Sequence[str]) -> list[Line]:
    """Those that are not blank, without their revision marks."""
    found: list[Line] = []
    for number, written in enumerate(lines):
        line = written.replace("\f", "").expandtabs().rstrip().rstrip("*").rstrip()
        if text := line.lstrip().lstrip("*").lstrip():
            gap = number - found[-1].number - 1 if found else 1
            role, text = _role(text)
            if role == Role.OTHER and not gap and found[-1].name and text[0] != "(":
                role = None  # "61." under a cue is an answer, and no page number.
            name = None if role else _name(text)
            found.append(Line(number, len(line) - len(line.lstrip()), text, gap, role, name))
    # A cue that is not in capitals must come back, as a line of action or dialogue seldom does.
    counts = Counter(line.name for line in found if line.gap)
    capitals = sum(count for name, count in counts.items() if name and _is_capitals(name))
    least = 2 if capitals * 30 < len(found) else len(found)
    return [
        line._replace(name=None)
        if line.name
        and not _is_capitals(line.name)
        and counts[line.name] < least
        and not (line.gap and line.text == line.name and counts[line.name.upper()] > 2)
        else line
        for line in found
    ]


def as_action(text: str) -> Element:
    """Writers leave "FADE IN:" and odd headings in the style of action."""
    role = _role(text.strip())[0] if text.isupper() else None
    return Element(role or Role.ACTION, text)


def _role(text: str) -> tuple[Role | None, str]:
    if len(text) > 200:
        return None, text
    if _FURNITURE.fullmatch(text):
        return Role.OTHER, text
    if heading := _SCENE.fullmatch(text) or _NUMBERED_SHOT.fullmatch(text):
        return Role.SCENE, _TRAILING_NUMBER.sub("", heading["title"]).rstrip(" >")
    return Role.TRANSITION if _TRANSITION.fullmatch(text) else None, text


def _name(text: str) -> str | None:
    name = parse_cue(text).name if len(text) < 80 and text[0] not in '("“' else ""
    words = name.split()
    if not 0 < len(words) <= 6 or len(name) > 42 or not any(map(str.isalpha, name)):
        return None
    if name[-1] in '!?,-"”)' or name.endswith("..") or not name[0].isalnum():
        return None
    if name[-1] == "." and len(words[-1].split(".")[-2]) > 2:
        return None
    if _is_capitals(name):
        return None if _SHOT.search(name) and name == text.strip(": ") else name
    return name if name.istitle() and len(words) <= 3 else None


def _is_capitals(name: str) -> bool:
    return _NAME.sub("", name).isupper()
