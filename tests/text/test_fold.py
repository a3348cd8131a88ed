import pytest

from castlist import Cast, Segment, Story
from castlist.stages import Constraints, Span
from castlist.text.fold import step
from castlist.text.memory import CAPACITY, SLOTS
from castlist.text.stage import TextReader
from castlist.text.state import TextState
from helpers import chains

SEGMENTS = [
    Segment("Ida Marsh found a letter."),
    Segment('She told her brother, "I will burn it.'),
    Segment('I hate it."'),
    Segment("I think you should.", speaker="Ben"),
    Segment("Ida thanked him."),
]


@pytest.fixture(scope="module")
def reader():
    return TextReader()


def linked(reader, state, segments):
    return [
        (link.entity, link.extent)
        for one in segments
        for link in step(reader.model, state, [one]).links
    ]


@pytest.mark.parametrize("cut", range(len(SEGMENTS)))
def test_a_saved_state_goes_on_as_if_never_stopped(reader, cut):
    state = TextState()
    before = linked(reader, state, SEGMENTS[:cut])
    after = linked(reader, TextState.from_bytes(state.to_bytes()), SEGMENTS[cut:])
    assert before + after == linked(reader, TextState(), SEGMENTS)


def test_a_segment_at_a_time_links_across_segments(reader):
    links = linked(reader, TextState(), SEGMENTS)
    ida = [
        SEGMENTS[start.segment].text[start.offset : end.offset]
        for entity, (start, end, _) in links
        if entity == links[0][0]
    ]
    speech = ['"I will burn it.', "I", 'I hate it."', "I"]
    assert ida == ["Ida Marsh", "She", "her", *speech, "you", "Ida"]


def test_the_state_is_bounded(reader):
    state = TextState()
    names = [f"{a}{b}ton" for a in "BCDFGHKLMNPRST" for b in ("al", "er", "in", "ox", "um", "ar")]
    linked(reader, state, [Segment(f"Then Mr. {name} arrived.") for name in names])
    assert state.entities == len(names)
    assert len(state.memory.entities) == len(state.names) == CAPACITY
    assert len(state.keys) <= CAPACITY * SLOTS


@pytest.mark.parametrize(
    ("constraints", "expected"),
    [
        (Constraints(), [["Tom", "He", "Tom"], ["Rex"]]),
        (Constraints(must_link=[(Span(0, 3), Span(34, 37))]), [["Tom", "He", "Tom", "Rex"]]),
        (Constraints(cannot_link=[(Span(0, 3), Span(19, 22))]), [["Tom", "He"], ["Tom"], ["Rex"]]),
    ],
)
def test_constraints(reader, constraints, expected):
    story = Story.from_text("Tom ran. He slept. Tom woke. Then Rex came.")
    found = reader.read(story, constraints).characters
    assert chains(Cast(story.text, (), (), tuple(found))) == expected
