"""Each sentence's sound and frame."""

import tracemalloc

import kaldi_native_fbank as kaldi
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from castlist import InputError, Segment
from castlist.experiments import crimes
from castlist.media.mfcc import STEP, WINDOW, mfccs_at
from castlist.media.sound import RATE
from castlist.readers.csi import read_cases
from castlist.readers.series import find_videos
from castlist.settings import Training
from castlist.story import Footage
from castlist.whodunit.senses import Senses
from castlist.whodunit.sensing import Moments, sense
from helpers import run
from videos import hold, write_video

RED, BLUE = [1, 0, 0], [0, 0, 1]


@pytest.fixture(autouse=True)
def own_journals(tmp_path, monkeypatch):
    monkeypatch.setattr("castlist.runtime.journal.default_folder", lambda: tmp_path)


def tone(pitch, seconds):
    return np.float32(0.3 * np.sin(2 * np.pi * pitch * np.arange(seconds * RATE) / RATE))


NOISE = np.random.default_rng(0).normal(0, 0.02, RATE).astype("f4")
SIGNAL = np.concatenate([tone(np.linspace(100, 3000, RATE), 1) + NOISE + 0.1, 0 * NOISE[:999]])


def colour(_model, frame):
    return np.float32(np.asarray(frame).mean((0, 1)) / 255).round()


def sensed(path, modalities, *times, embed=colour, duration=4):
    moments = [Moments.of(Segment("Hello.", time=time)) for time in times]
    return sense(Footage(path, duration, (160, 120)), moments, Senses(modalities), embed)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Two seconds of red and a low note at 30 fps, then two of blue and a high one at 5."""
    frames = hold("red", 2, rate=30) + hold("blue", 2, 2, rate=5)
    sound = np.concatenate([tone(200, 2), tone(2000, 2)]) + np.tile(NOISE, 4)
    return write_video(tmp_path_factory.mktemp("video") / "a.mp4", frames, sound=sound)


def test_the_mfccs_are_kaldis():
    options = kaldi.MfccOptions()
    options.frame_opts.frame_shift_ms, options.frame_opts.dither, options.energy_floor = 5, 0, 1
    reference = kaldi.OnlineMfcc(options)
    reference.accept_waveform(RATE, (SIGNAL * 2**15).tolist())
    theirs = np.array([reference.get_frame(n) for n in range(reference.num_frames_ready)])
    assert theirs.shape == (208, 13)
    ours = mfccs_at([SIGNAL], (WINDOW + STEP * np.arange(208)) / RATE)
    np.testing.assert_allclose(ours, theirs, atol=2e-3)


@settings(max_examples=30)
@given(
    st.lists(st.integers(0, len(SIGNAL))),
    st.lists(st.floats(-1, 2), min_size=1, max_size=9),
    st.integers(WINDOW, len(SIGNAL)),
)
def test_neither_the_runs_nor_later_sound_change_an_mfcc(cuts, times, end):
    times = np.array(times)
    whole = mfccs_at([np.pad(SIGNAL, (0, RATE))], times)
    np.testing.assert_allclose(mfccs_at(np.split(SIGNAL, sorted(cuts)), times), whole, atol=1e-4)
    heard = times * RATE <= end
    assert (mfccs_at([SIGNAL[:end]], times)[heard] == whole[heard]).all()


def test_an_hour_of_sound_is_never_held():
    tracemalloc.start()
    found = mfccs_at((NOISE.copy() for _ in range(3600)), [0.5, 3599.5, 9999])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
    assert (found[0] == found[1]).all()
    assert not found[2].any()


def test_the_centre_frame_goes_by_time_in_any_order(video):
    rows = sensed(video, "V", (2, 3), (0, 3.9), (1, 3.2), (1, 1), (3.9, 60), (2, 3))
    assert rows.tolist() == [BLUE, RED, BLUE, RED, BLUE, BLUE]


def test_five_sounds_span_the_sentence_and_come_before_its_frame(video):
    low, high, across, beyond = sensed(video, "V+A", (0.5, 1.5), (2.5, 3.5), (0.8, 3.8), (3, 6))
    assert across[65:].tolist() == BLUE

    def is_high(row):
        own = row[:65].reshape(5, 13)
        far = [np.abs(own - one[:65].reshape(5, 13).mean(0)).sum(1) for one in (low, high)]
        return (far[1] < far[0]).tolist()

    assert is_high(across) == [False, False, True, True, True]
    assert is_high(beyond)[:2] == [True, True]
    assert np.abs(beyond[26:65]).max() < 1e-6


def test_what_cannot_be_known(video, tmp_path, caplog):
    rows = sensed(video, "V+A", None, (1, 2), (5, 6))
    assert np.isnan(rows).mean(1).tolist() == [1, 0, 1]
    assert "ends before 1 of the 3 sentences" in caplog.text
    [row] = sensed(write_video(tmp_path / "mute.mp4", hold("red", 1)), "V+A", (0, 1))
    assert (np.isnan(row[:65]).all(), row[65:].tolist()) == (True, RED)
    assert "has no sound" in caplog.text
    with pytest.raises(InputError, match="no sentence has a time within its 4 seconds"):
        sensed(video, "A", None, (5, 6))


def test_an_interrupted_run_goes_on(video, monkeypatch):
    times, seen = [(at / 20, at / 20) for at in range(80)], []

    def embed(model, frame):
        seen.append(frame)
        if len(seen) == 71:
            raise KeyboardInterrupt
        return colour(model, frame)

    with pytest.raises(KeyboardInterrupt):
        sensed(video, "V+A", *times, embed=embed)
    monkeypatch.setattr("castlist.whodunit.sensing.sound", None)
    for _ in range(2):
        assert (
            sensed(video, "V+A", *times, embed=embed)[:, 65:].tolist() == [RED] * 40 + [BLUE] * 40
        )
    assert len(seen) == 71 + 80 - 64


def test_the_corpus_gives_its_own_times(data):
    [case, *_] = read_cases(data / "csi/perpetrator_identification/s01e07.tsv")
    first = case.sentences[0]
    assert Moments.of(first.segment, first.moments) == (
        6.002,
        8.081,
        [6.928, 7.552, 7.605, 8.155, 8.261],
    )


def test_each_episode_has_one_video(tmp_path):
    (tmp_path / "Season 1").mkdir()
    names = ["E1.mp4", "e1 trailer.mp4", "._e1.mp4", "e10.srt", "Season 1/CSI.S01E07.Drops.MKV"]
    for name in names:
        (tmp_path / name).touch()
    found = find_videos(tmp_path, ["e1", "s01e07"])
    assert found == {"e1": tmp_path / names[0], "s01e07": tmp_path / names[-1]}
    with pytest.raises(InputError, match="there is no video of e10, s01e0"):
        find_videos(tmp_path, ["e1", "e10", "s01e0"])
    with pytest.raises(InputError, match="could be the video of s01e07 or of drops"):
        find_videos(tmp_path, ["s01e07", "drops"])
    (tmp_path / "e1.webm").touch()
    with pytest.raises(InputError, match="could both be the video of e1"):
        find_videos(tmp_path, ["e1"])


def test_mistakes_in_asking_for_videos(tmp_path):
    header = "caseID\tsentID\tspeaker\tword\tkiller_gold\tstart_time\tend_time\n"
    (tmp_path / "e1.tsv").write_text(header + "1\t0\tida\ti\tY\t1.5\t2")
    result = run("evaluate", tmp_path, "--system", "detective+A", "--videos", tmp_path)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "there is no video of e1" in result.stderr
    for name, cause in (("detective", "reads only the words"), ("crf+A", "is not a choice")):
        with pytest.raises(InputError, match=cause):
            crimes.train(tmp_path, name, Training(videos=tmp_path), tmp_path / "m.safetensors")
    with pytest.raises(InputError, match="Give only one"):
        Training(videos=tmp_path, features=tmp_path)
