"""A story's words with each mention between tags: <c2><c1>her</c1> cat</c2>."""

from collections import defaultdict
from html import escape
from itertools import pairwise, takewhile

from castlist.cast import Cast

_Span = tuple[int, int, str]


def tagged_segments(cast: Cast) -> list[str]:
    """The tags nest. A mention that leaves its segment, or crosses another, is tagged in parts."""
    spans: dict[int, list[_Span]] = defaultdict(list)
    for character in cast.characters:
        for one in character.mentions:
            for number in range(cast.segment_at(one.start), cast.segment_at(one.end - 1) + 1):
                spans[number].append((one.start, one.end, escape(character.id)))
    return [_tagged(cast.text, one.start, one.end, spans[n]) for n, one in enumerate(cast.segments)]


def _tagged(text: str, start: int, end: int, spans: list[_Span]) -> str:
    spans = sorted(spans, key=lambda span: (span[0], -span[1]))
    cuts = {start, end, *(place for span in spans for place in span[:2] if start < place < end)}
    parts: list[str] = []
    opened: list[_Span] = []
    for at, to in pairwise([*sorted(cuts), end]):
        wanted = [span for span in spans if span[0] <= at < min(span[1], end)]
        pairs = zip(opened, wanted, strict=False)
        kept = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
        parts += [f"</{tag}>" for *_, tag in reversed(opened[kept:])]
        parts += [f"<{tag}>" for *_, tag in wanted[kept:]]
        parts.append(escape(text[at:to], quote=False))
        opened = wanted
    return "".join(parts)
