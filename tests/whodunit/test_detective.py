"""The shipped detective."""

import json
import subprocess
import sys
from dataclasses import asdict, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist import Detective, InputError, Segment
from castlist.readers import read_story
from castlist.text.model import shipped_text_model
from castlist.text.names import Name
from castlist.text.state import TextState
from castlist.whodunit.hearing import hear
from castlist.whodunit.roster import CAPACITY, Roster
from helpers import EXAMPLE, MYSTERY, run

SEGMENTS = read_story(MYSTERY).segments


def follow(segments):
    return list(map(Detective().read, segments))


@pytest.fixture(scope="module")
def verdicts():
    return follow(SEGMENTS)


def test_the_example_is_solved(verdicts):
    first, *others = verdicts[-1].suspects
    assert first.name == "Victor Crane"
    assert first.p > 3 * max(one.p for one in others)
    assert verdicts[-1].p_unknown < verdicts[10].p_unknown
    said = {segment.text: verdict for segment, verdict in zip(SEGMENTS, verdicts, strict=True)}
    assert said["I never meant to kill him."].mentions_culprit
    assert not said["What have we got?"].mentions_culprit
    assert first.evidence
    assert all(at > 30 for at in first.evidence)


def test_ids_are_stable_and_evidence_lies_behind(verdicts):
    ids = {
        one.id for verdict in verdicts for one in verdict.suspects if "VICTOR" in one.name.upper()
    }
    assert len(ids) == 1
    for number, verdict in enumerate(verdicts):
        assert verdict.segment == number
        assert all(at <= number for one in verdict.suspects for at in one.evidence)


def test_the_corpus_spelling_gives_the_same_first_suspect():
    def plain(words):
        fused = words.lower().replace("victor crane", "victorcrane").replace("'", " '")
        return "".join(letter for letter in fused if letter.isalnum() or letter in " '")

    segments = [Segment(plain(s.text), speaker=s.speaker and plain(s.speaker)) for s in SEGMENTS]
    assert follow(segments)[-1].suspects[0].name == "victorcrane"


ODD = st.builds(
    Segment, st.text(max_size=20), speaker=st.sampled_from([None, "VICTOR", "?", "Mr."])
)


@settings(max_examples=12)
@given(st.integers(0, 50), st.lists(st.sampled_from(SEGMENTS) | ODD, max_size=12))
def test_the_future_changes_no_earlier_verdict(verdicts, cut, future):
    story = replace(read_story(MYSTERY), segments=[SEGMENTS[0], *SEGMENTS[1:cut], *future], text="")
    found = list(Detective().read_story(story))
    assert found[:cut] == verdicts[:cut]
    for verdict in found:
        chances = verdict.p_mention, verdict.p_unknown + verdict.p_nobody
        assert all(0 <= p <= 1.0001 for p in (*chances, *(one.p for one in verdict.suspects)))


@pytest.mark.parametrize("cut", [0, 1, 40, 80])
def test_a_saved_state_goes_on_as_if_never_stopped(verdicts, tmp_path, cut):
    detective = Detective()
    before = list(map(detective.read, SEGMENTS[:cut]))
    detective.save(tmp_path / "state")
    after = list(map(Detective(state=tmp_path / "state").read, SEGMENTS[cut:]))
    assert before + after == verdicts


def test_the_state_does_not_grow(tmp_path):
    detective, sizes = Detective(), []
    names = [
        a + b + c
        for a in "BDFGKLNPRT"
        for b in ("al", "er", "in", "ox", "um")
        for c in ("ley", "ston", "by", "ford")
    ]
    for half in (names[:100], names[100:]):
        for name in half:
            detective.read(f"{name}: I saw Mr. {name[::-1].title()} leave.")
        detective.save(tmp_path / "state")
        sizes.append((tmp_path / "state").stat().st_size)
    assert sizes[1] < 1.1 * sizes[0]


def test_each_line_is_answered_before_the_next_is_read(verdicts):
    command = [sys.executable, "-m", "castlist", "whodunit", "-", "--jsonl"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as live:

        def answer(line):
            print(line, file=live.stdin, flush=True)
            return json.loads(live.stdout.readline())

        lines = [
            "Ida finds a body.",
            "IDA (V.O.): Who killed him?",
            "",
            '{"text": "I did.", "speaker": "Ben"}',
        ]
        answers = list(map(answer, lines))
        live.stdin.close()
    segments = [
        Segment(lines[0]),
        Segment("Who killed him?", speaker="IDA"),
        Segment(),
        Segment("I did.", speaker="Ben"),
    ]
    assert answers == json.loads(json.dumps(list(map(asdict, follow(segments)))))
    assert live.returncode == 0
    assert list(answers[0]) == [
        "segment",
        "p_mention",
        "mentions_culprit",
        "p_unknown",
        "p_nobody",
        "suspects",
    ]


def test_a_file_in_one_go_and_its_lines_agree(tmp_path):
    lines = [f"{s.speaker}: {s.text}" if s.speaker else s.text for s in SEGMENTS]
    (tmp_path / "a.txt").write_text("\n".join(line for line in lines if ": " in line))
    whole = run("whodunit", tmp_path / "a.txt", "--jsonl").stdout
    typed = (tmp_path / "a.txt").read_text().splitlines()
    state = tmp_path / "state"
    first = run("whodunit", "-", "--jsonl", "--save", state, typed="\r\n".join(typed[:30]))
    rest = run("whodunit", "-", "--jsonl", "--resume", state, typed="\n".join(typed[30:]))
    assert first.stdout + rest.stdout == whole != ""


def test_a_long_segment_is_not_cut_within_a_word():
    text = "It rained.".ljust(2990) + "Then Abernathy left."
    heard = hear(shipped_text_model(), TextState(), Segment(text))
    assert [(one.offset, one.written) for one in heard] == [(2995, "Abernathy")]


def test_the_summary():
    printed = run("whodunit", MYSTERY).stdout.splitlines()
    assert printed[1].endswith("%  Victor Crane")


def test_bad_input(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Mine.")
    for arguments, typed, cause in (
        (["-"], "", "standard input: the story is empty"),
        (["-"], 'Hi.\n{"text": ', "line 2: the JSON is broken"),
        ([EXAMPLE / "1.jpg"], None, "has no words"),
        ([MYSTERY, "--model", notes], None, "no file that castlist saved"),
        ([MYSTERY, "--save", notes], None, "no file that castlist saved"),
    ):
        result = run("whodunit", *arguments, typed=typed)
        assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
        assert cause in result.stderr
    assert notes.read_text() == "Mine."
    Detective().save(tmp_path / "state")
    with pytest.raises(InputError, match="Give one of the kind “detective”"):
        Detective(model=tmp_path / "state")


@pytest.mark.parametrize(
    ("names", "people"),
    [
        (["tinacollins", "tina", "Tina Collins", "collins"], 1),
        (["juliabarrett", "juliabarett", "Miss Barrett"], 1),
        (["Mr. Fram", "mrfram", "mrsfram"], 2),
        (["Tina Collins", "Brenda Collins", "Tina"], 2),
    ],
)
def test_fused_and_plain_names_meet(names, people):
    roster = Roster()
    assert (
        len({roster.meet(Name.parse(one.replace(".", "").split()), one, 0).id for one in names})
        == people
    )


def test_a_full_roster_forgets_a_passer_by_first():
    roster = Roster()
    for segment in range(3 * CAPACITY):
        regular = roster.meet(Name("", ("grissom",)), "Grissom", segment)
        roster.meet(Name("", (f"p{segment}",)), "Someone", segment)
    assert (regular.id, len(roster.people)) == (1, CAPACITY)


@pytest.mark.parametrize(
    "path", ["formats/screenplain/Big-Fish.fountain", "pdnc/DaisyMiller/novel_text.txt"]
)
def test_nobody_did_it_where_there_is_no_crime(data, path):
    *_, last = Detective().read_story(read_story(data / path))
    assert last.p_nobody > 0.5 > max(one.p for one in last.suspects)
