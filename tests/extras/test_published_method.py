"""The published method with its real models. Imports wait, since the extra may be absent."""

import json

import numpy as np
import onnx
import pytest
from PIL import Image

import castlist
from castlist import ModelError, Settings, Story
from castlist.baselines.liu_keller.clustering import k_means
from castlist.baselines.liu_keller.wordnet import WordNet
from castlist.methods import build_pipeline
from castlist.stages import FACE
from helpers import ASTRONAUT, CAT, CLOSE_UP, EXAMPLE, chains, run

pytestmark = pytest.mark.extras


@pytest.mark.parametrize(
    ("noun", "kind"),
    [("bride", "person"), ("dog", "animal"), ("truck", "vehicle"), ("cake", None), ("zzz", None)],
)
def test_wordnet(noun, kind):
    assert WordNet().kind(noun) == kind


def test_mentions_are_nouns_and_pronouns_that_pass_the_filter():
    story = Story.from_text("The bride cut her cake. The team fed the dogs. It rained.")
    cast = castlist.analyze(story, Settings(method="paper"))
    assert chains(cast) == [["bride", "her"], ["team"], ["dogs"]]
    assert [(one.kind, one.number) for one in cast.characters] == [
        ("person", "single"),
        ("person", "group"),
        ("animal", "plural"),
    ]


def test_k_means_finds_the_number_of_clusters():
    points = np.random.default_rng(0).normal(np.repeat(np.eye(3, 16) * 9, 6, 0))
    assert [len(set(k_means(points)[n : n + 6])) for n in (0, 6, 12)] == [1, 1, 1]
    assert len(set(k_means(points))) == 3


@pytest.mark.parametrize(("points", "count"), [([[1]], 1), ([[1], [2]], 2), ([[1]] * 4, 1)])
def test_k_means_with_fewer_than_three_faces(points, count):
    labels = k_means(np.array(points, "f4"))
    assert (len(labels), len(set(labels))) == (len(points), count)


@pytest.mark.parametrize("similarity", ["distribution", "clip"])
def test_the_method_from_the_command_line(tmp_path, similarity):
    result = run(
        "analyze", EXAMPLE, "--method", "paper", "--similarity", similarity, "--out", tmp_path
    )
    assert result.returncode == 0, result.stderr
    characters = json.loads((tmp_path / "launch-day.cast.json").read_bytes())["characters"]
    assert characters[0]["name"] == "Nora"
    boxes = [box["xyxy"] for one in characters for box in one["appearances"] if box["segment"] == 0]
    assert pytest.approx([180, 65, 275, 180], abs=20) in boxes


def test_a_picture_without_a_face():
    story = Story.from_pictures([Image.new("RGB", size) for size in ((1, 1), (800, 12), (99, 99))])
    assert castlist.analyze(story, Settings(method="paper")).characters == ()


def test_vggface2_weights_are_loaded_from_torchs_cache(tmp_path, monkeypatch):
    """The weights here are random: this checks the loading and the shapes, not the accuracy."""
    import torch
    from facenet_pytorch import InceptionResnetV1

    (tmp_path / "checkpoints").mkdir()
    weights = InceptionResnetV1(classify=True, num_classes=8631).state_dict()
    torch.save(weights, tmp_path / "checkpoints/20180402-114759-vggface2.pt")
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    vision = build_pipeline(Settings(vision="paper", face_features="vggface2")).vision
    seen = vision.see(Story.from_pictures([ASTRONAUT, CLOSE_UP]))
    assert seen.looks["vggface2"].shape == (len(seen.figures), 512)
    assert {figure.segment for figure in seen.figures} == {0, 1}


def test_a_users_face_model_gets_aligned_faces(tmp_path):
    """The model is a blur, so two views of a face agree only if they were aligned."""
    blur = """<ir_version: 9, opset_import: ["" : 18]>
        blur (float[1,3,112,112] x) => (float[1,3,14,14] y)
        { y = AveragePool <kernel_shape = [8, 8], strides = [8, 8]> (x) }"""
    onnx.save(onnx.parser.parse_model(blur), tmp_path / "blur.onnx")
    tilted = Image.open(CLOSE_UP).rotate(15, Image.Resampling.BICUBIC)
    vision = build_pipeline(Settings(face_model=str(tmp_path))).vision
    upright, turned, cat = vision.see(Story.from_pictures([ASTRONAUT, tilted, CAT])).looks[FACE]
    assert upright @ turned > 0.95
    assert not cat.any()
    with pytest.raises(ModelError, match="face model cannot be loaded"):
        build_pipeline(Settings(face_model=str(tmp_path / "absent.onnx")))
