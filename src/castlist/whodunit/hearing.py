"""Feed the text stage's fold one segment, and keep what the detective needs of its links."""

from dataclasses import replace
from typing import NamedTuple

from castlist.story import Segment
from castlist.text.fold import Link, step
from castlist.text.lexicon import Sort
from castlist.text.model import TextModel
from castlist.text.names import Name
from castlist.text.state import TextState

_CONTEXT = 20  # Words read again before each segment.
_LONGEST = 3000  # Code points that are read at once.


class Heard(NamedTuple):
    entity: int
    sort: Sort
    offset: int
    name: Name | None
    written: str
    single: bool
    quoted: bool


def hear(model: TextModel, state: TextState, segment: Segment) -> list[Heard]:
    heard = []
    for start in range(0, len(segment.text), _LONGEST):
        part = replace(segment, text=segment.text[start : start + _LONGEST])
        links, quotes = step(model, state, [part])
        state.context = state.context[-_CONTEXT:]
        spans = [(quote.start.offset, quote.end.offset) for quote in quotes]
        heard += [_heard(link, part.text, start, spans) for link in links]
    return sorted(heard, key=lambda one: (one.sort >= Sort.QUOTATION, one.offset))


def _heard(link: Link, text: str, start: int, quotes: list[tuple[int, int]]) -> Heard:
    found, head = link.found, link.extent.head
    return Heard(
        link.entity,
        found.sort,
        start + head[0].offset,
        link.name,
        " ".join(text[link.extent.start.offset : head[1].offset].split()),
        bool(found.numbers.argmax() == 0 and found.kinds.argmax() == 0),
        any(low <= head[0].offset < high for low, high in quotes),
    )
