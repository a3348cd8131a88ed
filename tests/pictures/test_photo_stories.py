"""The real models, end to end."""

import json

import numpy as np
from PIL import Image

import castlist
from castlist import Segment, Settings, Story
from castlist.boxes import iou
from castlist.methods import build_pipeline
from castlist.stages import Constraints, Region, Span
from helpers import ASTRONAUT, CAT, CLOSE_UP, EXAMPLE, PHOTOGRAPHER, ROCKET, named


def segments(character):
    return [one.segment for one in character.appearances]


def test_the_example(launch_day):
    assert launch_day.characters[0].name == "Nora"
    assert {one.name: segments(one) for one in launch_day.characters} == {
        "Nora": [0, 3],
        "a photographer": [1],
        "Her cat": [2],
        "her parents": [],
        "Narrator": [],
    }
    assert "not pictured" in named(launch_day, "Narrator").reasons


def test_the_same_input_gives_the_same_cast(launch_day):
    assert castlist.analyze(EXAMPLE) == launch_day


def test_pictures_alone():
    pictures = [Image.open(ASTRONAUT), str(PHOTOGRAPHER), CAT, CLOSE_UP, ROCKET]
    cast = castlist.analyze(Story.from_pictures(pictures))
    assert segments(cast.characters[0]) == [0, 3]
    assert sorted((one.kind, segments(one)) for one in cast.characters[1:]) == [
        ("animal", [2]),
        ("person", [1]),
    ]


def test_he_and_she_find_their_figures_on_either_side():
    for order, nora_is_left in (
        ((ASTRONAUT, PHOTOGRAPHER), True),
        ((PHOTOGRAPHER, ASTRONAUT), False),
    ):
        both = Image.fromarray(np.hstack([Image.open(path).convert("RGB") for path in order]))
        caption = "Nora smiled as she posed. Sam checked his camera."
        cast = castlist.analyze(Story.from_pictures([both], [caption]))
        nora, sam = (named(cast, name).appearances[0].xyxy[0] for name in ("Nora", "Sam"))
        assert (nora < sam) == nora_is_left


def test_words_without_a_picture_go_with_the_nearest_one():
    cast = castlist.analyze(Story([Segment("Nora smiled."), Segment(image=ASTRONAUT)]))
    assert [(one.name, segments(one)) for one in cast.characters] == [("Nora", [1])]


def test_the_papers_first_figure(data):
    labels = json.loads((data / "figure1/labels.json").read_text())
    photos = [data / "figure1" / image for image in labels["images"]]
    story = Story.from_pictures(photos, labels["sentences"])
    cast = castlist.analyze(story)

    def pictures_right(character, key):
        return [
            box["image"]
            for box in labels["characters"][key]["boxes"]
            for one in character.appearances
            if one.segment == box["image"] and iou(one.xyxy, box["xyxy"]) >= 0.5
        ]

    assert cast.characters[0].name == "Tom"
    assert pictures_right(cast.characters[0], "C1") == [0, 1, 2, 3, 4]
    assert pictures_right(named(cast, "His friends"), "C2") == [1, 1]
    assert pictures_right(named(cast, "Steve"), "C3")[-1] == 4
    bystanders = [box for one in cast.characters for box in one.appearances if box.xyxy[0] > 320]
    assert bystanders == []
    # Far away in the fourth photo, Steve is still a figure that a constraint can give him.
    small = Region(3, tuple(labels["characters"]["C3"]["boxes"][0]["xyxy"]))
    steve = Span(*named(cast, "Steve").mentions[-1].head)
    pinned = build_pipeline(Settings()).analyze(story, Constraints(must_link=[(steve, small)]))
    assert [one.segment for one in named(pinned, "Steve").appearances][-2:] == [3, 4]
