import base64
import json
from collections import Counter
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from label_studio_sdk.label_interface import LabelInterface
from PIL import ExifTags, Image
from studio import EXPORTS, TICK, annotate, annotation, export, load, predicted, span

from castlist import Cast, Character, Mention, Segment, Story
from castlist.annotation import photo_tasks
from castlist.annotation.folders import read_labels
from castlist.annotation.photo_tasks import photo_project
from castlist.annotation.results import Result
from castlist.cast import CastSegment
from castlist.errors import InputError, OutputError
from castlist.evaluation.vist_character import read_references
from helpers import ASTRONAUT, CAT, EXAMPLE, run, tables


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    (folder / "plain.txt").write_text(
        "Nora met Tom. 🚀🎉\r\nThen he waved.", encoding="utf-8", newline=""
    )
    annotate("photos", EXAMPLE, folder / "plain.txt", "--out", folder / "project")
    return folder / "project"


@pytest.fixture
def tasks(project):
    return load(project / "photos-tasks.json")


def bare_tasks(story, **options):
    files = photo_project({"story": story}, None, characters=2, **options)
    return json.loads(files["photos-tasks.json"]), files


def told(records):
    return {
        label: [one["text"] for one in character["coref"]]
        for label, character in records["gt_char"].items()
    }


def test_the_sdk_accepts_the_config_the_tasks_and_their_one_prediction(project, tasks):
    screen = LabelInterface((project / "photos-config.xml").read_text())
    screen.validate()
    for task in tasks:
        [prediction] = task["predictions"]
        assert screen.validate_task({"data": task["data"]})
        assert screen.validate_prediction(prediction, return_errors=True) == []
    kinds = {one["type"] for one in predicted(tasks[0])}
    assert kinds == {"labels", "rectanglelabels", "rating", "choices"}
    assert screen.validate_region(TICK)
    assert not screen.validate_region(span("mentions", 0, 1, "C99"))


def test_a_confirmed_prediction_comes_back_as_the_cast(project, tasks, launch_day, tmp_path):
    printed = annotate("read", export(tmp_path / "e.json", tasks), "--out", tmp_path / "out")
    assert "Predictions confirmed without a change: 2" in printed
    day, plain = load(tmp_path / "out/labels.json")
    assert day["annotation"] == {"annotator": "1", "prefilled": True, "unchanged": True}
    assert sorted(told(plain).values()) == [["Nora"], ["Tom", "he"]]

    def said(cast):
        return sorted(
            (
                [(mention.start, mention.end) for mention in one.mentions],
                sorted((box.segment, box.xyxy) for box in one.appearances),
                (one.kind, one.number, int(one.importance + 0.5)),
            )
            for one in cast.characters
        )

    reference, _ = read_references(tmp_path / "out/labels.json", images=project / "images")
    assert said(reference.cast) == said(launch_day)


def test_a_real_export_keeps_what_was_moved_added_and_deleted(tmp_path):
    printed = annotate("read", EXPORTS / "photos-1.json", "--out", tmp_path)
    assert printed.splitlines()[:4] == [
        "Skipped or empty annotations, left out: 1",
        "Copies of a prediction that nobody confirmed, left out: 1",
        "Tasks with no annotation, left out: 3",
        "Predictions confirmed without a change: 1",
    ]
    assert "short, annotator 1: characters with no stars, taken as one: 1" in printed
    _, short = load(tmp_path / "labels.json")
    # C3's mention went to C7, and C4's was deleted. Both still have their stars in the export.
    assert told(short) == {
        "C1": ["her"],
        "C2": ["the cat"],
        "C5": ["the> crowd"],
        "C7": ["her friends"],
        "C8": ["Nora"],
    }
    moved, added = short["gt_char"]["C1"], short["gt_char"]["C8"]
    assert moved["bboxes"]["img1"][0]["x"] == 13.822
    assert (added["rating"], added["number"], added["plural"]) == ("4", "group", "yes")
    assert added["bboxes"]["img2"][0]["crowd"]
    assert len(short["gt_char"]["C7"]["bboxes"]["img2"]) == 1


def test_two_annotators_give_agreement(tmp_path):
    annotate("read", EXPORTS / "photos-1.json", EXPORTS / "photos-2.json", "--out", tmp_path)
    [rows] = tables(tmp_path / "annotator-1.json", tmp_path / "annotator-2.json").values()
    assert 50 < rows["Coreference, B³"]["F1"]["value"] < 100


def test_an_unconfirmed_copy_is_no_annotation_but_any_change_makes_one(tasks, tmp_path):
    copied = export(tmp_path / "e.json", tasks, lambda task: [annotation(predicted(task)[::-1])])
    with pytest.raises(InputError, match="nobody confirmed, left out: 2"):
        read_labels([copied])
    export(copied, tasks, lambda task: [annotation(predicted(task)[1:])])
    files, _ = read_labels([copied])
    assert [one["annotation"]["unchanged"] for one in json.loads(files["labels.json"])] == [
        False
    ] * 2


def test_whose_annotation_counts(tmp_path):
    tasks, _ = bare_tasks(Story([Segment("Ann Bob Cy")]))
    ann, bob, cy = ([span("mentions", *at, "C1")] for at in ((0, 3), (4, 7), (8, 10)))

    def names(*exports):
        paths = [
            export(tmp_path / f"{n}.json", tasks, lambda _, own=own: own)
            for n, own in enumerate(exports)
        ]
        files, _ = read_labels(paths)
        return {name[:-5]: told(json.loads(text)[0])["C1"][0] for name, text in files.items()}

    assert names([annotation(bob, minute=5), annotation(ann)]) == {"labels": "Bob"}
    updated = annotation(cy, updated_at="2027-02-01T00:00:00Z")
    assert names([updated], [annotation(ann)]) == {"labels": "Cy"}
    starred = annotation(bob, {"id": 2, "email": "bob@example.org"}, ground_truth=True)
    assert names([annotation(ann), starred]) == {
        "labels": "Bob",
        "annotator-1": "Ann",
        "annotator-2": "Bob",
    }
    two_servers = names([annotation(ann)], [annotation(bob, minute=9)])
    assert two_servers == {"labels": "Ann", "annotator-1.1": "Ann", "annotator-1.2": "Bob"}


@given(st.lists(st.text("ab 🚀é\u0301\r\n\t<&\\", max_size=8), min_size=1, max_size=4))
def test_spans_are_code_points_whatever_comes_before(tmp_path_factory, noise):
    story = Story([Segment(f"{before} Tom") for before in noise])
    ends = [start + len(one.text) for start, one in zip(story.starts, story.segments, strict=True)]
    tom = Character("c1", "Tom", mentions=tuple(Mention(e - 3, e, (e - 3, e)) for e in ends))
    cast = Cast(story.text, CastSegment.of(story, {}), (), (tom,))
    tasks = json.loads(
        photo_project({"s": story}, lambda _: cast, characters=1)["photos-tasks.json"]
    )
    path = export(tmp_path_factory.getbasetemp() / "spans.json", tasks)
    path.write_text(read_labels([path])[0]["labels.json"], encoding="utf-8")
    [reference] = read_references(path)
    assert reference.cast.characters[0].mentions == tom.mentions
    assert reference.story.segments == story.segments


@pytest.mark.parametrize(
    ("value", "box"),
    [
        ((50, 10, 10, 20, 90), (40, 10, 10, 20)),
        ((30, 30, 10, 20, 180), (20, 10, 10, 20)),
        ((-5, 90, 20, 20, 0), (0, 90, 15, 10)),
        ((120, 0, 5, 5, 0), None),
    ],
)
def test_a_turned_or_overhanging_box(value, box):
    value = dict(zip(("x", "y", "width", "height", "rotation"), value, strict=True))
    found = Result(
        type="rectanglelabels", value=value, original_width=200, original_height=100
    ).box()
    assert (found and tuple(found.values())) == box


def test_photos_are_upright_copies_without_metadata(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Secret"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    upright = Image.open(CAT)
    turned = upright.rotate(90, expand=True)
    turned.save(tmp_path / "Secret.jpg", exif=exif, comment="Secret", xmp=b"Secret")
    [task], files = bare_tasks(Story.from_pictures([tmp_path / "Secret.jpg"]))
    jpeg = base64.b64decode(task["data"]["img1"].split(",")[1])
    assert jpeg == files[f"images/{task['data']['img_id'][0]}.jpg"]
    assert b"Secret" not in jpeg + files["photos-tasks.json"].encode()
    shown = Image.open(BytesIO(jpeg))
    assert not shown.getexif()
    assert np.abs(np.subtract(shown, upright, dtype=int)).mean() < 6
    assert "predictions" not in task


def test_words_without_a_photo_join_the_photo_before():
    pairs = ("A.", None), ("B.", CAT), ("C.", None), ("", ASTRONAUT), ("D.", CAT)
    [task], files = bare_tasks(Story([Segment(*one) for one in pairs]), photos_url="/photos/")
    data = task["data"]
    assert (data["sentences"], data["text"]) == (["A. B. C.", "", "D."], "A. B. C.\nD.")
    assert data["img1"] == data["img3"] == f"/photos/{data['img_id'][0]}.jpg"
    assert Counter(name.split("/")[0] for name in files)["images"] == 2


def test_stories_that_do_not_fit(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="it has 6 photos"):
        bare_tasks(Story.from_pictures([CAT] * 6))
    with pytest.raises(InputError, match="the same name"):
        annotate("photos", EXAMPLE, EXAMPLE, "--out", tmp_path)
    monkeypatch.setattr(photo_tasks, "_MOST_EMBEDDED", 1000)
    with pytest.raises(InputError, match="--photos-url"):
        annotate("photos", EXAMPLE, "--no-prefill", "--out", tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"start":3,"end":7', '"start":5,"end":9', "'Nora' is not at code points 5 to 9"),
        ('"start":3,', "", 'the region has no "start"'),
        ('"castlist":"photos",', "", "a task that castlist did not write"),
        ('"data":', '"fields":', "not JSON-MIN"),
        ('"choices":["group"]', '"choices":["many"]', "not one of single, plural, group"),
        ('"to_name":"img2"', '"to_name":"img4"', "no photo of the story"),
    ],
)
def test_a_damaged_export(old, new, message, tmp_path):
    text = json.dumps(load(EXPORTS / "photos-1.json"), separators=(",", ":"))
    (tmp_path / "e.json").write_text(text.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_labels([tmp_path / "e.json"])


def test_nothing_is_overwritten_and_tasks_are_no_export(project, tmp_path):
    with pytest.raises(OutputError, match="not an empty folder"):
        annotate("read", EXPORTS / "photos-1.json", "--out", project)
    result = run("annotate", "read", project / "photos-tasks.json", "--out", tmp_path / "out")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "Tasks with no annotation" in result.stderr
    assert not (tmp_path / "out").exists()
