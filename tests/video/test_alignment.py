import subprocess
import sys
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlist.errors import InputError
from castlist.readers import read_story
from castlist.readers.alignment import aligned
from castlist.readers.captions import Caption, caption_segments
from castlist.story import Segment, Story

SCRIPT = """\
INT. KITCHEN - NIGHT

Mara pours the tea.

MARA
Did you lock the greenhouse before the storm came?

TOM
Yes.

He looks away.

MARA
Then why is there broken glass all over the tomatoes?

TOM
I do not know what you are talking about.

EXT. ROAD - NIGHT

A van goes by.

INT. GARAGE - NIGHT

Ivo wipes a spanner.

IVO
Nobody pays for a gearbox in February.

TOM
Yes.

INT. STATION - DAY

The inspector opens a file.

INSPECTOR (V.O.)
Three burglaries, and every one on a Tuesday evening.

MARA
My brother plays chess on Tuesdays, ask anybody at the club.

She leaves.
"""
KITCHEN = [
    "Did you lock the greenhouse before the storm came?",
    "Yes.",
    "Then why is there broken glass all over the tomatoes?",
    "I don't know what you're talking about.",
]
GARAGE = ["Nobody pays for a gearbox in February.", "Yes."]
STATION = [
    "Three burglaries, and every one on a Tuesday evening.",
    "My brother plays chess on Tuesdays, ask anybody at the club.",
]


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    path = tmp_path_factory.mktemp("script") / "storm.fountain"
    path.write_text(SCRIPT)
    return read_story(path)


def cues(*texts, start=10):
    """Three seconds each, five seconds apart."""
    times = range(start, 10**6, 5)
    return caption_segments(
        [
            Caption(at, at + 3, text.split("\n"), None)
            for at, text in zip(times, texts, strict=False)
        ]
    )


def speech(segments):
    return [(one.speaker, one.time[0]) for one in segments if one.voice]


def speakers(segments):
    return [speaker and speaker.lower() for speaker, _ in speech(segments)]


def test_dialogue_takes_the_cues_times_and_descriptions_fall_between(script):
    segments = aligned(script, cues(*KITCHEN, *GARAGE, *STATION), 60)
    assert [replace(one, time=None) for one in segments] == list(script.segments)
    assert [one.time for one in segments if one.voice] == [(n, n + 3) for n in range(10, 50, 5)]
    described = [one.time for one in segments if not one.voice]
    assert described == [(0, 10), (18, 20), (28, 29), (29, 30), (38, 40), (48, 58)]


def test_a_cut_scene_and_a_cut_line_are_left_out(script):
    segments = aligned(script, cues(*KITCHEN[:2], KITCHEN[3], *STATION), 60)
    assert speakers(segments) == ["mara", "tom", "tom", "inspector", "mara"]
    text = " ".join(one.text for one in segments)
    assert "He looks away." in text
    assert "Ivo" not in text
    assert "tomatoes" not in text


def test_a_recap_an_added_line_a_sound_and_credits_stay_as_they_are(script):
    recap = ["Previously...", "Yes.", "We found the van abandoned near the quarry."]
    added = ["[thunder]", "NEIGHBOUR: Keep the noise down!"]
    heard = cues(*recap, *KITCHEN[:3], *added, KITCHEN[3], "Subtitles by Ann")
    segments = aligned(script, heard, 70)
    assert speakers(segments) == [*[None] * 3, "mara", "tom", "mara", "neighbour", "tom", None]
    scenes = {one.text: one.scene for one in segments}
    assert scenes[recap[2]] is None
    assert scenes["[thunder]"] == scenes["Keep the noise down!"] == scenes[KITCHEN[0]]


def test_lines_may_be_reworded_split_and_joined(script):
    heard = cues(
        "So did you lock up the greenhouse",
        "before that storm?",
        "- Yeah.\n- Why's there glass on the tomatoes?",
        "DUNNO WHAT YOU'RE TALKIN' ABOUT.",
    )
    times = [one.time for one in aligned(script, heard, 30) if one.voice]
    turn = times[1][1]
    assert times == [(10, 18), (20, turn), (turn, 23), (25, 28)]
    assert 20.5 < turn < 21.5


def test_subtitles_without_punctuation_are_divided_among_the_speakers(script):
    heard = cues(*(text.lower().strip(".?") for text in KITCHEN))
    assert len(heard) == 1
    assert speakers(aligned(script, heard, 30)) == ["mara", "tom", "mara", "tom"]


def test_moved_scenes_bring_their_descriptions(script):
    segments = aligned(script, cues(*STATION, *KITCHEN), 60)
    assert speakers(segments) == ["inspector", "mara", "mara", "tom", "mara", "tom"]
    scenes = [scene for scene, _ in groupby(segments, lambda one: one.scene)]
    assert scenes.count("INT. KITCHEN - NIGHT") == scenes.count("INT. STATION - DAY") == 1
    assert {"She leaves.", "Mara pours the tea."} < {one.text for one in segments}


def test_overlapping_cues_keep_their_times_and_none_runs_past_the_end(script):
    times = [(1, 6), (4, 7), (8, 15), (16, 18)]
    captions = [Caption(*time, [text], None) for time, text in zip(times, KITCHEN, strict=True)]
    segments = aligned(script, caption_segments(captions), 10)
    assert [one.time for one in segments if one.voice] == [(1, 6), (4, 7), (8, 10)]


def test_the_wrong_script_and_one_without_dialogue_are_refused(script):
    other = cues("Yes.", "The reactor is going critical, captain!", "Then you know what to do.")
    with pytest.raises(InputError, match=r"storm\.fountain.*script of this video"):
        aligned(script, other, 60)
    with pytest.raises(InputError, match="no dialogue"):
        aligned(Story.from_text("It rained."), other, 60)
    with pytest.raises(InputError, match="no speech"):
        aligned(script, cues("[music]"), 60)


def test_a_script_of_one_line():
    line = Segment("Hello.", speaker="Ann", voice="speech")
    assert aligned(Story([line]), cues("Hello!"), 20) == [replace(line, time=(10, 13))]


@given(
    st.lists(
        st.tuples(
            st.floats(0, 70),
            st.floats(0, 9),
            st.sampled_from([*KITCHEN, *GARAGE, *STATION, "[bang]", "- No.\n- Why?", "and so"]),
        ),
        max_size=12,
    )
)
def test_times_are_in_order_and_within_the_video(script, drawn):
    captions = [Caption(at, at + length, text.split("\n"), None) for at, length, text in drawn]
    try:
        segments = aligned(script, caption_segments(sorted(captions)), 60)
    except InputError:
        return
    starts = [one.time[0] for one in segments]
    assert starts == sorted(starts)
    assert all(0 <= one.time[0] <= one.time[1] <= 60 for one in segments)


def test_a_clip_takes_only_its_part_of_a_whole_screenplay(data):
    script = read_story(data / "formats/screenplain/Big-Fish.fountain")
    lines = [one for one in script.segments if one.voice][600:612]
    segments = aligned(script, cues(*(one.text for one in lines), start=1), 60)
    assert speech(segments) == [(one.speaker, 1 + 5 * n) for n, one in enumerate(lines)]
    assert len(segments) < 30
    with pytest.raises(InputError):
        aligned(script, read_story(data / "videos/friday.vtt").segments, 6)


def test_csi_lines_are_within_a_second(data, tmp_path):
    for name in ("s02e04.tsv", "s03e08.tsv"):
        (tmp_path / name).symlink_to(data / "csi/perpetrator_identification" / name)
    command = [sys.executable, Path(__file__).parents[2] / "benchmarks/alignment.py", tmp_path]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for level in ("mild", "harsh"):
        assert float(table.split(f"| {level} |")[1].split("|")[0]) >= 95
    assert "refused for 2" in table
