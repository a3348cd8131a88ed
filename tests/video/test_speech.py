from difflib import SequenceMatcher

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlist import speech
from castlist.errors import InputError, ModelError
from castlist.media.sound import RATE, sound
from castlist.readers.alignment.words import words_of
from castlist.runtime.journal import Journal
from castlist.speech.spectrum import WINDOW, log_mel
from castlist.speech.timing import Word, captions_of
from videos import hold, write_video

SAID = """Web accessibility perspectives. Keyboard compatibility. Not being able to use your
computer because your mouse doesn't work, is frustrating. Many people use only the keyboard to
navigate websites. Either through preference or circumstance."""


def video(path, samples):
    """Only its sound track, which is not compressed."""
    frame = av.AudioFrame.from_ndarray(np.float32(samples)[None], "flt", "mono")
    frame.rate, frame.pts = RATE, 0
    with av.open(path, "w") as container:
        track = container.add_stream("pcm_f32le", RATE, layout="mono")
        container.mux(track.encode(frame) + track.encode())
    return path


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def heard(path, progress=lambda seconds: None):
    """With a journal that no other run has written to."""
    journal = Journal(path, "a test")
    try:
        return speech.transcribe(path, "tiny", progress, journal)
    finally:
        journal.remove()


@pytest.fixture
def talk(data):
    return np.concatenate(list(sound(data / "videos/perspective-video.mp4")))


@pytest.mark.extras
def test_speech_across_two_windows_is_heard_once_and_an_interrupted_run_resumes(talk, tmp_path):
    path = video(tmp_path / "talk.mkv", np.concatenate([silence(22), talk, silence(3)]))
    told = []
    captions = heard(path, told.append)
    found, wanted = (
        [word.key for word in words_of(lines)]
        for lines in ([caption.lines[0] for caption in captions], [SAID])
    )
    assert SequenceMatcher(None, found, wanted).ratio() > 0.9
    [many] = [caption for caption in captions if caption.lines[0].startswith("Many people")]
    assert (captions[0].start, many.start) == pytest.approx((22.3, 32.2), abs=0.8)
    assert told == sorted(told)
    assert told[-1] == pytest.approx(41.5, abs=0.2)

    def interrupt(seconds):
        if seconds:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        speech.transcribe(path, "tiny", interrupt, Journal(path, "a test"))
    resumed = []
    assert heard(path, resumed.append) == captions
    assert resumed == told[1:]


@pytest.mark.extras
def test_silence_noise_and_a_tune_have_no_words(tmp_path):
    rng, time = np.random.default_rng(0), np.arange(WINDOW) / RATE
    pitch = np.repeat(220 * 2 ** (rng.choice([0, 2, 4, 7, 9], 75) / 12), WINDOW // 75)
    tune = sum(np.sin(2 * np.pi * k * pitch * time) / k for k in range(1, 6))
    parts = [silence(30), rng.normal(0, 0.05, WINDOW), 0.2 * tune * np.exp(-5 * (time % 0.4))]
    assert heard(video(tmp_path / "tune.mkv", np.concatenate(parts))) == []


@pytest.mark.extras
def test_a_battle_has_no_words(data):
    assert heard(data / "videos/tears-of-steel-battle-clip-medium.webm") == []


@pytest.mark.extras
def test_the_spectrum_is_that_of_transformers():
    from transformers import WhisperFeatureExtractor

    samples = np.random.default_rng(0).normal(0, 0.1, 3 * RATE).astype(np.float32)
    [wanted] = WhisperFeatureExtractor()(samples, sampling_rate=RATE)["input_features"]
    assert np.abs(log_mel(samples) - wanted).max() < 1e-3


@pytest.mark.extras
def test_a_failed_download_names_the_model(tmp_path, monkeypatch):
    def offline(*arguments, **options):
        raise ConnectionError

    monkeypatch.setenv("CASTLIST_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("castlist.runtime.downloads.downloaded", lambda file: None)
    monkeypatch.setattr("castlist.runtime.downloads.hf_hub_download", offline)
    with pytest.raises(ModelError, match=r"whisper-tiny.*cannot be downloaded.*models fetch"):
        heard(video(tmp_path / "hum.mkv", silence(1) + 0.1))


def test_no_sound_track_has_no_words(tmp_path):
    assert heard(write_video(tmp_path / "mute.mp4", hold("red", 1))) == []


def test_bad_arguments_are_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.mp4"):
        speech.transcribe(tmp_path / "absent.mp4")
    with pytest.raises(ModelError, match="tiny, base, small"):
        speech.transcribe(tmp_path / "absent.mp4", "huge")


def test_another_language_is_left_out_and_all_is_if_most_is(tmp_path, caplog):
    english = {"foreign": False, "captions": [[0, 1, ["Hello."], None]]}
    foreign = {"foreign": True, "captions": []}
    assert len(speech._english([english, foreign], tmp_path)) == 1
    assert "30 seconds of speech in another language" in caplog.text
    assert speech._english([english, foreign, foreign], tmp_path) == []


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Run! (door slams) Mr. Hale is here.", ["Run!", "Mr. Hale is here."]),
        ("[MUSIC PLAYING] ♪ la la la ♪ Stop. *sighs*", ["Stop."]),
        ("... [wind", []),
    ],
)
def test_sounds_and_songs_are_no_speech(written, said):
    words = [Word(text, at, at + 0.5, 0) for at, text in enumerate(written.split())]
    assert [caption.lines[0] for caption in captions_of(words, 0)] == said


def test_a_caption_does_not_take_in_the_silence_around_it():
    [caption] = captions_of([Word("Who's", 0, 12, 0), Word("there?", 12, 29, 0)], 60)
    assert (caption.start, caption.end) == (71.4, 73.2)


@given(st.lists(st.integers(0, WINDOW), max_size=8), st.lists(st.integers(0, WINDOW), max_size=6))
def test_windows_are_those_of_the_whole_sound(lengths, steps):
    whole = np.arange(sum(lengths), dtype=np.float32)
    track = speech._Track(np.split(whole, np.cumsum(lengths, dtype=int)))
    for start in np.cumsum(steps, dtype=int) * 2:
        assert np.array_equal(track.window(start), whole[start : start + WINDOW])
