"""Segments to words, and the turns in them: labelled speech and quotations."""

from collections.abc import Sequence
from typing import NamedTuple

from castlist.cues import parse_cue, speakers
from castlist.story import Segment
from castlist.text.passage import Turn
from castlist.text.quotes import Quote, QuoteFinder
from castlist.text.words import Word, split_words

_MAX_LABEL = 8


class Script(NamedTuple):
    words: list[Word]
    turns: list[Turn]  # Labelled ones, and the outermost quotations.
    quotes: list[Quote]
    unclosed: str  # The marks of the quotations that are open at its end.


def transcribe(segments: Sequence[Segment], first: int, unclosed: str = "") -> Script:
    """Write segments out as the model reads them: "Ida : I am late ." for a labelled one."""
    words: list[Word] = []
    labelled: list[Turn] = []
    paragraphs, speaker = set(), None
    for number, segment in enumerate(segments, first):
        own = list(split_words(segment.text, number))
        if not own:
            continue
        if own[-1].text[-1].isalnum() or own[-1].text.endswith("e]"):
            own.append(Word(".", own[-1].end, own[-1].end, number))
        label = [Word(word.text, 0, 0, number) for word in split_words(_label(segment))]
        if label and segment.speaker == speaker and not segment.opens_paragraph:
            labelled[-1] = labelled[-1]._replace(end=len(words) + len(own))
        elif label := label[:_MAX_LABEL]:
            own = [*label, Word(":", 0, 0, number), *own]
            labelled.append(Turn(len(words), len(words) + len(own), len(label)))
        elif segment.opens_paragraph:
            paragraphs.add(len(words))
        elif not words and own[0].text != unclosed[:1]:
            own = [Word(mark, own[0].start, own[0].start, number) for mark in unclosed] + own
        words += own
        speaker = segment.speaker
    finder = QuoteFinder(words, unclosed)
    edges = [0, *(edge for turn in labelled for edge in turn[:2]), len(words)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        finder.waiting = "" if start else finder.waiting
        finder.read(start, end, paragraphs)
    quotes = sorted(finder.found)
    turns, reached = list(labelled), 0
    for quote in quotes:
        if quote.start >= reached:
            turns.append(Turn(quote.start, quote.end))
            reached = quote.end
    return Script(words, sorted(turns), quotes, finder.waiting)


def _label(segment: Segment) -> str:
    return speakers(parse_cue(segment.speaker).name)[0] if segment.speaker else ""
