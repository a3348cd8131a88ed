"""A screenplay in plain text, whatever its margins are, or with none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from castlist.readers.screenplay_lines import Line, read_lines
from castlist.readers.script import Element, Role

_TITLE_PAGE = 40  # Lines.
_SPEECH = (Role.CUE, Role.DIALOGUE, Role.PARENTHETICAL)


def is_screenplay(lines: Sequence[str]) -> bool:
    """Chapter titles and signatures look like cues, but they are few and do not come back."""
    tagged = tag(lines)
    roles = Counter(line.role for line in tagged)
    cues = [line for line in tagged if line.role == Role.CUE]
    names = Counter(cue.name for cue in cues)
    spoken = sum(count for count in names.values() if count > 1)
    marked = roles[Role.SCENE] + roles[Role.TRANSITION] + sum(cue.text[-1] == ")" for cue in cues)
    slugs = sum(line.role == Role.SCENE and line.text[:3].upper() in "INT EXT" for line in tagged)
    often = max(spoken, len(cues) * (marked > 0), slugs * 3) * 20 > len(tagged)
    tight = sum(line.role == Role.CUE and not below.gap for line, below in pairwise(tagged))
    return often or (tight > 1 and tight * 4 > len(tagged))


def elements(lines: Sequence[str]) -> Iterator[Element]:
    """The lines joined into paragraphs, without the title page."""
    tagged = [line for line in tag(lines) if line.role != Role.OTHER]
    roles = [line.role for line in tagged[:_TITLE_PAGE]]
    opening = next((n for n, role in enumerate(roles) if role in (Role.SCENE, Role.TRANSITION)), 0)
    credited = any("by" in line.text.lower().split()[:3] for line in tagged[:opening])
    parts: list[str] = []
    for line, following in pairwise([*tagged[opening * credited :], None]):
        assert line
        assert line.role
        parts.append(line.text)
        goes_on = following and following.role == line.role and line.role != Role.SCENE
        if not (following and goes_on and (not following.gap or line.text[-1] not in '.!?")')):
            yield Element(line.role, ("/" if line.role == Role.CUE else " ").join(parts))
            parts = []


def tag(lines: Sequence[str]) -> list[Line]:
    """The lines that are not blank, each with its role."""
    found = read_lines(lines)
    layout = _Layout.of(found)
    body = [place for place, line in enumerate(found) if line.role != Role.OTHER]
    above: Line | None = None
    speech: Line | None = None  # The last line of dialogue under the present cue.
    spoken = False  # In this scene.
    open_bracket = 0  # Lines since a parenthetical began.
    for place, below in pairwise([*body, None]):
        assert place is not None
        line, following = found[place], None if below is None else found[below]
        speaking = above is not None and above.role in _SPEECH
        if line.role:
            role = line.role
        elif speaking and 0 < open_bracket < 5 and (line.gap <= layout.spacing or _closes(line)):
            role = Role.PARENTHETICAL
        elif layout.is_cue(line, above, following, speech):
            role = Role.CUE
        elif above and speaking and layout.goes_on(line, above, speech):
            aside = line.text[0] == "(" and ")" not in line.text[:-2]
            role = Role.PARENTHETICAL if aside else Role.DIALOGUE
        else:
            resumes = spoken and layout.resumes(line, above)
            role = Role.DIALOGUE if resumes else Role.ACTION
        spoken = role == Role.CUE or (spoken and role not in (Role.SCENE, Role.TRANSITION))
        open_bracket = (open_bracket + 1) * (role == Role.PARENTHETICAL and ")" not in line.text)
        above = found[place] = line._replace(role=role)
        speech = line if role == Role.DIALOGUE else speech if role == Role.PARENTHETICAL else None
    return found


def _closes(line: Line) -> bool:
    return line.text[-1] == ")" and "(" not in line.text


@dataclass(frozen=True)
class _Layout:
    """The habits of one script, taken from the cues that come back and the lines under them."""

    names: Counter[str]
    cue: float  # Indents.
    dialogue: float
    action: float
    width: int  # Of dialogue.
    drop: float  # Blank lines between a cue and its speech,
    spacing: float  # and between two lines of one paragraph.

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "_Layout":
        pairs = [(line, below) for line, below in pairwise(lines) if not below.role]
        names = Counter(line.name for line, below in pairs if line.name and not below.name)
        spoken = [(line, below) for line, below in pairs if line.name and below.text[0] != "("]
        spoken = [pair for pair in spoken if names[pair[0].name or ""] > 2] or spoken
        after_headings = [below.indent for line, below in pairs if line.role == Role.SCENE]
        lengths = sorted(len(below.text) for _, below in spoken)
        wrapped = [below.gap for line, below in pairs if below.text[0].islower() and not line.name]
        return cls(
            names,
            median([line.indent for line, _ in spoken] or [0]),
            median([below.indent for _, below in spoken] or [0]),
            median(after_headings or [min((line.indent for line in lines), default=0)]),
            lengths[len(lengths) * 97 // 100] if len(lengths) > 15 else 10**6,
            median([below.gap for _, below in spoken] or [0]),
            median(wrapped or [0]),
        )

    def is_cue(
        self, line: Line, above: Line | None, below: Line | None, speech: Line | None
    ) -> bool:
        if not line.name or not below or below.role:
            return False
        usual = max(self.names[line.name], self.names[line.name.upper()]) > 2 or "(" in line.text
        if above and above.role in _SPEECH and line.gap <= self.spacing:
            # Shouted dialogue is in capitals too.
            set_off = speech and line.indent > speech.indent + 2
            if not set_off and not (usual and speech):
                return False
        if below.gap > self.drop and not (usual and self._as_dialogue(below)):
            return usual and self.dialogue <= self.action + 2 and not below.name
        if self.cue > self.action + 5 and line.indent <= self.action + 2:
            return usual and bool(line.gap or self._as_dialogue(below) or below.text[0] == "(")
        if usual or self._as_dialogue(below) or below.text[0] == "(":
            return True
        mid_sentence = above and not line.gap and above.text[-1].isalpha() and not above.name
        return len(below.text) <= self.width + 5 and not (mid_sentence or below.text[0].islower())

    def goes_on(self, line: Line, above: Line, speech: Line | None) -> bool:
        """Whether a line under a cue, a parenthetical or dialogue belongs to the same speech."""
        if not speech:
            return above.role == Role.CUE or line.gap <= self.drop or self._as_dialogue(line)
        indented = self.dialogue > self.action + 2 and speech.indent > self.action + 2
        if indented and line.indent < speech.indent - 3:
            return line.indent > self.action + 3 and line.gap <= self.spacing
        if line.gap > max(self.spacing, self.drop * (above.role == Role.PARENTHETICAL)):
            aside = line.text[0] == "(" and self.drop > 0
            return aside or (indented and line.indent < speech.indent + 8)
        if indented or line.text[0] == "(" or above.role == Role.PARENTHETICAL:
            return True
        # With no margin to go by, a speech ends where a sentence does and the line is not full.
        unfinished = above.text[-1] not in '.!?"-)' or line.text[0].islower()
        return unfinished or len(line.text) <= self.width + 3

    def resumes(self, line: Line, above: Line | None) -> bool:
        """Whether a speech goes on without a new cue after a line of action."""
        after_action = above and line.gap and abs(above.indent - self.action) <= 1
        in_column = self._as_dialogue(line) and line.indent == self.dialogue
        return bool(after_action and in_column and not line.text.isupper())

    def _as_dialogue(self, line: Line) -> bool:
        return self.dialogue > self.action + 2 and line.indent > self.action + 2
