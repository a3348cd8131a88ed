"""Videos through the real models."""

import json
from itertools import pairwise

import numpy as np
import pytest
import webvtt
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

import castlist
from castlist import Cast, InputError, Segment, Settings, Story, Video
from castlist.cast import CastSegment
from castlist.film import watching
from castlist.film.individuals import join
from castlist.film.tracks import Sight, Track
from castlist.readers import read_story
from castlist.timing import spoken_times
from castlist.vision.looks import unit
from helpers import ASTRONAUT, CAT, PHOTOGRAPHER, named, run
from videos import conversation, framed, hold, srt, write_video

HERS, HIS = ((0, 2), (4, 6)), ((2, 4), (6, 7.8))


def cast_of(video, tmp_path, *cues, **files):
    if cues:
        files["subtitles"] = tmp_path / "words.srt"
        files["subtitles"].write_text(srt(*cues))
    return castlist.analyze(castlist.read_video(video, **files))


def seen(character):
    return tuple((round(start), min(round(end), 7.8)) for start, end in character.on_screen)


def test_tracks_are_joined_across_shots(talk, tmp_path):
    cast = cast_of(talk, tmp_path)
    assert sorted(map(seen, cast.characters)) == [HERS, HIS]
    assert [round(start) for start, _ in cast.video.shots] == [0, 2, 4, 6]
    for one in cast.characters:
        assert one.screen_time == pytest.approx(4, abs=0.25)
        assert (one.first_appearance, one.speaking_time) == (one.on_screen[0][0], 0)
        assert len({box.identity for box in one.appearances}) == 1
        for box in one.appearances:
            start, end = cast.segments[box.segment].time
            assert start <= box.time < end


def test_a_name_called_out_is_the_listener_s_and_the_speaker_is_marked_inferred(talk, tmp_path):
    cues = (0.2, 1.8, "Where were you, Tom?"), (2.2, 3.8, "I was out, Eileen."), (4.2, 5.8, "Good.")
    cast = cast_of(talk, tmp_path, *cues)
    assert (seen(named(cast, "Eileen")), seen(named(cast, "Tom"))) == (HERS, HIS)
    speakers = [(one.speaker, one.speaker_inferred) for one in cast.segments]
    assert speakers == [("Eileen", True), ("Tom", True), ("Eileen", True)]
    assert named(cast, "Eileen").speaking_time == pytest.approx(3.2)


def test_a_reply_is_the_called_one_s_and_a_line_that_names_its_speaker_is_theirs(tmp_path):
    video = write_video(tmp_path / "dark.mp4", hold("black", 9))
    cues = (0, 2, "- Are you there, Tom?\n- Yes."), (3, 4, "Tom is late."), (6, 8, "Hi, I'm Ida.")
    speakers = [one.speaker for one in cast_of(video, tmp_path, *cues).segments]
    assert speakers == [None, "Tom", None, "Ida"]


def test_a_correction_names_someone_in_every_shot_and_in_their_lines(talk, tmp_path):
    (tmp_path / "a.srt").write_text(srt((0.2, 1.8, "Am I late?")))
    (tmp_path / "a.toml").write_text('[[pin]]\nwho = "Eileen"\ntime = 5\n')
    story = castlist.read_video(talk, subtitles=tmp_path / "a.srt")
    cast = castlist.analyze(story, corrections=tmp_path / "a.toml")
    assert (seen(named(cast, "Eileen")), cast.segments[0].speaker) == (HERS, "Eileen")


def test_tracks_are_joined_across_blocks_and_never_with_one_beside_them():
    people = unit(np.random.default_rng(0).normal(size=(3, 64))).astype("f4")
    tracks = [
        Track("person", "person", [Sight(n, n + 1, n, (0, 0, 9, 9))], np.tile(people[who], 2))
        for n in range(700)
        for who in ((0, 0) if n == 650 else (n % 3,))
    ]
    assert sorted(one.seconds for one in join(tracks, range(700))) == [1, 232, 233, 235]


def test_a_commentary_has_no_speaker(talk, tmp_path):
    cast = cast_of(talk, tmp_path, (0, 2, "The launch was at dawn."), (2, 4, "Crowds came early."))
    assert [(one.speaker, one.speaker_inferred) for one in cast.segments] == [(None, False)] * 2


def test_labelled_speakers_are_found_on_screen_though_cues_overlap_or_overrun(talk, tmp_path):
    cues = (0, 2.3, "IDA: Ready?"), (2, 4, "TOM: Nearly."), (4, 6, "IDA: Now."), (6, 30, "TOM: Go.")
    cast = cast_of(talk, tmp_path, *cues, (40, 42, "IDA: Too late."))
    ida, tom = named(cast, "IDA"), named(cast, "TOM")
    assert (seen(ida), seen(tom)) == (HERS, HIS)
    assert (ida.speaking_time, tom.speaking_time) == pytest.approx((4.3, 4), abs=0.25)
    assert not any(one.speaker_inferred for one in cast.segments)
    assert cast.text.endswith("Too late.")


def test_portraits_name_those_who_are_there_and_nobody_else(talk, tmp_path, caplog):
    (folder := tmp_path / "portraits").mkdir()
    framed(ASTRONAUT).crop((60, 0, 300, 260)).save(folder / "Eileen Collins.png")
    framed(PHOTOGRAPHER).crop((0, 20, 280, 280)).save(folder / "Tom.png")
    framed(CAT).save(folder / "Biscuit.png")
    cast = cast_of(talk, tmp_path, (0, 1, "They say that Eileen is ready."), portraits=folder)
    shown = {one.name: seen(one) for one in cast.characters if one.appearances}
    assert shown == {"Eileen": HERS, "Tom": HIS}
    assert "portrait of Biscuit" in caplog.text


def test_boxes_are_of_the_upright_frame_of_a_black_and_white_phone_video(tmp_path):
    upright = Image.new("RGB", (320, 640), "grey")
    upright.paste(ImageOps.grayscale(framed(ASTRONAUT, (320, 320))), (0, 320))
    frames = hold(upright.rotate(90, expand=True), 1)
    path = write_video(
        tmp_path / "a.mov", frames, prepare=lambda _, stream: stream.set_display_rotation(-90)
    )
    cast = castlist.analyze(path)
    [[box]] = [one.appearances for one in cast.characters]
    assert cast.video.size == (320, 640)
    assert 300 < box.xyxy[1] < 370 < 600 < box.xyxy[3] <= 640


def test_an_interrupted_run_goes_on_to_the_same_cast(talk, monkeypatch):
    whole, follow, starts = castlist.analyze(talk), watching.follow, []

    def until_stopped(eyes, take):
        starts.append(take.beats[0].start)
        if stopped and take.beats[0].start >= 4:
            raise KeyboardInterrupt
        return follow(eyes, take)

    monkeypatch.setattr(watching, "follow", until_stopped)
    stopped = True
    with pytest.raises(KeyboardInterrupt):
        castlist.analyze(talk)
    stopped, starts[:] = False, []
    assert castlist.analyze(talk) == whole
    assert sorted(starts) == [4, 6]


def test_the_command_writes_the_speakers_and_leaves_the_subtitles(tmp_path):
    video = conversation(tmp_path / "talk.mp4")
    written = "WEBVTT\n\n00:00.200 --> 00:01.800\n<v Ida &amp;co>Is 1 &lt; 2?\n\n"
    written += "00:02.200 --> 00:03.800\n- I think so.\n\n00:05.000 --> 00:07.000\n- Hm.\n"
    (tmp_path / "talk.vtt").write_text(written)
    assert run("analyze", video, "--out", tmp_path).returncode == 0
    assert (tmp_path / "talk.vtt").read_text() == written
    cues = webvtt.read(tmp_path / "talk.speakers.vtt").captions
    assert cues[1].raw_text == "<v.inferred Unnamed person 2>I think so.</v>"
    again = [(one.text, one.speaker) for one in read_story(tmp_path / "talk.speakers.vtt").segments]
    assert again[1:] == [("I think so.", "Unnamed person 2"), ("Hm.", None)]
    assert again[0][0] == "Is 1 < 2?"
    assert str(tmp_path) not in (tmp_path / "talk.cast.json").read_text()
    verdicts = run("whodunit", video, "--jsonl").stdout.splitlines()
    assert [json.loads(line)["segment"] for line in verdicts] == [0, 1, 2]


@pytest.mark.extras
def test_the_published_method_is_not_for_video(talk):
    with pytest.raises(InputError, match="this is a video"):
        castlist.analyze(talk, Settings(method="paper"))


def test_the_three_women_of_his_girl_friday(data):
    cast = castlist.analyze(data / "videos/friday.mp4")
    shown = [one for one in cast.characters if one.appearances]
    assert [one.screen_time > 4 for one in shown] == [True] * 3
    assert {box.xyxy[1] < 80 for box in named(cast, "Hildy").appearances} == {True}  # She stands.
    assert cast.segments[0].speaker != "Hildy"


def test_they_are_three_whichever_frames_the_cues_choose(data, tmp_path):
    starts = 0, 1.08, 2.76, 3.46, 4.42
    cues = [(start, start + 0.6, "Is he in?") for start in starts]
    cast = cast_of(data / "videos/friday.mp4", tmp_path, *cues)
    assert sum(bool(one.appearances) for one in cast.characters) == 3
    assert not any(one.speaker for one in cast.segments)


def test_nobody_on_screen_speaks_a_voice_over(data):
    cast = castlist.analyze(data / "videos/perspective-video.mp4")
    assert sum(bool(one.appearances) for one in cast.characters) == 2
    assert cast.text.startswith("Web accessibility")
    assert not any(one.speaker for one in cast.segments)


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 5), st.booleans()), min_size=1))
def test_each_sentence_is_spoken_within_its_cue_and_the_video(cues):
    segments = [Segment("Hi.", time=(a, a + b), opens_paragraph=new) for a, b, new in sorted(cues)]
    story = Story(segments)
    cast = Cast(story.text, CastSegment.of(story, {}), video=Video("a.mp4", 10, (9, 9)))
    times = spoken_times(cast)
    for (start, end), segment in zip(times, segments, strict=True):
        assert min(segment.time[0], 10) <= start <= end <= 10
    for (one, before), (other, after) in pairwise(zip(segments, times, strict=True)):
        assert one.time != other.time or one.time[0] == one.time[1] or before[1] <= after[0]
