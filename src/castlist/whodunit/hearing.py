"""Feed the text stage's fold one segment, and keep what the detective needs of its links."""

from typing import NamedTuple

from castlist.story import Segment, Story
from castlist.text.drafting import Pieces
from castlist.text.fold import Link, step
from castlist.text.lexicon import Sort
from castlist.text.model import TextModel
from castlist.text.names import Name
from castlist.text.state import TextState

_CONTEXT = 20  # Words read again before each segment.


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
    for part, start in _pieces(segment):
        links, quotes = step(model, state, [part])
        state.context = state.context[-_CONTEXT:]
        spans = [(quote.start.offset, quote.end.offset) for quote in quotes]
        heard += [_heard(link, part.text, start, spans) for link in links]
    return sorted(heard, key=lambda one: (one.sort >= Sort.QUOTATION, one.offset))


def _pieces(segment: Segment) -> list[tuple[Segment, int]]:
    if not segment.text.strip():  # No story can be made of it.
        return [(segment, 0)] * bool(segment.text)
    pieces = Pieces.of(Story([segment]))
    return list(zip(pieces.segments, pieces.starts, strict=True))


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
