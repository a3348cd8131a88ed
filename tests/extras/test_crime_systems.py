import json
import random

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from castlist import Detective, InputError, Segment
from castlist.baselines.frermann.inputs import Inputs, respelt
from castlist.cli import app
from castlist.experiments import crimes, systems
from castlist.readers import read_story
from castlist.readers.csi import read_cases
from castlist.settings import Training
from castlist.whodunit.senses import Senses
from helpers import MYSTERY, run, series, tables
from videos import hold, write_video

pytestmark = pytest.mark.extras


def f1(system, cases, inputs):
    said = np.concatenate([system.marks(case, inputs) for case in cases])
    true = np.concatenate([case.labels for case in cases])
    return 2 * (said & true).sum() / (said.sum() + true.sum())


@pytest.mark.parametrize("kind", ["mlp", "lstm"])
@pytest.mark.parametrize("carrier", "TVA")
def test_each_modality_carries_an_answer_that_the_others_lack(tmp_path, kind, carrier):
    cases = read_cases(series(tmp_path, 9, carrier))
    bench = systems.Bench(Training(features=tmp_path, epochs=8))
    for extras in ("", "+V", "+A", "+V+A"):
        score = f1(bench.fit(kind + extras, cases[:7]), cases[7:], bench.inputs)
        assert score > 0.9 if carrier in "T" + extras else score < 0.6, extras


@pytest.mark.parametrize("name", ["crf", "lstm+A"])
def test_a_published_system_is_stored_whole(tmp_path, name):
    training = Training(features=series(tmp_path), epochs=6)
    crimes.train(tmp_path, name, training, model := tmp_path / "model.safetensors")
    unseen = read_cases(series(tmp_path, 2, first=6))[6:]
    assert f1(systems.load(model), unseen, systems.Bench(training).inputs) > 0.9


def test_glove_and_frames(tmp_path):
    (tmp_path / "glove.txt").write_text("saw " + "0.5 " * 50 + "\nother " + "1 " * 50)
    [case] = read_cases(series(tmp_path, 1))
    (tmp_path / "e0").mkdir()
    for number in range(90):
        Image.new("RGB", (32, 32), "red" if number == 10 else "blue").save(
            tmp_path / f"e0/{number}.png"
        )
    inputs = Inputs(tmp_path / "glove.txt", tmp_path, "timm/resnet18.a1_in1k")
    assert inputs.word_vectors(["zebra", "saw"]).sum(1).tolist() == [0, 25]
    frames = inputs.media(case, Senses("V"))
    assert frames.shape == (90, 512)
    assert np.flatnonzero(np.abs(frames - frames[0]).max(1) > 0.01).tolist() == [10]
    with pytest.raises(InputError, match="Give --features"):
        Inputs(None, None, "").media(case, Senses("A"))


def test_the_arrays_give_lightgbms_own_answers():
    import lightgbm

    from castlist.training.crime.boosting import grow

    rows = np.random.default_rng(0).normal(size=(3000, 6)).astype("f4")
    labels = rows[:, 0] * rows[:, 1] + rows[:, 2] > 0.5
    settings = {
        "objective": "binary",
        "max_depth": 3,
        "num_leaves": 8,
        "max_bin": 31,
        "verbose": -1,
    }
    theirs = lightgbm.train(settings, lightgbm.Dataset(rows, labels), 20).predict(
        rows, raw_score=True
    )
    assert grow(rows, labels, 3, 20).logits(rows) == pytest.approx(theirs, abs=1e-4)


def test_the_detective_learns_another_series(tmp_path):
    model = tmp_path / "sweat.safetensors"
    result = run("train", series(tmp_path / "s", 8), "--out", model)
    assert result.returncode == 0, result.stderr
    detective = Detective(model)
    for _ in range(15):
        detective.read("Olga: i saw the murder")
        detective.read("Pavel: i keep sweating")
        verdict = detective.read("Rosa: i saw the murder")
    assert (verdict.suspects[0].name, verdict.mentions_culprit) == ("Pavel", False)
    found = tables(series(tmp_path / "t", 2, first=8), "--model", model)
    assert found["The first suspect is a perpetrator"][model.name]["End"]["value"] == 100


def test_cross_validation_and_a_held_out_set(tmp_path):
    options = (
        "--system",
        "detective",
        "--system",
        "mlp",
        "--seeds",
        2,
        "--epochs",
        5,
        "--robustness",
    )
    found = tables(
        series(tmp_path / "s", 5), *options, "--held-out", series(tmp_path / "t", 1, first=5)
    )
    scores = found["Sentences that mention the perpetrator"]
    for name in ("detective", "detective, renamed", "detective, held out", "mlp", "mlp, held out"):
        assert scores[name]["F1"]["value"] > 80, name
    result = run("evaluate", tmp_path / "s", "--held-out", tmp_path / "s")
    assert (result.returncode, "Keep the two apart" in result.stderr) == (2, True)


def castlist(*arguments):
    """In this process, since PyTorch is slow to import."""
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def verdicts(*arguments):
    return list(map(json.loads, castlist("whodunit", *arguments, "--jsonl").splitlines()))


def film(folder, episode, carrier, turns=15):
    """Three guests say the same. The culprit has a low drone, or else a red room.

    It writes the labels, the video and its subtitles, and returns the culprit and the marks.
    """
    folder.mkdir(exist_ok=True)
    rng, noise = random.Random(episode), np.random.default_rng(episode)
    guests = [one + "bdfgklmnp"[episode] + "ley" for one in ("har", "mor", "win")]
    culprit = rng.choice(guests)
    rows, cues = ["caseID\tsentID\tspeaker\tword\tkiller_gold\tstart_time\tend_time"], ["WEBVTT"]
    frames, sound, marks = [], [], []
    order = [guest for _ in range(turns // 3) for guest in rng.sample(guests, 3)]
    for turn, speaker in enumerate(order):
        guilty = speaker == culprit
        red, drone = (guilty if carrier == one else rng.random() < 0.3 for one in "VA")
        colour = (rng.randrange(150, 250), rng.randrange(60), 30)[:: 1 if red else -1]
        frames += hold(Image.new("RGB", (64, 48), colour), 1, turn, rate=2)
        pitch = rng.uniform(100, 140) if drone else rng.uniform(600, 2000)
        tone = np.sin(2 * np.pi * pitch * np.arange(16_000) / 16_000)
        sound.append(0.2 * tone + noise.normal(0, 0.01, 16_000))
        times = f"00:00:{turn:02}.100", f"00:00:{turn:02}.900"
        lines = ["I saw the murder.", "I called the police.", "I left."]
        cues.append(f"{' --> '.join(times)}\n<v {speaker.title()}>{' '.join(lines)}")
        for line in lines:
            for word in line.lower().strip(".").split():
                cells = "1", str(len(marks)), speaker, word, "NY"[guilty and word == "i"], *times
                rows.append("\t".join(cells))
            marks.append(guilty)
    (folder / f"e{episode}.tsv").write_text("\n".join(rows))
    (folder / f"e{episode}.vtt").write_text("\n\n".join(cues))
    write_video(folder / f"e{episode}.mp4", frames, sound=np.concatenate(sound))
    return culprit.title(), marks


@pytest.fixture(scope="module", params="AV")
def filmed(request, tmp_path_factory):
    """The modality that tells, a series to learn from, and a new episode with its answers."""
    carrier, folder = request.param, tmp_path_factory.mktemp("films")
    for episode in range(5):
        film(folder / "series", episode, carrier)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("castlist.runtime.journal.default_folder", lambda: folder)
        yield carrier, folder / "series", folder / "new/e5.mp4", *film(folder / "new", 5, carrier)


def test_the_lstm_learns_from_videos_and_follows_one(filmed, tmp_path):
    carrier, corpus, video, _, marks = filmed
    model = tmp_path / "lstm.safetensors"
    options = "--videos", corpus, "--frame-model", "facebook/dinov2-small", "--out", model
    castlist("train", corpus, "--system", f"lstm+{carrier}", *options)
    found = verdicts(video, "--model", model, "--out", tmp_path)
    assert [one["mentions_culprit"] for one in found] == marks
    assert list(found[0]) == ["segment", "p_mention", "mentions_culprit"]
    assert (tmp_path / "e5.whodunit.html").read_text("utf-8").count("shaded marked") == sum(marks)
    scored = castlist(
        "evaluate", video.parent, "--model", model, "--videos", video.parent, "--json"
    )
    scores = next(rows for title, rows in json.loads(scored)["tables"].items() if "Sent" in title)
    assert scores[model.name]["F1"]["value"] == 100
    with pytest.raises(InputError, match="Give --videos"):
        castlist("evaluate", video.parent, "--model", model)
    with pytest.raises(InputError, match="Give it a video"):
        castlist("whodunit", MYSTERY, "--model", model)


def test_the_detective_learns_from_videos_and_follows_one(filmed, tmp_path):
    carrier, corpus, video, culprit, marks = filmed
    model = tmp_path / "detective.safetensors"
    castlist(
        "train", corpus, "--videos", corpus, "--system", f"detective+{carrier}", "--out", model
    )
    found = verdicts(video, "--model", model)
    assert [one["mentions_culprit"] for one in found] == marks
    first, second, _ = found[-1]["suspects"]
    assert (first["name"], first["p"] > 2 * second["p"]) == (culprit, True)
    assert all(marks[at] for at in first["evidence"])
    with pytest.raises(InputError, match="Give it a video"):
        Detective(model).read("Ida: I left.")
    if carrier == "A":
        film(tmp_path, 5, carrier, turns=6)
        opening = Detective(model).read_story(read_story(tmp_path / "e5.mp4"))
        assert [one.p_mention for one in opening] == [one["p_mention"] for one in found[:18]]


def test_the_detective_takes_files_of_features_though_no_culprit_has_a_name(tmp_path):
    training = Training(features=series(tmp_path, 5, "A"))
    *learnt, new = read_cases(tmp_path)
    bench = systems.Bench(training)
    detective = bench.fit("detective+time+A", learnt)
    assert [one.mentions_culprit for one in bench.follow(detective, new).verdicts] == new.labels
    (model := tmp_path / "model.safetensors").write_bytes(systems.pack(detective).to_bytes())
    with pytest.raises(InputError, match="Train it with --videos"):
        Detective(model).read("Ida: I left.")
    np.savez(tmp_path / "e4.npz", video=np.zeros((90, 3)))
    with pytest.raises(InputError, match="and of e4 differ in width"):
        systems.Bench(training).fit("mlp+V", [*learnt, new])


@pytest.mark.parametrize("name", ["crf", "mlp", "lstm"])
def test_a_published_system_follows_a_story_as_people_write_it(tmp_path, name):
    model, story = tmp_path / "model.safetensors", tmp_path / "story.txt"
    castlist("train", series(tmp_path), "--system", name, "--epochs", 6, "--out", model)
    story.write_text("OLGA: I saw the murder.\nPAVEL: I keep “sweating”!\n" * 4, "utf-8")
    found = verdicts(story, "--model", model)
    assert [one["mentions_culprit"] for one in found] == [False, True] * 4
    assert "4 of 8 sentences" in castlist("whodunit", story, "--model", model)
    with pytest.raises(InputError, match="no state to save"):
        castlist("whodunit", story, "--model", model, "--save", tmp_path / "state")
    if name == "lstm":  # A sentence at a time, it remembers what it does of a case at once.
        system, case = systems.load(model), read_cases(tmp_path)[0]
        one_by_one = system.follow((one.segment, np.zeros(0, "f4")) for one in case.sentences)
        at_once = system._chances(case, Inputs(None, None, ""))
        assert [chance for chance, _ in one_by_one] == pytest.approx(at_once, abs=1e-5)


def test_words_are_respelt_as_the_corpus_spells_them():
    segment = Segment("Don’t go, Mr. Hale!", speaker="Tina Collins (V.O.)")
    assert respelt(segment) == Segment("do n't go mr hale", speaker="TinaCollins")
    own = respelt(Segment("Go, Mr. Hale!", speaker="Al Fry"), {"mr.", "!", "al fry:"})
    assert own == Segment("go mr. hale !", speaker="Al Fry")
