"""Awkward videos, generated here, through the one door for video."""

import socket
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from castlist import InputError
from castlist.media.frames import decode, frames_at
from castlist.media.sampling import takes
from castlist.media.sound import RATE, sound
from castlist.media.survey import survey
from helpers import ASTRONAUT, CAT, run
from videos import hold, write_video

CONTAINERS = ["mp4", "mkv", "ts"]


def hue(image):
    return "RGB"[int(np.asarray(image).mean((0, 1)).argmax())]


def slowing(start=0.0):
    return hold("red", 2, start, rate=30) + hold("blue", 2, start + 2, rate=5)


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("start", [0, 600])
def test_time_is_the_timestamp_whatever_the_frame_rate(tmp_path, container, start):
    path = write_video(tmp_path / f"a.{container}", slowing(start))
    assert [hue(one) for one in frames_at(path, [0, 1.95, 2.05, 2.5, 99])] == list("RRBBB")
    assert hue(next(frames_at(path, [2.5]))) == "B"
    assert 3.8 <= survey(path).duration <= 4.01


@pytest.mark.parametrize("container", CONTAINERS)
def test_far_frames_are_found_by_seeking(tmp_path, container):
    shades = [(n / 10, Image.new("RGB", (32, 32), (n // 10 * 3,) * 3)) for n in range(800)]
    path = write_video(tmp_path / f"a.{container}", shades)
    found = [one.getpixel((5, 5))[0] / 3 for one in frames_at(path, [30.5, 31.5, 55.5, 79.5])]
    assert found == pytest.approx([30, 31, 55, 79], abs=0.7)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_phone_video_is_turned_upright(tmp_path, degrees):
    upright = Image.new("RGB", (96, 160), "blue")
    upright.paste("red", (0, 0, 48, 80))
    stored = hold(upright.rotate(-degrees, expand=True), 0.5)
    path = write_video(
        tmp_path / "a.mp4", stored, prepare=lambda _, stream: stream.set_display_rotation(degrees)
    )
    [image] = frames_at(path, [0.2])
    assert survey(path).size == image.size == (96, 160)
    assert np.abs(np.subtract(image, upright, dtype=int)).mean() < 8


def test_wide_pixels_are_made_square(tmp_path):
    def widen(_, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    path = write_video(tmp_path / "a.mp4", hold("red", 0.5), prepare=widen)
    assert survey(path).size == next(frames_at(path, [0])).size == (240, 120)


def test_sound_is_in_step_with_the_pictures(tmp_path):
    tone = np.concatenate([np.zeros(44_100), np.sin(np.arange(44_100) / 9) / 2])
    path = write_video(tmp_path / "a.mp4", hold("red", 2), sound=tone, rate=44_100)
    heard = np.concatenate(list(sound(path)))
    assert (np.abs(heard) > 0.2).argmax() / RATE == pytest.approx(1, abs=0.03)
    assert list(sound(write_video(tmp_path / "silent.mp4", hold("red", 1)))) == []


@pytest.fixture(scope="module")
def three_shots(tmp_path_factory):
    """The second is a long pan with a flash in it."""
    first, second = (Image.open(one).convert("RGB").resize((240, 120)) for one in (ASTRONAUT, CAT))
    pan = [(1.5 + n / 20, second.crop((n / 3, 0, n / 3 + 160, 120))) for n in range(220)]
    pan[50] = pan[50][0], Image.new("RGB", (160, 120), "white")
    frames = hold(first.resize((160, 120)), 1.5, rate=20) + pan + hold("green", 1, 12.5, rate=20)
    return write_video(tmp_path_factory.mktemp("shots") / "a.mp4", frames)


def sampled(path, cues=(), start=0.0):
    found = takes(path, 13.5, cues, 64, start)
    return [([beat[:3] for beat in take.beats], take.ends_shot) for take in found]


def test_cuts_are_found_and_a_pan_or_a_flash_is_none(three_shots):
    assert [beats[-1][1] for beats, cut in sampled(three_shots) if cut] == [1.5, 12.5, 13.5]


@settings(max_examples=8)
@given(st.lists(st.integers(0, 140).map(lambda n: n / 10), max_size=12).map(sorted))
def test_beats_tile_the_video_and_a_resumed_pass_gives_the_same(three_shots, cues):
    whole = sampled(three_shots, cues)
    beats = [beat for own, _ in whole for beat in own]
    assert [0, *(end for _, end, _ in beats)] == [*(start for start, _, _ in beats), 13.5]
    assert all(start <= time < end <= start + 1.5 for start, end, time in beats)
    for done in range(1, len(whole) + 1):
        assert sampled(three_shots, cues, whole[done - 1][0][-1][1]) == whole[done:]


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {})]
)
@pytest.mark.parametrize("kept", [0, 0.02, 0.5, 0.8])
def test_a_truncated_file_is_refused(tmp_path, name, options, kept):
    noise = np.random.default_rng(0).integers(0, 255, (40, 48, 48, 3), np.uint8)
    frames = [(n / 10, Image.fromarray(one)) for n, one in enumerate(noise)]
    path = write_video(tmp_path / name, frames, **options)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(InputError, match="cut short"):
        survey(path)


def test_frames_past_the_limit_are_not_decoded(tmp_path, monkeypatch):
    path = write_video(tmp_path / "a.mp4", hold("red", 1))
    monkeypatch.setattr("castlist.media.files.MAX_FRAME_PIXELS", 10_000)
    with pytest.raises(InputError, match="160×120 pixels"):
        survey(path)


def test_sound_alone_is_no_video(tmp_path):
    with av.open(tmp_path / "a.mp4", "w") as container:
        track = container.add_stream("aac", 16_000, layout="mono")
        samples = av.AudioFrame.from_ndarray(np.zeros((1, 8000), "f4"), "flt", "mono")
        samples.rate = 16_000
        container.mux(track.encode(samples) + track.encode())
    with pytest.raises(InputError, match="holds no video"):
        survey(tmp_path / "a.mp4")


def test_a_file_that_is_no_video_gets_one_message_and_no_output(tmp_path):
    (tmp_path / "a.mp4").write_bytes(ASTRONAUT.read_bytes())
    result = run("analyze", tmp_path / "a.mp4", "--out", tmp_path / "out")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "a.mp4: this is not a video" in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "playlist",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile {address}\n",
        "ffconcat version 1.0\nfile other.mp4\n",
    ],
)
def test_an_address_or_file_that_a_video_names_is_never_opened(tmp_path, playlist):
    write_video(tmp_path / "other.mp4", hold("red", 1))
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        (tmp_path / "a.mp4").write_text(playlist.format(address=address))
        with pytest.raises(InputError, match="not a video"):
            next(decode(tmp_path / "a.mp4"))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
