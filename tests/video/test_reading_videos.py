"""Where a video's words come from."""

import av
import pytest

import castlist
from castlist import InputError
from castlist.readers.companions import find_companions, read_portraits
from helpers import ASTRONAUT
from videos import MILLISECOND, hold, srt, write_video


def said(story):
    return [(one.speaker, one.text, one.time) for one in story.segments]


def tracks(*written):
    """Each is a codec, a language, a disposition and the bytes of one cue from 1 to 2 s."""

    def prepare(container, _):
        for codec, language, disposition, data in written:
            stream = container.add_mux_stream(codec)
            stream.metadata["language"], stream.time_base = language, MILLISECOND
            stream.disposition = disposition
            packet = av.Packet(data)
            packet.stream, packet.time_base = stream, MILLISECOND
            packet.pts = packet.dts = packet.duration = 1000
            yield packet

    return prepare


@pytest.mark.parametrize(
    ("name", "codec", "data", "speaker"),
    [
        ("a.mkv", "subrip", "<i>Zoë, wait,</i>\nplease.".encode(), None),
        ("a.mkv", "ass", "0,0,Default,Ida,0,0,0,,{\\i1}Zoë, wait,\\Nplease.".encode(), "Ida"),
        ("a.mp4", "mov_text", b"\0\x13" + "Zoë, wait,\nplease.".encode(), None),
    ],
)
def test_the_whole_english_track_is_read(tmp_path, name, codec, data, speaker):
    other = data.replace(b"wait", b"halt")
    forced = av.stream.Disposition.forced
    prepare = tracks(
        (codec, "ger", 0, other), (codec, "eng", forced, other), (codec, "eng", 0, data)
    )
    path = write_video(tmp_path / name, hold("red", 3), prepare=prepare)
    assert said(castlist.read_video(path)) == [(speaker, "Zoë, wait, please.", (1, 2))]


def test_a_video_without_words_says_why(tmp_path, caplog):
    prepare = tracks(("subrip", "ger", 0, b"Halt!"))
    path = write_video(tmp_path / "a.mkv", hold("red", 3), prepare=prepare)
    assert said(castlist.read_video(path)) == []
    assert "its subtitles are not in English, and it has no sound" in caplog.text


def test_without_the_speech_extra_only_the_pictures_are_used(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("castlist.speech.installed", lambda: False)
    path = write_video(tmp_path / "a.mp4", hold("red", 1), sound=[0.1] * 16_000)
    assert said(castlist.read_video(path)) == []
    assert ".[speech]" in caplog.text


@pytest.mark.parametrize(
    ("video", "beside", "expected"),
    [
        ("ep1.mp4", "ep1.SRT ep10.srt ep2.srt ep1.speakers.vtt", "ep1.SRT"),
        ("ep1.mp4", "ep1.de.srt ep1.srt ep1.en.srt ep1.en.forced.srt", "ep1.en.srt ep1.srt"),
        ("ep1.mp4", "ep1.srt ep1.vtt ._ep1.ass", "ep1.vtt ep1.srt"),
        ("tour-video.mp4", "tour-captions.vtt tour2-captions.vtt", "tour-captions.vtt"),
        ("[HD]é.mkv", "[hd]e\u0301.English.SDH.srt", "[hd]e\u0301.English.SDH.srt"),
    ],
)
def test_subtitles_are_found_beside_the_video(tmp_path, video, beside, expected):
    for name in beside.split():
        (tmp_path / name).touch()
    assert [one.name for one in find_companions(tmp_path / video).subtitles] == expected.split()


def test_a_screenplay_beside_the_video_gives_the_speakers_and_notes_do_not(tmp_path):
    path = write_video(tmp_path / "a.mp4", hold("red", 6))
    lines = "Where did you leave the boat?", "Down by the old harbour wall."
    (tmp_path / "a.srt").write_text(srt((1, 2, lines[0]), (4, 5, lines[1])))
    (tmp_path / "a.txt").write_text("Digitised from the second reel.")
    assert [one.speaker for one in castlist.read_video(path).segments] == [None, None]
    script = "EXT. QUAY - DAY\n\nIDA\n{}\n\nTom points.\n\nTOM\n{}\n".format(*lines)
    (tmp_path / "a.fountain").write_text(script)
    first, between, last = said(castlist.read_video(path))
    assert (first, last) == (("IDA", lines[0], (1, 2)), ("TOM", lines[1], (4, 5)))
    assert between[:2] == (None, "Tom points.")
    assert 2 <= between[2][0] < between[2][1] <= 4


def test_files_given_in_the_wrong_role_are_refused(tmp_path):
    path, script = write_video(tmp_path / "a.mp4", hold("red", 1)), tmp_path / "b.fountain"
    script.write_text("IDA\nHello there.\n")
    with pytest.raises(InputError, match="have no times"):
        castlist.read_video(path, subtitles=script)
    with pytest.raises(InputError, match="no words to align"):
        castlist.read_video(path, screenplay=script)
    with pytest.raises(InputError, match="no such folder"):
        castlist.read_video(path, portraits=tmp_path / "nobody")
    with pytest.raises(InputError, match="not a video"):
        castlist.read_video(script, subtitles=script)


def test_portraits_are_named_by_their_files_or_folders(tmp_path):
    (tmp_path / "Tom").mkdir()
    for name in ("Cop 1.jpg", "Ida_Hale (2).JPG", "Tom/IMG_7.jpg", "._Ida.jpg", "notes.txt"):
        (tmp_path / name).write_bytes(ASTRONAUT.read_bytes())
    assert [name for name, _ in read_portraits(tmp_path)] == ["Cop 1", "Ida Hale", "Tom"]
