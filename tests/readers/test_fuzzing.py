"""A damaged file gives a story or an InputError, and a story gives a cast that is sound."""

import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import castlist
from castlist import InputError
from castlist.readers import read_story
from castlist.readers.cast_file import cast_from
from castlist.writers.results import CAST, results

SCRIPT = """INT. QUAY - NIGHT\n\nIda's dog waits.\n\nIDA (V.O.)\n(quietly)\nWhere is Tom, Ben?\n
EXT. BOAT - DAY\n\nBEN AND TOM (CONT'D)\nHere! I said "go".\n\nCUT TO:\n"""
CUES = "00:00:01{0}000 --> 00:00:02{0}500\n- <i>Tom, wait</i>\n- IDA: [sighs] No...\n\n"
CUES += "00:00:02{0}500 --> 00:00:04{0}000\n<v Ben>...not for her.\n"
SAMPLES = {
    "prose.txt": 'CHAPTER I.\n\n"I am Ida," said Mrs. Hale. “He said ‘go’.”\n\nHer sons left.',
    "screenplay.txt": SCRIPT,
    "transcript.txt": "[Scene: A quay]\n[0:01] IDA: Hi (waves), Tom.\nTOM: Hi.\nIDA: Go.",
    "a.fountain": SCRIPT,
    "a.fdx": '<F><Content><Paragraph Type="Character"><Text>IDA</Text></Paragraph>'
    '<Paragraph Type="Dialogue"><Text>Hi, Tom.</Text></Paragraph></Content></F>',
    "a.srt": "1\n" + CUES.format(","),
    "a.vtt": "WEBVTT\n\n" + CUES.format("."),
    "a.ass": "[Script Info]\n[V4+ Styles]\n[Events]\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,Default,Ida,0,0,0,,{\\i1}Hi,\\NTom.\n",
    "a.csv": 'speaker,text,start,end\nIda,"Hi, Tom.",1:01.5,62\nTom,I left.,63,64\n',
    "episode.tsv": "caseID\tsentID\tspeaker\tword\tkiller_gold\tstart_time\tend_time\n"
    "1\t0\tida\ti\tY\t00:00:01.5\t00:00:02\n1\t1\tNone\ttom\tN\t00:00:03\t00:00:04\n",
    "a.json": '{"segments": [{"text": "I met Tom.", "speaker": "Ida", "time": [0, 2.5]}]}',
    "a.md": "---\ntitle: A\n---\n# One\n\n> *Ida* met [Tom](a).\n",
    "a.html": "<h1>One</h1><p>Ida met <b>Tom</b>.<br><pre> He left.</pre>",
}
ODD = [
    *"\n\r\t\f\0 :()[]{}<>\"'“”&/\\-.,*#^@09é😀\u0301\u2028\ufeffİß",
    "\n\n",
    "&#0;",
    "1e999",
    "I ",
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(["", *ODD])), max_size=6
)


def damaged(text, edits):
    for place, length, put in edits:
        at = int(place * len(text))
        text = text[:at] + put + text[at + length**2 // 12 :]
    return text


def check(path):
    with contextlib.suppress(InputError):
        story = read_story(path)
        cast = castlist.analyze(story)
        assert len(list(castlist.Detective().read_story(story))) == len(story.segments)
        return cast, results(cast, story, path.parent, report=True)
    return None, None


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=25)
@given(EDITS)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, name, edits):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(damaged(SAMPLES[name], edits).encode())
    cast, files = check(path)
    if cast or not edits:
        assert cast_from(json.loads(files[CAST]), path) == cast
