import pytest

from castlist.readers import read_story


def cues(tmp_path, suffix, *texts, newline="\n"):
    """One cue every two seconds."""
    blocks = [
        f"{n + 1}\n00:00:{2 * n:02},000 --> 00:00:{2 * n + 2:02},000\n{text}\n"
        for n, text in enumerate(texts)
    ]
    text = "\n".join(blocks)
    if suffix == "vtt":
        text = "WEBVTT\n\n" + text.replace(",000", ".000") + "\nNOTE Tom wrote this\n"
    (tmp_path / f"a.{suffix}").write_bytes(text.replace("\n", newline).encode())
    return [(s.speaker, s.text, s.time) for s in read_story(tmp_path / f"a.{suffix}").segments]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("suffix", ["srt", "vtt"])
def test_cues_become_sentences(tmp_path, suffix, newline):
    texts = "<i>I saw Mr.</i>", "Marsh at the\ndoor. He &amp; I...", "...left.", "- Why?\n- Rain."
    assert cues(tmp_path, suffix, *texts, newline=newline) == [
        (None, "I saw Mr. Marsh at the door.", (0, 4)),
        (None, "He & I left.", (2, 6)),
        (None, "Why?", (6, 8)),
        (None, "Rain.", (6, 8)),
    ]


@pytest.mark.parametrize(
    "texts",
    [
        ["we went", "we went\nto the", "to the\nold mill"],
        ["we went", "we went to the", "we went to the old mill"],
    ],
)
def test_rolling_repeats_are_removed(tmp_path, texts):
    assert cues(tmp_path, "vtt", *texts) == [(None, "we went to the old mill", (0, 6))]


def test_words_that_are_said_twice_stay(tmp_path):
    assert [text for _, text, _ in cues(tmp_path, "srt", "No!", "No!")] == ["No!", "No!"]


def test_voice_tags_and_labels(tmp_path):
    texts = "<v Ida>Hello.</v><v.loud Ben>Hi.", "How are you?", "[door slams]", "- Fine."
    assert [row[:2] for row in cues(tmp_path, "vtt", *texts)] == [
        ("Ida", "Hello."),
        ("Ben", "Hi."),
        ("Ben", "How are you?"),
        (None, "[door slams]"),
        (None, "Fine."),
    ]
    texts = "IDA: Hello.", "Look: a bird.", "[Alba] Hi.", "[Laughs] No."
    assert [row[:2] for row in cues(tmp_path, "srt", *texts)] == [
        ("IDA", "Hello."),
        (None, "Look: a bird."),
        ("Alba", "Hi."),
        (None, "[Laughs]"),
        (None, "No."),
    ]


def test_ass(tmp_path):
    (tmp_path / "a.ass").write_text(
        "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"
        "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Tom\n"
        "Dialogue: 0,0:00:01.00,0:00:02.50,Default,Ida,0,0,0,,{\\i1}You are\\Nlate.\n"
        "Dialogue: 1,0:00:01.00,0:00:02.50,Default,Ida,0,0,0,,{\\blur2}You are\\Nlate.\n"
    )
    [segment] = read_story(tmp_path / "a.ass").segments
    assert (segment.speaker, segment.text, segment.time) == ("Ida", "You are late.", (1, 2.5))


def test_one_film_in_two_encodings(data):
    one, other = (read_story(data / f"formats/pysrt/{n}.srt") for n in ("utf-8", "windows-1252"))
    assert one.text[:5000] == other.text[:5000]
    assert "ÉVÉNEMENTS" in other.text
