"""Run the fold over a whole story, and note what it finds by its place in the story's text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from castlist.cast import Mention
from castlist.stages import Floats
from castlist.story import Segment, Story
from castlist.text.draft import Draft, Note, Speech
from castlist.text.fold import Extent, Guidance, Link, Place, step
from castlist.text.lexicon import Sort
from castlist.text.model import TextModel
from castlist.text.state import TextState

_STEP = 12_000  # Code points.
_PIECE = re.compile(r"(?s).{1,3000}\Z|.{1500,3000}[.!?,;]\s|.{1500,3000}\s|.{3000}")


class Pieces(NamedTuple):
    """The story's segments, with any very long one cut up so that a step's memory is bounded."""

    segments: list[Segment]
    starts: list[int]
    numbers: list[int]  # Of the story's segment that each is part of.

    @classmethod
    def of(cls, story: Story) -> Self:
        pieces = cls([], [], [])
        for number, (segment, start) in enumerate(zip(story.segments, story.starts, strict=True)):
            for match in _PIECE.finditer(segment.text):
                opens = segment.opens_paragraph and not match.start()
                whole = len(match[0]) == len(segment.text)
                part = segment if whole else replace(segment, text=match[0], opens_paragraph=opens)
                pieces.segments.append(part)
                pieces.starts.append(start + match.start())
                pieces.numbers.append(number)
        return pieces

    def offset(self, place: Place) -> int:
        return self.starts[place.segment] + place.offset

    def extent(self, start: int, end: int, head: tuple[int, int]) -> Extent:
        piece = max(bisect_right(self.starts, head[0]) - 1, 0)
        places = [Place(piece, offset - self.starts[piece]) for offset in (start, end, *head)]
        return Extent(places[0], places[1], (places[2], places[3]))

    def steps(self) -> Iterator[list[Segment]]:
        """Each ends with a paragraph, if one ends soon enough."""
        start = size = 0
        for end, segment in enumerate(self.segments):
            if size >= (_STEP if segment.opens_paragraph else _STEP * 3 // 2):
                yield self.segments[start:end]
                start, size = end, 0
            size += len(segment.text)
        yield self.segments[start:]


def write_draft(model: TextModel, story: Story, pieces: Pieces, guidance: Guidance) -> Draft:
    state = TextState()
    notes: list[Note] = []
    speeches = list(_labelled(story))
    for segments in pieces.steps():
        links, quotes = step(model, state, segments, guidance)
        notes += [_note(link, pieces) for link in links]
        speeches += [
            Speech(pieces.offset(start), pieces.offset(end), depth, continued)
            for start, end, depth, continued in quotes
            if start < end
        ]
    mentions = [
        note
        for note in notes
        if note.sort < Sort.QUOTATION and story.text[note.mention.head[0]] not in "'’"
    ]
    return Draft(story, mentions, [note for note in notes if note.sort >= Sort.QUOTATION], speeches)


def _note(link: Link, pieces: Pieces) -> Note:
    found, (first, last, head) = link.found, link.extent
    start, end, head_start, head_end = map(pieces.offset, (first, last, *head))
    return Note(
        Mention(start, end, (head_start, head_end)),
        pieces.numbers[head[0].segment],
        found.sort,
        link.entity,
        link.name,
        found.she,
        found.salience,
        _softmax(found.kinds),
        _softmax(found.numbers),
        np.stack([found.as_group, found.as_member]),
        owner=link.entity,
    )


def _labelled(story: Story) -> Iterator[Speech]:
    placed = (pair for pair in zip(story.segments, story.starts, strict=True) if pair[0].text)
    for (speaker, _), run in groupby(placed, lambda pair: (pair[0].speaker, pair[0].scene)):
        if speaker:
            own = list(run)
            yield Speech(own[0][1], own[-1][1] + len(own[-1][0].text), 0, sure=True)


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()
