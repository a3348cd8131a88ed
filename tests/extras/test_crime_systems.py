import numpy as np
import pytest
from PIL import Image

from castlist import Detective, InputError
from castlist.baselines.frermann.inputs import Inputs
from castlist.experiments import crimes, systems
from castlist.readers.csi import read_cases
from castlist.settings import Training
from helpers import run, series, tables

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
    frames = inputs.media(case, "V")
    assert frames.shape == (90, 512)
    assert np.flatnonzero(np.abs(frames - frames[0]).max(1) > 0.01).tolist() == [10]
    with pytest.raises(InputError, match="Give --features"):
        Inputs(None, None, "").media(case, "A")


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
