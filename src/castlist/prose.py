"""The paragraphs and chapters of plain prose, hard-wrapped or not."""

import re
from collections.abc import Collection, Iterator

from castlist.sentences import split_sentences

_NEWLINES = re.compile(r"[\r\n\f\u2028\u2029]\s*")
_BLANK_LINE = re.compile(r"[\n\f\u2029][^\S\n]*[\r\n\f]|\r[^\S\r\n]*\r(?!\r{0,2}\n)")
_FINISHED = re.compile(r"""(?:[.!?…:]['"”’»)\]_]*|["”’»])\Z""")
_NUMBER = (
    r"(?:\d+|[IVXLC]+|(?i:(?:the )?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven"
    r"|twelve|\w+teen|(?:twen|thir|for|fif|six)ty(?:-\w+)?|first|second|third|\w+th|last)))"
)
_CHAPTER = re.compile(
    rf"(?:(?i:chapter|part|book|volume|stave) {_NUMBER}|(?i:prologue|epilogue))"
    r"(?:\.?|\.? ?[.:—–-]+ ?\S.*|\.? [A-Z\"“'‘].*)"
    r"|(?:\d{1,3}|[IVXL]+)(?:\.?|\. [^a-z]{4,})"
)
_LONGEST_HEADING = 160
_BOOK = 10_000  # Code points. A shorter text has a title page only if it names an author.


def read_prose(text: str, headings: Collection[str] = ()) -> Iterator[tuple[str, str | None, bool]]:
    """Each sentence, its chapter, and whether it opens a paragraph."""
    found = list(paragraphs(text))
    titles = [_title(one, headings) for one in found]
    last = max((place for place, title in enumerate(titles) if not title), default=0)
    titles[last:] = [None] * (len(found) - last)  # A heading has something under it.
    first = next((place for place, title in enumerate(titles) if title), 0)
    if len(text) < _BOOK and not any(one.lower().startswith("by ") for one in found[:first]):
        first = 0
    chapter, named, empty = None, None, False
    for place, (paragraph, title) in enumerate(zip(found, titles, strict=True)):
        is_line = len(paragraph) < 80 and (paragraph.isupper() or not _FINISHED.search(paragraph))
        is_line = is_line and paragraph[0].isalnum()
        if title:
            # Two chapters of one title in a row must still be two scenes.
            chapter, empty = f"{title} (again)" if title == named else title, title not in headings
        elif empty and chapter and is_line and len(chapter.split()) <= 2 and place < last:
            chapter += " " + " ".join(paragraph.split())
        elif not (is_line and place < first):  # The title page is no part of the story.
            named, empty = chapter, False
            for number, sentence in enumerate(split_sentences(paragraph)):
                yield sentence, chapter, number == 0


def paragraphs(text: str) -> Iterator[str]:
    breaks = [one for one in _NEWLINES.finditer(text) if one.start() > 0 and one.end() < len(text)]
    starts = [0, *(one.end() for one in breaks)]
    lines = [text[start : one.start()].rstrip() for start, one in zip(starts, breaks, strict=False)]
    blank = [bool(_BLANK_LINE.search(one[0])) for one in breaks]
    finished = [bool(_FINISHED.search(line[-6:])) for line in lines]
    single = [done for done, wide in zip(finished, blank, strict=True) if not wide]
    wrapped = sum(single) * 2 <= len(single)
    spaced = sum(blank) * 40 > len(blank)
    width = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    cased = text != text.lower()
    start = 0
    for one, line, wide, done in zip(breaks, lines, blank, finished, strict=True):
        following = text[one.end() : one.end() + 30]
        runs_on = not done and cased and following[:1].islower() and len(line) > 0.6 * width
        if wide or not wrapped:
            ends = not runs_on or not line[-1:].isalpha()
        elif spaced:
            ends = False
        else:  # No blank lines part the paragraphs, so each ends in a short line.
            short = len(line) + len(following.partition(" ")[0]) < 0.9 * width
            ends = (short and not runs_on) or (done and one[0][-1] in " \t")
        if ends:
            if paragraph := text[start : one.start()].strip():
                yield paragraph
            start = one.end()
    if paragraph := text[start:].strip():
        yield paragraph


def _title(paragraph: str, headings: Collection[str]) -> str | None:
    """The heading that this paragraph is. A table of contents counts as its last line."""
    lines = paragraph.splitlines()
    if len(lines) > 2 and all(_CHAPTER.fullmatch(line.strip()) for line in lines[1:-1]):
        paragraph = lines[-1]
    if paragraph in headings:
        return paragraph
    if len(paragraph) > _LONGEST_HEADING:
        return None
    title = " ".join(paragraph.split())
    return title if _CHAPTER.fullmatch(title) else None
