"""The shipped text model, through the public call."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import castlist
from castlist import Segment, Story
from helpers import chains, named, read

FISHING = "{0} went fishing with his friends. They teased him. Then {1} came and she lit a fire."


@pytest.mark.parametrize(
    ("spell", "he", "she"),
    [(str, "Tom", "Ann"), (str.lower, "tom", "ann"), (str.lower, "[male]", "[female]")],
)
def test_cased_lower_cased_and_anonymised_text_are_read_alike(spell, he, she):
    expected = [[he, "his", "him"], ["his friends", spell("They")], [she, "she"]]
    assert chains(read(spell(FISHING.format(he, she)))) == expected


def test_kinds_numbers_and_names():
    cast = read("I took my dog to the lake. He chased the ducks. My family laughed at me.")
    assert {one.name: (one.kind, one.number, one.narrator) for one in cast.characters} == {
        "Narrator": ("person", "single", True),
        "my dog": ("animal", "single", False),
        "the ducks": ("animal", "plural", False),
        "My family": ("person", "group", False),
    }


def test_a_vehicle_that_the_story_is_about():
    cast = read("This is my old car. It is a beauty. The car won first prize at the show.")
    assert named(cast, "my old car").kind == "vehicle"


def test_a_coordination_has_its_members_and_and_for_a_head():
    cast = read("Tom and Ann went skating. They fell over. She laughed at him.")
    both = named(cast, "Tom and Ann")
    assert cast.text[slice(*both.mentions[0].head)] == "and"
    assert set(both.members) == {named(cast, "Tom").id, named(cast, "Ann").id}


def test_a_head_need_not_be_the_last_word():
    cast = read("The man in the red hat waved.")
    [mention] = cast.characters[0].mentions
    assert (mention.start, mention.end, mention.head) == (0, 22, (4, 7))


def test_the_protagonist_comes_first_with_reasons():
    cast = read("A waiter brought Mia her cake. She cut it. She made a wish and she cried.")
    first, last = cast.characters
    assert (first.name, first.reasons[0]) == ("Mia", "mentioned 5 times")
    assert 5 >= first.importance > 4 > 3 > last.importance >= 1


def test_a_story_about_nobody():
    assert read("The sun set over the lake. The water was calm.").characters == ()


def test_two_names_are_two_people():
    cast = read("I phoned Doctor Rao. I phoned Doctor Lin.")
    assert chains(cast) == [["I", "I"], ["Doctor Rao"], ["Doctor Lin"]]


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’"])
def test_a_quoted_i_is_whoever_speaks(marks):
    cast = read(f"I met Ida. {marks[0]}I am late,{marks[1]} she told me.")
    assert chains(cast) == [["I", "me"], ["Ida", "I", "she"]]
    assert cast.quotations == (castlist.Quotation(11, 23, named(cast, "Ida").id),)


def test_i_follows_the_speaker_label():
    lines = [("Ida", "I lost my keys."), ("Ben", "I saw them."), ("IDA", "Help me."), ("Cy", "No.")]
    cast = castlist.analyze(Story([Segment(text, speaker=speaker) for speaker, text in lines]))
    assert {one.name: (one.speaks, len(one.mentions)) for one in cast.characters} == {
        "Ida": ((0, 2), 3),
        "Ben": ((1,), 1),
        "Cy": ((3,), 0),
    }


def test_a_long_alternation_is_two_people():
    cast = read("Abel dug. He rested. Boris rowed. He sang. " * 750)
    assert {one.name: len(one.mentions) for one in cast.characters} == {"Abel": 1500, "Boris": 1500}


def test_offsets_are_code_points_of_the_text_as_given():
    text = "😀 Look!\r\n\u00a0 Zoe\u0308 waved.  She left."
    cast = read(text)
    assert (cast.text, chains(cast)) == (text, [["Zoe\u0308", "She"]])


PIECES = [
    "Tom",
    "her",
    "I",
    "we",
    "the dog",
    "and",
    "[male]",
    '"',
    "'",
    ".",
    "said",
    "😀",
    "\n",
    " ",
]
SEGMENTS = st.builds(
    Segment,
    st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join) | st.text(max_size=5),
    speaker=st.sampled_from([None, None, "Ida", "?", "_"]),
)


@settings(max_examples=150)
@given(
    st.lists(SEGMENTS, min_size=1, max_size=4).filter(lambda own: any(s.text.strip() for s in own))
)
def test_any_text_gives_a_sound_cast(segments):
    cast = castlist.analyze(Story(segments))
    assert [cast.text[one.start : one.end] for one in cast.segments] == [s.text for s in segments]
    mentions = [mention for one in cast.characters for mention in one.mentions]
    assert len({mention.head for mention in mentions}) == len(mentions)
    for one in mentions:
        segment = cast.segments[cast.segment_of(one)]
        assert segment.start <= one.start <= one.head[0] < one.head[1] <= one.end <= segment.end
    ids = {one.id for one in cast.characters}
    assert all(set(one.members) <= ids - {one.id} for one in cast.characters)
    assert all(q.start < q.end and q.character in {*ids, None} for q in cast.quotations)
    ratings = [5, *(one.importance for one in cast.characters), 1]
    assert ratings == sorted(ratings, reverse=True)
