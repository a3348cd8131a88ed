"""Screenplays, transcripts and tables."""

import re

import docx
import pytest
from docx.shared import Inches
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from castlist import InputError, Segment
from castlist.cues import parse_cue, speakers
from castlist.readers import read_story

ELEMENTS = [
    ("Transition", "FADE IN:"),
    ("Scene Heading", "INT. CAFE - DAY"),
    ("Action", "Ida waits. Ben enters."),
    ("Character", "IDA"),
    ("Parenthetical", "(to Ben)"),
    ("Dialogue", "You are late."),
    ("Character", "BEN"),
    ("Dialogue", "I KNOW!"),
    ("Scene Heading", "EXT. STREET - NIGHT"),
    ("Character", "IDA (V.O.) (CONT'D)"),
    ("Dialogue", "He always was."),
    ("Transition", "FADE OUT:"),
]
EXPECTED = [
    ("INT. CAFE - DAY", None, None, "Ida waits."),
    ("INT. CAFE - DAY", None, None, "Ben enters."),
    ("INT. CAFE - DAY", None, None, "(to Ben)"),
    ("INT. CAFE - DAY", "IDA", "speech", "You are late."),
    ("INT. CAFE - DAY", "BEN", "speech", "I KNOW!"),
    ("EXT. STREET - NIGHT", "IDA", "voice-over", "He always was."),
]
INDENTS = {"Character": 22, "Parenthetical": 16, "Dialogue": 10, "Transition": 45}


def lines(margin=1, tail=""):
    for kind, text in ELEMENTS:
        if kind not in ("Parenthetical", "Dialogue"):
            yield ""
        yield " " * INDENTS.get(kind, 0) * margin + text + tail


def shape(path, text=None, **options):
    if text is not None:
        path.write_bytes(text.encode())
    return [(s.scene, s.speaker, s.voice, s.text) for s in read_story(path, **options).segments]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\n".join(lines())),
        ("a.txt", "THE CAFE\n\nby\n\nANN LEE\n" + "\r\n".join(lines(tail="    *"))),
        ("a.txt", "\n".join(lines(margin=0))),
        ("a.txt", "\n\n".join(lines())),
        ("a.txt", "\n".join(lines()).replace("\nEXT", "\n  (CONTINUED)\n\n   2.\n\n12  EXT")),
        ("a.fountain", "Title: The Cafe\n" + "\n".join(lines(margin=0))),
        ("a.fountain", "\r\n".join(lines(tail="  "))),
        (
            "a.fdx",
            "<FinalDraft><Content>"
            + "".join(f'<Paragraph Type="{k}"><Text>{t}</Text></Paragraph>' for k, t in ELEMENTS)
            + "</Content></FinalDraft>",
        ),
    ],
)
def test_one_screenplay_in_many_layouts(tmp_path, name, text):
    assert shape(tmp_path / name, text) == EXPECTED


def test_a_screenplay_in_pdf_and_word(tmp_path):
    pdf = Canvas(str(tmp_path / "a.pdf"))
    for number, page in enumerate("\n".join(lines()).split("I KNOW!"), 1):
        pdf.setFont("Courier", 12)
        pdf.drawString(520, 800, f"{number}.")
        for row, line in enumerate((page + "I KNOW!" * (number == 1)).split("\n")):
            pdf.drawString(
                100 + 7.2 * (len(line) - len(line.lstrip())), 760 - 12 * row, line.strip()
            )
        pdf.showPage()
    pdf.save()
    document = docx.Document()
    for kind, text in ELEMENTS:
        document.add_paragraph(text).paragraph_format.left_indent = Inches(
            INDENTS.get(kind, 0) / 10
        )
    document.save(tmp_path / "a.docx")
    assert shape(tmp_path / "a.pdf") == shape(tmp_path / "a.docx") == EXPECTED


def test_a_final_draft_file_cannot_pull_another_file_in(tmp_path):
    (tmp_path / "secret").write_text("Zed")
    text = (
        f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]><FinalDraft><Content>'
        "<Paragraph><Text>Ida waits.&e;</Text></Paragraph></Content></FinalDraft>"
    )
    assert shape(tmp_path / "a.fdx", text) == [(None, None, None, "Ida waits.")]


@pytest.mark.parametrize(
    ("written", "names", "voice_over"),
    [
        ("IDA (cont’d)", ["IDA"], False),
        ("IDA (V.O.) (CONT'D)", ["IDA"], True),
        ("IDA (V.0.)   *", ["IDA"], True),
        ("IDA V.O. CONT'D", ["IDA"], True),
        ("IDA (O.S.)", ["IDA"], False),
        ("IDA'S VOICE", ["IDA"], True),
        ("IDA (on phone", ["IDA"], True),
        ("EDWARD AND WILL", ["EDWARD", "WILL"], False),
        ("MR. & MRS. LEE", ["MR. LEE", "MRS. LEE"], False),
        ("Ann, Ben, and Cy", ["Ann", "Ben", "Cy"], False),
    ],
)
def test_cues(written, names, voice_over):
    cue = parse_cue(written)
    assert (speakers(cue.name), cue.voice_over) == (names, voice_over)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "[Scene: Cafe]\nIda: You are\nlate. (sighs) Again.\nBen (V.O.): Note: I know."),
        (
            "a.txt",
            "[Scene: Cafe]\n\nIda:\nYou are late. (sighs) Again.\n\nBen (V.O.) : Note: I know.",
        ),
        (
            "a.md",
            "[Scene: Cafe]\n**Ida:** You are late. (sighs) Again.\n**Ben (V.O.):** Note: I know.",
        ),
        (
            "a.html",
            "<p>Written by: Ann Lee<p>[Scene: Cafe]<p><b>Ida:</b> You are\nlate. (sighs) Again."
            "<br><b>Ben (V.O.):</b>&nbsp;Note: I know.",
        ),
    ],
)
def test_transcripts(tmp_path, name, text):
    assert shape(tmp_path / name, text) == [
        ("Cafe", "Ida", "speech", "You are late."),
        ("Cafe", None, None, "(sighs)"),
        ("Cafe", "Ida", "speech", "Again."),
        ("Cafe", "Ben", "voice-over", "Note: I know."),
    ]


def test_a_transcripts_times(tmp_path):
    (tmp_path / "a.txt").write_text("[00:05] IDA: Hello.\n[1:00:07] BEN: Hi.")
    assert [s.time for s in read_story(tmp_path / "a.txt").segments] == [(5, 3607), (3607, 3607)]


@pytest.mark.parametrize(
    "text",
    [
        "THE LETTER\n\nIda came home.\n\nTHE FIRE\n\nBen left.",
        "THE LETTER\nIda came home. She sat.\nShe read.",
        'Ida said: "Go."\nBen said: "No."\nIda said: "Go."',
        "Monday: Ida came home.",
        "Interior designers came at 9:30.\nIda let them in.",
    ],
)
def test_prose_is_not_taken_for_a_script(tmp_path, text):
    assert {speaker for _, speaker, *_ in shape(tmp_path / "a.txt", text)} == {None}


def test_the_format_can_be_overruled(tmp_path):
    text = "Monday: Ida came home.\nTuesday: She left."
    assert shape(tmp_path / "a.txt", text)[0][1] == "Monday"
    assert shape(tmp_path / "a.txt", format="prose")[0][1:] == (None, None, text.split("\n")[0])


@pytest.mark.parametrize(
    "text",
    [
        'speaker,text,start,end\nIda,"Late, again.",1.5,0:02\n,They sit.,,\n',
        "My film\n\nLine;Start time;End;Character;Dialogue\r\n"
        "1;1,5;2;Ida;Late, again.\r\n;;;;\r\n2;;;;They sit.",
        "sep=\t\n TEXT \tSpeaker\tstart\tend\nLate, again.\t Ida \t00:00:01,500\t2\nThey sit.\n",
    ],
)
def test_tables(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert read_story(tmp_path / "a.csv").segments == (
        Segment("Late, again.", speaker="Ida", time=(1.5, 2)),
        Segment("They sit."),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ida,Hello\nBen,Hi", "no column holds the text"),
        ("speaker,text\nIda,Late, again", "row 2 has more cells"),
        ('speaker,text\nIda,"Late\nBen,Sorry', "row 2 .*quotation mark"),
        ("text,start\nHello,soon", '"soon" in row 2 is no time'),
    ],
)
def test_bad_tables(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        shape(tmp_path / "a.csv", text)


BITS = (
    'IDA|INT. A|:|(|)|[|]|*|\n|\n\n|   |\t|Go.|-|1|.|,|"|<b>|00:00:01,000 --> 00:00:02,000|text|#'
)


@pytest.mark.parametrize("suffix", ["txt", "fountain", "srt", "vtt", "csv", "md", "html", "fdx"])
@given(text=st.lists(st.sampled_from(BITS.split("|"))).map("".join), format=st.integers(0, 2))
def test_any_file_gives_a_story_or_our_error(tmp_path_factory, suffix, text, format):
    path = tmp_path_factory.getbasetemp() / f"fuzz.{suffix}"
    text = "WEBVTT\n\n" + text.replace(",000", ".000") if suffix == "vtt" else text
    try:
        found = shape(path, text, format=(None, "screenplay", "transcript")[format])
    except InputError:
        return
    assert all(words.strip() for *_, words in found)


@pytest.mark.parametrize("name", ["Big-Fish", "Brick-and-Steel", "The-Last-Birthday-Card"])
def test_fountain_and_final_draft_agree_on_real_scripts(data, name):
    one, other = (
        {row[1] for row in shape(data / f"formats/screenplain/{name}.{suffix}")}
        for suffix in ("fountain", "fdx")
    )
    assert len(one) > 7
    assert one == other


def test_every_public_example_is_read(data):
    empty = {"Transitions.fountain", "subtitle_with_attached_images_aegisub.ass"}
    paths = [path for path in data.glob("formats/*/*") if not path.name.startswith("LICENSE")]
    for path in paths:
        if path.name in empty:
            with pytest.raises(InputError, match="the story is empty"):
                read_story(path)
        else:
            assert not re.search(r"\d --> \d|</?[ic]>|\\N|\ufffd|Ã©", read_story(path).text), path
    assert len(paths) > 40


def test_novels_are_prose(data):
    for path in [*data.glob("mysteries/*.txt"), *data.glob("pdnc/*/novel_text.txt")]:
        assert not any(segment.speaker for segment in read_story(path).segments)
