"""Segments to words, and the turns in them: labelled speech and quotations."""

from collections.abc import Sequence
from typing import NamedTuple

from castlist.story import Segment
from castlist.text.passage import Turn
from castlist.text.words import STOPS, Word, split_words

_PAUSES = STOPS | {",", ";", ":", "--", "-"}
_MAX_QUOTATION = 600  # Words. Past this, the opening mark was a stray one.
_MAX_LABEL = 8


class Unclosed(NamedTuple):
    """A quotation that was still open where the last step ended."""

    mark: str
    words: int


class Script(NamedTuple):
    words: list[Word]
    turns: list[Turn]
    continued: set[int]  # The starts of turns whose speaker is that of the turn before.
    unclosed: Unclosed | None


def transcribe(segments: Sequence[Segment], first: int, unclosed: Unclosed | None) -> Script:
    """Write segments out as the model reads them: "Ida : I am late ." for a labelled one."""
    words: list[Word] = []
    labelled: list[Turn] = []
    for number, segment in enumerate(segments, first):
        own = list(split_words(segment.text, number))
        if not own:
            continue
        if own[-1].text[-1].isalnum() or own[-1].text.endswith("]"):
            own.append(Word(".", own[-1].end, own[-1].end, number))
        label = [Word(word.text, 0, 0, number) for word in split_words(segment.speaker or "")]
        if label := label[:_MAX_LABEL]:
            own = [*label, Word(":", 0, 0, number), *own]
            labelled.append(Turn(len(words), len(words) + len(own), len(label)))
        elif unclosed and not words:
            own.insert(0, Word(unclosed.mark, own[0].start, own[0].start, number))
        words += own
    return _with_quotations(words, labelled, unclosed)


def _with_quotations(words: list[Word], labelled: list[Turn], unclosed: Unclosed | None) -> Script:
    """Find the outermost quotations in the narration between labelled turns."""
    turns, continued = list(labelled), set()
    start = None
    if unclosed and words and not (labelled and labelled[0].start == 0):
        start, continued = 0, {0}
    spent = unclosed.words if unclosed and start == 0 else 0
    edges = [0, *(edge for turn in labelled for edge in turn[:2]), len(words)]
    for low, high in zip(edges[::2], edges[1::2], strict=True):
        for place in range(low, high):
            if start is not None and place - start + spent > _MAX_QUOTATION:
                start, spent = None, 0
            if words[place].text not in "\"'" or place == start:
                continue
            opens, closes = _roles(words, place)
            if start is None:
                start = place if opens else None
            elif words[place].text == words[start].text and closes:
                if start in continued or _is_speech(words, start, place):
                    turns.append(Turn(start, place + 1))
                start, spent = None, 0
            elif words[place].text == words[start].text and opens:
                # Each paragraph of a long speech opens with a mark and only the last one closes.
                turns.append(Turn(start, place))
                start, spent = place, 0
                continued.add(place)
        if start is not None:
            turns.append(Turn(start, high))
            if high == len(words):
                still_open = Unclosed(words[start].text, high - start + spent)
                return Script(words, sorted(turns), continued, still_open)
            start, spent = None, 0
    return Script(words, sorted(turns), continued, None if words else unclosed)


def _roles(words: list[Word], place: int) -> tuple[bool, bool]:
    """Whether a mark can open a quotation and whether it can close one, by what it touches."""
    mark = words[place]
    before = words[place - 1] if place else Word("", segment=-1)
    after = words[place + 1] if place + 1 < len(words) else Word("", segment=-1)
    touches_before = (before.segment, before.end) == (mark.segment, mark.start)
    touches_after = (after.segment, after.start) == (mark.segment, mark.end)
    leads = touches_after and after.text not in _PAUSES - {"--", "..."}
    free = not touches_before or before.text in ("--", "(", ":")
    if mark.text == "'":
        return free and leads and after.text[0].isupper(), touches_before and before.text in _PAUSES
    begins_segment = before.segment != mark.segment or before.start == before.end
    return free and (leads or not touches_before), touches_before or not (leads or begins_segment)


def _is_speech(words: list[Word], start: int, close: int) -> bool:
    """Speech ends in punctuation. A title or a word in scare quotes does not."""
    after = words[close + 1].text if close + 1 < len(words) else ""
    begins_sentence = start == 0 or words[start - 1].text in _PAUSES
    return words[close - 1].text in _PAUSES or (begins_sentence and after in _PAUSES)
