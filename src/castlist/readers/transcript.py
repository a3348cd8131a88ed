"""A transcript: "NAME: line", with stage directions in brackets."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from castlist.cues import parse_cue
from castlist.readers.script import Element, Role
from castlist.readers.times import CLOCK, seconds

_SPEECH = re.compile(
    rf"\s*(?:[\[(]?(?P<time>{CLOCK})[\])]?[\s-]*)?"
    rf"(?P<label>[^\W_][^:()\[\]\"“!?;]{{0,45}}?(?: ?[(\[][^()\[\]]{{0,80}}[)\]])*)"
    r" ?:(?!\d|//)\s*(?P<words>.*)"
)
_SCENE = re.compile(
    r"(?i)[\[(]?\s*(?:scene\b\s*[:.-]?|(?=(?:int|ext)\. )|cut to\b:?)\s*(.*?)[.\])]*"
)
_CREDIT = re.compile(r"(?i)(?:\w+ ){0,5}by\b|\(?(?:note|title|date|source|originally aired)\b")
_JOINING = {"and", "&", "of", "the", "de", "van", "von", "on"}
_NOT_SPEAKERS = {"scene", "note", "title", "date", "source", "chapter", "part", "act", "cut to"}


def is_transcript(lines: Sequence[str]) -> bool:
    labels = _labels(lines)
    spoken = Counter(label.casefold() for label in labels.values())
    written = sum(bool(line.strip()) for line in lines)
    returning = sum(count for count in spoken.values() if count > 1)
    quoted = sum(
        lines[number].partition(":")[2].lstrip().startswith(('"', "“")) for number in labels
    )
    capitals = all(label.isupper() for label in labels.values())
    if len(labels) == written:
        return len(labels) > 1 or capitals
    often = returning * 8 > written or (len(labels) > 1 and len(labels) * 2 >= written)
    return often and (capitals or quoted * 2 < len(labels) or returning > 20)


def elements(lines: Sequence[str], headings: Collection[str] = ()) -> Iterator[Element]:
    labels = _labels(lines)
    blocks: list[tuple[bool, list[str]]] = []
    apart = True
    for number, line in enumerate(map(str.strip, lines)):
        if line and (apart or number in labels or _is_direction(line) or line[0] == "["):
            blocks.append((number in labels, []))
        if line:
            blocks[-1][1].append(line)
        apart = (not line and not (blocks and blocks[-1][1][-1].endswith(":"))) or _is_direction(
            line
        )
    texts = [(labelled, " ".join(own)) for labelled, own in blocks]
    speeches = [_SPEECH.fullmatch(text) if labelled else None for labelled, text in texts]
    times = [seconds(one["time"]) for one in speeches if one and one["time"]]
    spans = zip(times, map(max, times, [*times[1:], 0]), strict=False)
    begun = False
    for (_, text), speech in zip(texts, speeches, strict=True):
        if speech:
            yield Element(Role.CUE, speech["label"])
            yield Element(Role.DIALOGUE, speech["words"], next(spans) if speech["time"] else None)
        elif scene := _SCENE.fullmatch(text):
            yield Element(Role.SCENE, scene[1][:80] or text)
            yield Element(Role.ACTION, scene[1] if len(scene[1].split()) > 4 else "")
        elif text not in headings and (begun or not _CREDIT.match(text)):
            yield Element(Role.ACTION, text)
        begun = begun or bool(speech)


def split_label(line: str) -> tuple[str | None, str]:
    """Of a line that stands alone, where one word in lower case is a label too."""
    speech = _SPEECH.fullmatch(line)
    is_word = speech and speech["label"].isalpha() and speech["label"].lower() not in _NOT_SPEAKERS
    if speech and (is_word or _labels([line])):
        return speech["label"], speech["words"]
    return None, line


def _is_direction(line: str) -> bool:
    return line[:1] + line[-1:] in ("()", "[]")


def _labels(lines: Sequence[str]) -> dict[int, str]:
    """By line. A label that is not capitalised like a name counts only if it comes back."""
    found = {
        number: parse_cue(speech["label"]).name
        for number, line in enumerate(lines)
        if (speech := _SPEECH.match(line[:200]))
    }
    counts = Counter(found.values())
    return {
        number: label
        for number, label in found.items()
        if label.lower() not in _NOT_SPEAKERS
        and label.split()[0].lower() not in ("chapter", "scene", "part", "act")
        and len(words := label.split()) <= 6
        and any(map(str.isalpha, label))
        and (
            all(not word[0].islower() or word in _JOINING for word in words)
            or (counts[label] > 1 and len(words) <= 2 and words[-1] not in ("said", "by", "says"))
        )
    }
