"""The text stage: feed the fold a story's segments, then gather the characters."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from castlist.cast import Mention
from castlist.stages import Constraints, Reading, Region, Span
from castlist.story import Segment, Story
from castlist.text.chains import Chain, characters
from castlist.text.fold import Extent, Guidance, Place, step
from castlist.text.model import TextModel
from castlist.text.state import TextState

_STEP = 12_000  # Code points.


class TextReader:
    @cached_property
    def model(self) -> TextModel:
        return TextModel()

    def read(
        self, story: Story, constraints: Constraints, given: Sequence[Mention] | None = None
    ) -> Reading:
        guidance = Guidance(
            _pairs(story, constraints.must_link),
            _pairs(story, constraints.cannot_link),
            None if given is None else [_extent(story, m.start, m.end, m.head) for m in given],
        )
        state = TextState()
        chains: dict[int, Chain] = defaultdict(Chain)
        for segments in _steps(story.segments):
            for link in step(self.model, state, segments, guidance):
                chains[link.entity].add(link, story)
        if state.narrator is not None:
            chains[state.narrator].narrator = True
        return characters(story, chains, guidance.entities_apart())


def _steps(segments: Sequence[Segment]) -> Iterator[Sequence[Segment]]:
    start = size = 0
    for end, segment in enumerate(segments, 1):
        size += len(segment.text)
        if size >= _STEP or end == len(segments):
            yield segments[start:end]
            start, size = end, 0


def _pairs(
    story: Story, pairs: Sequence[tuple[Span | Region, Span | Region]]
) -> list[tuple[Extent, Extent]]:
    return [
        (_extent(story, *one, one), _extent(story, *other, other))
        for one, other in pairs
        if isinstance(one, Span) and isinstance(other, Span)
    ]


def _extent(story: Story, start: int, end: int, head: tuple[int, int]) -> Extent:
    segment = max(bisect_right(story.starts, head[0]) - 1, 0)
    places = [Place(segment, offset - story.starts[segment]) for offset in (start, end, *head)]
    return Extent(places[0], places[1], (places[2], places[3]))
