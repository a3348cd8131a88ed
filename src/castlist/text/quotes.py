"""Where quotations begin and end. They nest, and a long one runs over paragraphs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from castlist.text.lexicon import word_set
from castlist.text.words import STOPS, Word

_PAUSES = STOPS | {",", ";", ":", "--", "-"}
_ELISIONS = word_set("tis twas twere twill em til till cause bout n un")
_DEEPEST = 4
_LONGEST_TITLE = 6  # Words between single marks that are no speech.


class Quote(NamedTuple):
    """The words `start` to `end` (exclusive), marks included. The outermost have depth 1."""

    start: int
    end: int
    depth: int
    continued: bool  # It goes on from the last quotation of its depth.


@dataclass
class QuoteFinder:
    """`waiting` holds the marks of the quotations that earlier words left open."""

    words: Sequence[Word]
    waiting: str = ""
    found: list[Quote] = field(default_factory=list)
    _open: list[Quote] = field(default_factory=list)

    def read(self, start: int, end: int, paragraphs: Collection[int]) -> None:
        """Each paragraph of a long speech opens with its marks, and only the last one closes."""
        for place in range(start, end):
            if place == start or place in paragraphs:
                self._suspend(place)
            word = self.words[place].text
            if self.waiting and word == self.waiting[0]:
                self.waiting = self.waiting[1:]
                self._push(place, continued=True)
            else:
                self.waiting = ""
                if word in ('"', "'"):
                    self._mark(place)
        self._suspend(end)

    def _mark(self, place: int) -> None:
        words, mark = self.words, self.words[place].text
        marks = [words[quote.start].text for quote in self._open]
        opens, closes = _roles(words, place)
        if mark == "'" and marks[-1:] == [mark] and not opens and not closes:
            start = self._open[-1].start
            if place - start <= _LONGEST_TITLE and not _begins_sentence(words, start):
                self._open.pop()
        elif closes and mark in marks and (marks[-1] == mark or not opens):
            while (quote := self._open.pop()) and words[quote.start].text != mark:
                self.found.append(quote._replace(end=place))
            if quote.continued or _is_speech(words, quote.start, place):
                self.found.append(quote._replace(end=place + 1))
        elif opens and marks == [mark] and words[place - 1].text in STOPS:
            self._suspend(place)
            self.waiting = ""
            self._push(place, continued=True)
        elif opens and len(marks) < _DEEPEST:
            self._push(place, continued=False)

    def _push(self, place: int, continued: bool) -> None:
        self._open.append(Quote(place, place, len(self._open) + 1, continued))

    def _suspend(self, end: int) -> None:
        if self._open:
            self.waiting = "".join(self.words[quote.start].text for quote in self._open)
            self.found += [quote._replace(end=end) for quote in self._open]
            self._open = []


def _roles(words: Sequence[Word], place: int) -> tuple[bool, bool]:
    """Whether a mark can open a quotation and whether it can close one, by what it touches."""
    mark = words[place]
    before = words[place - 1] if place else Word("", segment=-1)
    after = words[place + 1] if place + 1 < len(words) else Word("", segment=-1)
    touches_before = (before.segment, before.end) == (mark.segment, mark.start)
    touches_after = (after.segment, after.start) == (mark.segment, mark.end)
    leads = touches_after and after.text not in _PAUSES - {"--", "..."}
    after_mark = before.text in ('"', "'")
    free = not touches_before or before.text in ("--", "(", ":") or (after_mark and leads)
    if mark.text == "'":
        starts = after.text[:1].isupper() or after.text == '"' or before.text in _PAUSES
        opens = free and leads and starts and after.text.lower() not in _ELISIONS
        return opens, touches_before and (before.text in _PAUSES or after_mark) and not opens
    if touches_before and free and leads and after.text[0].isalnum():
        return True, not after_mark
    begins_segment = before.segment != mark.segment or before.start == before.end
    return free and (leads or not touches_before), touches_before or not (leads or begins_segment)


def _begins_sentence(words: Sequence[Word], start: int) -> bool:
    return start == 0 or words[start - 1].text in _PAUSES or words[start - 1].text in "\"'"


def _is_speech(words: Sequence[Word], start: int, close: int) -> bool:
    """Speech ends in punctuation. A title or a word in scare quotes does not."""
    last = words[close - 1].text
    if last in "\"'" and close - start > 2:
        return True
    after = words[close + 1].text if close + 1 < len(words) else ""
    begins = _begins_sentence(words, start)
    if last in (".", ",") and not begins and close - start <= 4:  # He called it "home."
        return False
    return last in _PAUSES or (begins and after in _PAUSES)
