"""When each heard word is said."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from castlist.story import Segment

Span = tuple[float, float]
_BREATH = 25  # What a sentence takes besides its letters, in letters.


def own_times(heard: Sequence[Segment]) -> Iterator[Span]:
    """Sentences that share a cue divide its time by their lengths. Cues may still overlap."""
    for group in _sharing(heard):
        times = [span_of(sentence) for sentence in group]
        start, end = times[0][0], times[-1][1]
        lengths = list(accumulate(len(sentence.text) + _BREATH for sentence in group))
        at = start
        for length, own, following in zip(lengths, times, times[1:], strict=False):
            even = start + (end - start) * length / lengths[-1]
            yield at, (at := max(at, following[0], min(even, own[1])))
        yield at, max(at, end)


def span_of(segment: Segment) -> Span:
    assert segment.time
    return segment.time


def _sharing(heard: Sequence[Segment]) -> list[list[Segment]]:
    groups: list[list[Segment]] = []
    for sentence in heard:
        start, end = span_of(sentence)
        began, ended = span_of(groups[-1][-1]) if groups else (start, start)
        if start < ended and (start == began or end == ended or not sentence.opens_paragraph):
            groups[-1].append(sentence)
        else:
            groups.append([sentence])
    return groups
