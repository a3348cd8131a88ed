from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist import Appearance, Character, Segment, Settings, Story, Video
from castlist.baselines.largest import LargestFigure
from castlist.baselines.liu_keller.alignment import Aligner
from castlist.corrections import Corrections, corrected, read_corrections
from castlist.corrections.entries import SORTS
from castlist.errors import InputError
from castlist.evaluation.gold import GivenChains
from castlist.evaluation.runs import RecentVision
from castlist.grounding.stage import Grounder
from castlist.methods import build_pipeline
from castlist.paths import corrections_beside
from castlist.readers import read_story
from castlist.story import Footage
from helpers import EXAMPLE, MYSTERY, ROOT, chains, labelled, named, shown, sighting

LEFT, RIGHT, SPECK = (5, 10, 45, 95), (55, 10, 95, 95), (46, 0, 54, 8)


def entries(**sorts):
    """Each sort as one table or a list of them."""
    return Corrections(
        "fixes.toml",
        {
            f"{sort} {number}": SORTS[sort].model_validate(table)
            for sort, own in sorts.items()
            for number, table in enumerate(own if isinstance(own, list) else [own], 1)
        },
    )


@cache
def pipeline():
    plain = build_pipeline(Settings())
    return replace(plain, vision=RecentVision(plain.vision))


def fixed(story, using=None, **sorts):
    story = Story.from_text(story) if isinstance(story, str) else story
    return consistent(corrected(using or pipeline(), story, entries(**sorts)))


def consistent(cast):
    ids = [one.id for one in cast.characters]
    assert ids == [f"c{rank}" for rank in range(1, len(ids) + 1)]
    ratings = [one.importance for one in cast.characters]
    assert ratings == sorted(ratings, reverse=True)
    mentions = [mention.head for one in cast.characters for mention in one.mentions]
    assert len(mentions) == len(set(mentions))
    individuals = [one for one in cast.characters if one.number == "single"]
    boxes = [box for one in individuals for box in shown(one)]
    assert len(boxes) == len(set(boxes))
    for one in individuals:
        assert not one.members
        assert len({box.identity for box in one.appearances}) <= 1
        assert len({box.segment for box in one.appearances}) == len(one.appearances)
    figures = {box for one in cast.characters for box in one.appearances}
    assert len(figures) == len({(box.segment, box.xyxy) for box in figures})
    assert len(figures) == len({(box.segment, box.identity) for box in figures})
    for one in cast.characters:
        assert one.name
        assert one.mentions or one.speaks or one.appearances
        assert set(one.members) <= set(ids) - {one.id}
    assert {one.character for one in cast.quotations} <= {*ids, None}
    ways = [(s.speaking, s.voice_over, s.present, s.mentioned) for s in cast.scenes]
    assert {one for own in ways for way in own for one in way} == set(ids)
    return cast


def said(cast, name):
    return [cast.text[one.start : one.end] for one in named(cast, name).mentions]


def speakers(cast):
    names = {one.id: one.name for one in cast.characters}
    return [names.get(one.character) for one in cast.quotations]


@dataclass
class Seeing:
    seen: object

    def see(self, story, given=None):
        return (
            self.seen if given is None else sighting(5, *((*at[:2], 19) for at in map(_at, given)))
        )


def _at(figure):
    return figure.segment, figure.xyxy


def album(sentences, *figures, groups="", **stages):
    """A story and a pipeline that knows its chains, and sees the figures given."""
    cast = labelled(*sentences, groups=groups)
    texts = [cast.text[one.start : one.end] for one in cast.segments]
    story = Story([Segment(text, f"{number}.jpg") for number, text in enumerate(texts)])
    seen = sighting(len(texts), *figures, identities=stages.pop("identities", None))
    return story, replace(pipeline(), text=GivenChains(cast), vision=Seeing(seen), **stages)


def at(segment, box):
    return {"segment": segment, "point": [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2]}


PAIR = [(0, LEFT, 0), (0, RIGHT, 1), (1, LEFT, 1), (1, RIGHT, 0), (2, LEFT, 0)]
FIRST, SECOND = [(0, LEFT), (1, RIGHT), (2, LEFT)], [(0, RIGHT), (1, LEFT)]


def test_the_example_file():
    story = read_story(EXAMPLE)
    assert corrections_beside(EXAMPLE) is None
    cast = corrected(pipeline(), story, read_corrections(ROOT / "examples/corrections.toml"))
    names = {one.name for one in consistent(cast).characters}
    assert names == {"Nora", "Tom", "Chelsea", "Narrator", "The rocket"}
    assert said(cast, "Tom") == ["a photographer", "his"]
    assert [one.segment for one in named(cast, "Tom").appearances] == [1]
    assert shown(named(cast, "The rocket")) == [(4, (300, 125, 345, 410))]
    assert named(cast, "The rocket").kind == "vehicle"


def test_an_entry_that_is_true_already_changes_nothing(launch_day):
    story = read_story(EXAMPLE)
    assert fixed(story) == launch_day
    assert fixed(story, split={"who": ["Nora", "the photographer"]}) == launch_day
    assert fixed(story, pin={"who": "Nora", "picture": "4.JPG"}) == launch_day


@pytest.mark.parametrize("captions", [True, False])
def test_one_pin_names_someone_in_the_other_photos(captions):
    story = read_story(EXAMPLE)
    if not captions:
        story = replace(story, segments=[Segment(image=s.image) for s in story.segments], text="")
    cast = fixed(story, pin={"who": "Eileen", "picture": "1.jpg"})
    assert [one.segment for one in named(cast, "Eileen").appearances] == [0, 3]


@pytest.mark.parametrize("grounding", [Grounder(), Aligner()])
@pytest.mark.parametrize("words", [["", "", ""], ["{A Ann} ran.", "It rained.", "It cleared."]])
def test_a_pin_carries_whichever_stage_grounds(grounding, words):
    identities = [who for *_, who in PAIR] if isinstance(grounding, Aligner) else None
    story, using = album(words, *PAIR, grounding=grounding, identities=identities)
    for box, expected in ((LEFT, SECOND), (RIGHT, FIRST)):
        assert (
            shown(named(fixed(story, using, pin={"who": "Tom", **at(1, box)}), "Tom")) == expected
        )


def test_a_pin_carries_to_someone_at_the_edge_of_a_crowded_picture():
    crowd = [(1, (left, 5, left + 24, 95), left // 25 + 1) for left in (25, 50, 75)]
    story, using = album(["", ""], (0, LEFT, 0), *crowd, (1, (0, 45, 14, 95), 0))
    cast = fixed(story, using, pin={"who": "Tom", "segment": 0})
    assert shown(named(cast, "Tom")) == [(0, LEFT), (1, (0, 45, 14, 95))]


def test_pins_swap_two_who_were_mistaken_for_each_other():
    story, using = album(["{A Ann} met {B Bob}.", "{A She} left {B him}.", "Dusk fell."], *PAIR)
    for box, ann, bob in ((LEFT, FIRST, SECOND), (RIGHT, SECOND, FIRST)):
        cast = fixed(story, using, pin={"who": "Ann", **at(0, box)})
        assert shown(named(cast, "A")) == ann
        assert shown(named(cast, "B"))[:2] == bob[:2]


def test_the_unnamed_keep_their_numbers():
    story, using = album(["", "", ""], *PAIR)
    cast = fixed(story, using, pin={"who": "Tom", **at(0, LEFT)})
    assert shown(named(cast, "Unnamed person 2")) == SECOND
    naming = {"who": "Unnamed person 2", "name": "Ida"}
    cast = fixed(story, using, pin={"who": "Tom", **at(0, LEFT)}, name=naming)
    assert {one.name: shown(one) for one in cast.characters} == {"Tom": FIRST, "Ida": SECOND}


def test_boxes_are_merged_split_and_dropped():
    story, using = album(["", ""], (0, LEFT, 0), (1, LEFT, 1))
    both = {"who": [at(0, LEFT), at(1, LEFT)]}
    [one] = fixed(story, using, merge=both).characters
    assert (one.name, shown(one)) == ("Unnamed person 1", [(0, LEFT), (1, LEFT)])
    story, using = album(["", ""], (0, LEFT, 0), (1, LEFT, 0))
    names = [one.name for one in fixed(story, using, split=both).characters]
    assert names == ["Unnamed person 1", "Unnamed person 2"]
    assert [shown(one) for one in fixed(story, using, drop=at(0, LEFT)).characters] == [[(1, LEFT)]]
    assert fixed(story, using, drop={"who": at(0, LEFT)}).characters == ()


def test_a_box_is_taken_from_someone_and_a_dropped_character_does_not_come_back():
    story, using = album(["{A Ann} ran.", "{A She} won."], (0, LEFT, 0), (1, LEFT, 0))
    cast = fixed(story, using, split={"who": [at(1, LEFT), "Ann"]})
    assert shown(named(cast, "A")) == [(0, LEFT)]
    assert fixed(story, using, drop={"who": "Ann"}).characters == ()


def test_a_pin_adds_a_missed_box_and_redraws_a_poor_one():
    story, using = album(["{A Ann} and {B Bob} ran."], (0, LEFT, 0))
    better = (5, 5, 45, 100)
    pins = [{"who": "Ann", "segment": 0, "box": better}, {"who": "Bob", "segment": 0, "box": SPECK}]
    cast = fixed(story, using, pin=pins)
    assert [shown(named(cast, name)) for name in "AB"] == [[(0, better)], [(0, SPECK)]]


def test_a_box_is_an_individuals_and_a_groups():
    story, using = album(["", "", ""], *PAIR)
    pins = [{"who": who, **at(0, box)} for who, box in [("Us", LEFT), ("Us", RIGHT), ("Al", LEFT)]]
    cast = fixed(story, using, pin=pins, name={"who": "Us", "number": "plural"})
    assert shown(named(cast, "Us"))[:2] == [(0, LEFT), (0, RIGHT)]
    assert shown(named(cast, "Al")) == FIRST


def test_a_picture_says_that_someone_is_an_animal():
    story = Story.from_pictures([EXAMPLE / "3.jpg"], ["Chelsea stayed at home."])
    chelsea = named(fixed(story, pin={"who": "Chelsea", "picture": "3.jpg"}), "Chelsea")
    assert (chelsea.kind, len(chelsea.appearances)) == ("animal", 1)


def test_a_script_is_merged_named_and_dropped():
    story = read_story(MYSTERY)
    before = pipeline().analyze(story)
    cast = fixed(
        story,
        merge={"who": ["the killer", "Victor Crane"]},
        name=[{"who": "hale", "name": "Ruth Hale"}, {"who": "the skipper", "name": "Ivo"}],
        drop=[{"who": "Okafor"}, {"words": "everyone"}],
    )
    assert Counter(said(cast, "VICTOR")) == Counter(
        [*said(before, "VICTOR"), *said(before, "The killer")]
    )
    assert "HALE" in named(cast, "Ruth Hale").aliases
    assert named(cast, "Ivo").speaks == named(before, "IVO").speaks
    assert "the skipper" in said(cast, "Ivo")
    assert len(cast.characters) == len(before.characters) - 4


def test_pronouns_and_quotations_follow_a_pinned_mention():
    text = 'Ann met Ida. Ann was tired. She took her hat. "I must go," she said.'
    assert speakers(fixed(text)) == ["Ann"]
    cast = fixed(text, pin={"who": "Ida", "words": "she", "within": "She took"})
    assert chains(cast) == [["Ann", "Ann"], ["Ida", "She", "her", "I", "she"]]
    assert speakers(cast) == ["Ida"]
    cast = fixed(text, pin={"who": "Ida", "words": "I"})
    assert speakers(cast) == ["Ida"]


def test_two_names_are_split():
    text = 'Tom Reed came in. He sat down. Then Reed arrived. "I am late," he said.'
    assert len(fixed(text).characters) == 1
    cast = fixed(text, split={"who": ["Reed", "Tom Reed"]})
    assert chains(cast) == [["Tom Reed", "He"], ["Reed", "I", "he"]]
    assert speakers(cast) == ["Reed"]
    assert [one.aliases for one in cast.characters] == [(), ()]


def test_two_speaker_labels_are_split():
    lines = [("WILL", "I am old."), ("YOUNG WILL", "I am ten."), ("WILL", "I remember.")]
    story = Story([Segment(text, speaker=speaker) for speaker, text in lines])
    assert len(fixed(story).characters) == 1
    cast = fixed(story, split={"who": ["Will", "Young Will"]})
    found = [(one.name, one.speaks, len(one.mentions)) for one in cast.characters]
    assert found == [("WILL", (0, 2), 2), ("YOUNG WILL", (1,), 1)]


def test_one_use_of_a_name_is_someone_elses():
    text = "Tom ran. He slept. Then Tom, a baker, woke."
    cast = fixed(text, pin={"who": "Tom Baker", "new": True, "words": "Tom", "occurrence": 2})
    assert said(cast, "Tom") == ["Tom", "He"]
    assert said(cast, "Tom Baker")[0].startswith("Tom")


def test_a_missed_mention_is_added():
    cast = fixed("Ann watched the old oak. She smiled.", pin={"who": "Oak", "words": "the old oak"})
    [mention] = named(cast, "Oak").mentions
    assert (mention.start, mention.end, mention.head) == (12, 23, (20, 23))
    assert said(cast, "Ann") == ["Ann", "She"]


def test_names_are_swapped_and_the_narrator_is_named():
    names = [("Ann", "Ida"), ("Ida", "Ann"), ("narrator", "Bo")]
    cast = fixed("I saw Ann hug Ida.", name=[{"who": who, "name": name} for who, name in names])
    assert [said(cast, name) for _, name in names] == [["Ann"], ["Ida"], ["I"]]
    assert named(cast, "Bo").narrator


def test_words_are_found_however_they_are_typed():
    text = "Zoë  O’Neil met\nMr. Hill. He bowed."
    cast = fixed(text, merge={"who": [{"words": "ZOE\u0308 o'neil"}, "mr hill"]})
    assert len(cast.characters) == 1


@pytest.mark.parametrize(
    ("sorts", "message"),
    [
        ({"drop": {"who": "Anne"}}, 'drop 1: nobody is called "Anne". Write "Ann"'),
        ({"pin": {"who": "Anne", **at(0, LEFT)}}, 'pin 1: nobody is called "Anne".*new = true'),
        ({"pin": {"who": "Ann Lee", **at(0, LEFT)}}, 'Write "Ann"'),
        ({"pin": {"who": "c1", **at(0, LEFT)}}, "ids such as c1 change"),
        ({"drop": {"words": "Zed"}}, '"Zed" is not in the story'),
        ({"drop": {"words": "Ann"}}, '"Ann" occurs 2 times'),
        ({"drop": {"words": "Ann", "occurrence": 3}}, "at most 2"),
        ({"drop": {"words": "Bob", "picture": "1.jpg"}}, "not in the words of 1.jpg"),
        ({"drop": {"words": "met"}}, "not taken for a mention"),
        ({"pin": {"who": "Bob", "words": "Bob. Ann"}}, "not within one sentence"),
        ({"drop": {"picture": "9.jpg"}}, 'no picture "9.jpg"'),
        ({"drop": {"segment": 3}}, "no segment 3"),
        ({"drop": {"time": "1:15"}}, "`time` is for a video"),
        ({"drop": {"segment": 0}}, r"2 figures .* \[5, 10, 45, 95\], \[55, 10, 95, 95\]"),
        ({"drop": at(0, SPECK)}, "no figure was found at that place"),
        ({"pin": {"who": "Bob", "segment": 0, "box": [0.1, 0.1, 0.5, 0.9]}}, "in pixels"),
        (
            {"pin": [{"who": who, **at(0, LEFT)} for who in ("Ann", "Bob")]},
            "pin 2: it contradicts pin 1: one figure is both Ann and Bob",
        ),
        (
            {"pin": [{"who": who, "words": "Bob"} for who in ("Ann", "Bob")]},
            "pin 2: it contradicts pin 1: one mention",
        ),
        (
            {"pin": [{"who": "Ann", **at(0, box)} for box in (LEFT, RIGHT)]},
            "Ann would be two figures",
        ),
        (
            {"merge": {"who": ["Ann", "Bob"]}, "split": {"who": ["Bob", "Ann"]}},
            "split 1: it contradicts merge 1",
        ),
        (
            {"pin": {"who": "Ann", **at(0, LEFT)}, "split": {"who": ["Ann", at(0, LEFT)]}},
            "split 1: it contradicts pin 1",
        ),
        ({"pin": {"who": "Ann", **at(0, LEFT)}, "drop": at(0, LEFT)}, "contradicts drop 1"),
        ({"pin": {"who": "Ann", **at(0, LEFT)}, "drop": {"who": "Ann"}}, "contradicts drop 1"),
        (
            {"name": [{"who": "Ann", "name": name} for name in "XY"]},
            "name 2: it contradicts name 1",
        ),
        ({"name": {"who": "Bob", "name": "X"}, "drop": {"words": "Bob"}}, "name 1: the other"),
    ],
)
def test_an_entry_that_cannot_hold_is_named(sorts, message):
    story, using = album(["{A Ann} met {B Bob}.", "{A Ann} left.", "Dusk fell."], *PAIR)
    characters = zip(using.text.cast.characters, ("Ann", "Bob"), strict=True)
    cast = replace(using.text.cast, characters=[replace(c, name=n) for c, n in characters])
    with pytest.raises(InputError, match=f"^fixes.toml: .*{message}"):
        fixed(story, replace(using, text=GivenChains(cast)), **sorts)


def test_a_shared_name_is_ambiguous():
    with pytest.raises(InputError, match='"we" could be 3 characters'):
        fixed(read_story(MYSTERY), drop={"who": "we"})


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ('\n[[pin]]\nwho = "A"\npictur = "1.jpg"', r"\[\[pin\]\] at line 2: .*perhaps `picture`"),
        ('[[pins]]\nwho = "A"', "no key `pins`; perhaps `pin`"),
        ('name = "A"', "`name` is in no entry"),
        ("[[drop]]\nwho = “A”", "broken.*line 2.*straight quotes"),
        ('[[merge]]\nwho = ["A"]', "at least 2"),
        ('[[merge]]\nwho = ["A", { word = "he" }]', "perhaps `words`"),
        ('[[name]]\nwho = "A"\nkind = "robot"', "kind is wrong"),
        ('[[drop]]\nwho = "A"\nwords = "he"', "either `who`"),
        ('[[pin]]\nwho = "A"\npoint = [1, 2]', "needs a `picture`"),
        ('[[pin]]\nwho = "A"\nsegment = 0\npoint = [nan, 2]', "finite"),
        ('drop = [{ who = "A" }, { who = 3 }]', r"\[\[drop\]\] number 2: who is wrong"),
    ],
)
def test_a_badly_written_file(tmp_path, written, message):
    (tmp_path / "a.toml").write_text(written, "utf-8")
    with pytest.raises(InputError, match=message):
        read_corrections(tmp_path / "a.toml")


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("cp1252", "\n")]
)
def test_a_file_as_editors_save_it(tmp_path, encoding, end):
    (tmp_path / "a.toml").write_bytes(f'[[drop]]{end}who = "Zoë"{end}'.encode(encoding))
    [entry] = read_corrections(tmp_path / "a.toml").entries.values()
    assert entry.who.name == "Zoë"


def test_the_file_beside_an_input(tmp_path, monkeypatch):
    (tmp_path / "day.1").mkdir()
    for name in ("day.1", "book"):
        (tmp_path / f"{name}.corrections.toml").touch()
    monkeypatch.chdir(tmp_path / "day.1")
    assert corrections_beside(Path()).name == "day.1.corrections.toml"
    assert corrections_beside(tmp_path / "book.txt") == tmp_path / "book.corrections.toml"
    assert corrections_beside(tmp_path / "other.txt") is None


WORDS = ["{A Ann} met {B Bob}.", "{C They} ran and {A she} won.", "Dusk fell."]
FIGURES = st.sampled_from([at(segment, box) for segment, box, _ in PAIR])
PLACES = FIGURES | st.sampled_from([{"words": word} for word in ("Ann", "Bob", "They", "she")])
WHO = st.sampled_from(["A", "B", "C", "Tom"]) | PLACES
SEVERAL = st.fixed_dictionaries({"who": st.lists(WHO, min_size=2, max_size=2)})
ENTRY = st.one_of(
    st.tuples(st.just("pin"), st.builds(lambda who, place: {"who": who, **place}, WHO, PLACES)),
    st.tuples(st.sampled_from(["merge", "split"]), SEVERAL),
    st.tuples(st.just("drop"), PLACES),
)


@settings(max_examples=150)
@given(st.lists(ENTRY, min_size=1, max_size=4), st.sampled_from([Grounder(), LargestFigure()]))
def test_any_entries_hold_or_are_refused(written, grounding):
    story, using = album(WORDS, *PAIR, groups="C", grounding=grounding)
    sorts = {sort: [table for own, table in written if own == sort] for sort, _ in written}
    try:
        cast = corrected(using, story, entries(**sorts))
    except InputError:
        return
    if isinstance(grounding, Grounder):
        consistent(cast)

    def owners(place, groups=True):
        if isinstance(place, str):
            return {one.id for one in cast.characters if place in (one.name, *one.aliases)}
        if "words" in place:
            return {c.id for c in cast.characters if place["words"] in said_by(c)}
        wanted = {key: place[key] for key in ("segment", "point")}
        own = [c for c in cast.characters if groups or c.number == "single"]
        return {c.id for c in own if wanted in [at(*box) for box in shown(c)]}

    def said_by(character):
        return [cast.text[one.start : one.end] for one in character.mentions]

    for sort, table in written:
        if sort == "drop":
            assert not owners(table)
        elif sort == "pin":
            assert owners(table) & owners(table["who"])
        elif sort == "merge" and all(map(owners, table["who"])):
            assert set.intersection(*map(owners, table["who"]))
        elif sort == "split":
            assert not set.intersection(*(owners(one, groups=False) for one in table["who"]))


@cache
def watched():
    """A pipeline that has watched a talk, and has given each of the two the other's face."""
    lines = [
        Segment(text, time=(n, n + 2), voice="speech") for n, text in ((0, "Tom?"), (2, "Ida?"))
    ]
    story = Story(lines, video=Footage(Path("talk.mp4"), 6.0, (100, 100)))

    def seen(key, start, box):
        return (Appearance(min(start // 2, 1), box, key, start + 1.0, (start, start + 2.0)),)

    def watch(cast, footage):
        tom, ida = cast.characters
        characters = (
            replace(tom, appearances=seen("her", 0, LEFT), speaks=(0,)),
            replace(ida, appearances=seen("him", 2, LEFT), speaks=(1,)),
            Character("f0", "Unnamed person 1", appearances=seen("a", 4, LEFT)),
            Character("f1", "Unnamed person 2", appearances=seen("b", 4, RIGHT)),
        )
        segments = tuple(replace(one, speaker_inferred=True) for one in cast.segments)
        video = Video("talk.mp4", 6.0, (100, 100))
        return replace(cast, characters=characters, segments=segments, video=video)

    told = labelled("{A Tom}?", "{B Ida}?")
    names = zip(told.characters, ("Tom", "Ida"), strict=True)
    text = GivenChains(replace(told, characters=[replace(c, name=n) for c, n in names]))
    return story, replace(pipeline(), text=text, film=SimpleNamespace(watch=watch))


def test_the_characters_of_a_video():
    story, using = watched()
    written = entries(
        pin=[{"who": "Ida", "time": 0.5}, {"who": "Tom", "time": "0:03"}],
        merge={"who": ["Unnamed person 2", "Tom"]},
        drop={"who": {"time": 5, "point": [20, 50]}},
    )
    cast = corrected(using, story, written)
    times = {one.name: (one.on_screen, one.speaks) for one in cast.characters}
    assert times == {"Ida": (((0, 2),), (0,)), "Tom": (((2, 6),), (1,))}
    assert [one.speaker for one in cast.segments] == ["Ida", "Tom"]
    assert len({one.identity for one in named(cast, "Tom").appearances}) == 1


@pytest.mark.parametrize(
    ("sorts", "message"),
    [
        ({"merge": {"who": ["Unnamed person 1", "Unnamed person 2"]}}, "two figures in the frame"),
        ({"pin": [{"who": who, "time": 1} for who in ("Ida", "Tom")]}, "contradicts pin 1"),
        ({"pin": {"who": "Tom", "time": 60}}, "no figure was found in the frame at 60 s"),
        ({"pin": {"who": "Tom", "segment": 0}}, "needs a `time`"),
        ({"drop": {"time": 1}}, "one by one"),
    ],
)
def test_an_entry_that_cannot_hold_in_a_video(sorts, message):
    story, using = watched()
    with pytest.raises(InputError, match=message):
        corrected(using, story, entries(**sorts))
