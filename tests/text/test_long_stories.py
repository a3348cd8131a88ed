"""Names, speakers and scenes across a whole story."""

import re
import tracemalloc

import pytest

import castlist
from castlist import InputError, Segment, Story
from helpers import named, read

WEATHER = " The rain fell. The wind blew. The fire sank. The clock struck. The night wore on." * 2


def words(cast, character):
    return [cast.text[one.start : one.end] for one in character.mentions]


def cast_of(text):
    cast = read(text)
    return {one.name: words(cast, one) for one in cast.characters}


def speakers(text):
    cast = read(text)
    names = {one.id: one.name for one in cast.characters}
    return [names.get(quotation.character) for quotation in cast.quotations]


def script(tmp_path, text):
    (tmp_path / "a.fountain").write_text(text, "utf-8")
    return castlist.analyze(tmp_path / "a.fountain")


@pytest.mark.parametrize(("her", "surname"), [("Edith", "Marsh"), ("Clara", "Quill")])
def test_a_woman_and_a_man_of_one_surname(her, surname):
    assert cast_of(f"{her} {surname} came.{WEATHER} {her} sat. Mr. {surname} stood.") == {
        f"{her} {surname}": [f"{her} {surname}", her],
        f"Mr. {surname}": [f"Mr. {surname}"],
    }


def test_aliases_meet_across_a_crowd_of_others():
    crowd = " ".join(
        f"Mrs. {a}{b}ley left." for a in "BDFGKLNPRT" for b in ("al", "er", "in", "ox", "um")
    )
    cast = read(f"Sherlock woke. {crowd} Mr. Sherlock Holmes ate. {crowd} Then Holmes slept.")
    holmes = named(cast, "Mr. Sherlock Holmes")
    assert (len(holmes.mentions), set(holmes.aliases)) == (3, {"Sherlock", "Holmes"})


def test_a_pronoun_fuses_no_two_names():
    found = cast_of("Abel met Boris. He smiled at him. " * 40)
    assert "Boris" not in found["Abel"]
    assert found["Abel"].count("Abel") == found["Boris"].count("Boris") == 40


def test_a_shared_name_goes_to_whoever_is_there():
    found = cast_of(
        f'John Cavendish came in. "Sit down, Mr. Cavendish," said the judge. John sat.{WEATHER * 9}'
        ' Lawrence Cavendish came in. "Stand up, Mr. Cavendish," said the judge. Lawrence stood.'
    )
    assert found["John Cavendish"] == ["John Cavendish", "Mr. Cavendish", "John"]
    assert found["Lawrence Cavendish"] == ["Lawrence Cavendish", "Mr. Cavendish", "Lawrence"]


@pytest.mark.parametrize(
    "statement",
    ["James Winter, alias Morecroft", "James Winter was none other than Morecroft"],
)
def test_a_stated_identity_joins_two_and_says_where(statement):
    cast = read(f"James Winter hid.{WEATHER} Morecroft ran. The police knew: {statement}.")
    winter = named(cast, "James Winter")
    assert winter.aliases == ("Morecroft",)
    assert [cast.text[one.start : one.end] for one in winter.identified] == [statement]


def test_a_guessed_identity_joins_nobody():
    text = "James Winter hid. Morecroft ran. What if James Winter was really Morecroft?"
    assert {"James Winter", "Morecroft"} <= cast_of(text).keys()


def test_untagged_turns_alternate_and_you_is_the_listener():
    text = '"You are late," said Ida.\n\n"I know," said Ben.\n\n"I waited."\n\n"I thank you."'
    assert speakers(text) == ["Ida", "Ben", "Ida", "Ben"]
    assert cast_of(text) == {"Ida": ["Ida", "I", "you"], "Ben": ["You", "I", "Ben", "I"]}


def test_a_paragraph_belongs_to_whoever_acts_in_it():
    text = 'Ida and Ben sat.\n\nBen frowned. "It is cold."\n\n"Light a fire, Ben."\n\nIda rose.'
    assert speakers(text) == ["Ben", "Ida"]


def test_i_is_the_innermost_speaker():
    text = (
        "“Listen,” said Holmes. “I met Musgrave.\n\n“‘I am ruined,’ said Musgrave. "
        "‘I had a butler.\n\n“‘“I will go,” said Brunton.’ So I took the case.”"
    )
    found = cast_of(text)
    assert [found[name].count("I") for name in ("Holmes", "Musgrave", "Brunton")] == [2, 2, 1]


@pytest.mark.parametrize(
    "text",
    [
        "My name is Hastings. I met Ida.",
        'I met Ida.\n\n"Come here, Hastings," she said.\n\n"Gladly," I said.',
    ],
)
def test_a_narrator_takes_the_name_that_the_text_gives(text):
    cast = read(text)
    assert {one.name: one.narrator for one in cast.characters} == {"Hastings": True, "Ida": False}


def test_the_animals_of_a_fable():
    cast = read(
        "A crow sat in a tree with some cheese. A fox saw the crow and he praised her voice. "
        "The crow sang. The fox ate the cheese and ran away."
    )
    assert sorted((one.name.lower(), one.kind) for one in cast.characters) == [
        ("a crow", "animal"),
        ("a fox", "animal"),
    ]


def test_cues_of_one_character(tmp_path):
    cast = script(tmp_path, "IDA (cont’d)\nHello.\n\nIDA (V.O.) (CONT'D)\nGoodbye.\n\nFADE OUT:\n")
    assert [(one.name, one.speaks) for one in cast.characters] == [("IDA", (0, 1))]


def test_ages_and_joint_cues(tmp_path):
    cues = "WILL", "YOUNG WILL", "EDWARD", "EDWARD AND WILL", "WILL (V.0.) *", "OLD MAN", "MAN"
    cast = script(tmp_path, "INT. ROOM - DAY\n\n" + "".join(f"{cue}\nYes.\n\n" for cue in cues))
    assert {one.name: one.speaks for one in cast.characters} == {
        "WILL": (0, 1, 3, 4),
        "EDWARD": (2, 3),
        "OLD MAN": (5,),
        "MAN": (6,),
    }


def test_ways_of_being_in_a_scene_and_the_network(tmp_path):
    cast = script(
        tmp_path,
        "INT. CAFE - DAY\n\nBen watches.\n\nIDA\nWhere is Carl?\n\nDORA (V.O.)\nNobody knew.\n\n"
        "INT. CAFE - DAY\n\nIda looks at a photo of Ben.\n\nCARL\nHello.\n",
    )
    names = {one.id: one.name.title() for one in cast.characters}
    assert [
        [[names[who] for who in way] for way in (s.speaking, s.voice_over, s.present, s.mentioned)]
        for s in cast.scenes
    ] == [[["Ida"], ["Dora"], ["Ben"], ["Carl"]], [["Carl"], [], ["Ida"], ["Ben"]]]
    ties = {frozenset(names[who] for who in tie.characters) for tie in cast.network}
    assert ties == {frozenset(("Ida", "Ben")), frozenset(("Ida", "Carl"))}


def test_subtitles_without_speakers_have_no_narrator():
    lines = "I saw Ida today.", "I know you did.", "She was late."
    cast = castlist.analyze(Story([Segment(line, voice="speech") for line in lines]))
    assert {one.name: words(cast, one) for one in cast.characters} == {"Ida": ["Ida", "She"]}


@pytest.mark.parametrize(
    "text",
    [
        "Anna ging gestern mit ihrem Bruder zum Bahnhof, weil sie den Zug nehmen wollte.",
        "Las mujeres éramos adornos que se llevaban a las fiestas para presumir de ellos.",
        "Анна вчера пошла на вокзал вместе с братом.",
        "太郎は昨日、弟と一緒に駅へ行きました。",
    ],
)
def test_other_languages_are_refused(text):
    with pytest.raises(InputError, match="not in English"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "Zbigniew and Þórunn photographed quokkas nibbling spinifex.",
        "Abel dug. Boris rowed. Clara knitted. Dora sang. Edith sighed. Felix wept. " * 40,
    ],
)
def test_foreign_names_and_rare_words_are_not(text):
    assert read(text).characters


def test_a_text_without_a_break_is_read_to_its_end_in_bounded_memory():
    def peak(times):
        text = "the rain fell on the hills and the river rose higher and higher " * times
        tracemalloc.start()
        cast = read(f"{text}and then Ida came")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert words(cast, named(cast, "Ida")) == ["Ida"]
        return most

    assert peak(2000) < 1.5 * peak(500)


def test_the_musgrave_ritual(data):
    cast = castlist.analyze(data / "mysteries/MusgraveRitual.txt")
    for line, name in {
        "For four years I had seen nothing of him": "Holmes",
        "I have to keep up a considerable": "Musgrave",
        "I can’t bear disgrace": "Brunton",
        "I should be so glad": "Watson",
    }.items():
        pattern = r"\s+".join(line.split())
        start = re.search(pattern, cast.text).start() + line.index("I ")
        [owner] = [one for one in cast.characters if start in {m.start for m in one.mentions}]
        assert name in owner.name


def test_mr_cavendish_is_three_men(data):
    cast = castlist.analyze(data / "pdnc/TheMysteriousAffairAtStyles/novel_text.txt")
    bearers = {one.name for one in cast.characters if "Mr. Cavendish" in words(cast, one)}
    assert bearers == {"John Cavendish", "Lawrence Cavendish", "Mr. Cavendish"}


def test_someone_turns_out_to_have_a_name():
    assert cast_of("Someone knocked. It was Ida.") == {"Ida": ["Someone", "Ida"]}


def test_the_weather_is_nobody():
    text = f"Edith Marsh came. {'It rained. ' * 10}Edith sat. Mr. Marsh stood."
    assert cast_of(text) == {"Edith Marsh": ["Edith Marsh", "Edith"], "Mr. Marsh": ["Mr. Marsh"]}


def test_a_mother_is_not_her_daughter():
    assert cast_of("Mrs. Bennet smiled at Jane Bennet. Jane laughed. Mrs. Bennet sat.") == {
        "Mrs. Bennet": ["Mrs. Bennet", "Mrs. Bennet"],
        "Jane Bennet": ["Jane Bennet", "Jane"],
    }
