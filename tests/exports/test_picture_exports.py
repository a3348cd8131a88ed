"""COCO and the generators' lines, and how the command finds pictures and guards files."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from exported import NOBODY, STORED, exported, filmed, renamed
from PIL import ExifTags, Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import castlist
from castlist import InputError, OutputError
from castlist.exports.album import find_album
from castlist.exports.formats import export
from castlist.readers.cast_file import read_cast
from castlist.runtime.store import Store
from castlist.vision.phrases import PhraseMatcher
from helpers import EXAMPLE, labelled, run
from videos import hold, write_video

CAST = read_cast(STORED)
BOXED = labelled("{A Tom} waved.", boxes={"A": [(0, (0, 0, 40, 40))]})


def colour(path, place=(5, 5)):
    with Image.open(path) as image:
        return "RGB"[np.argmax(image.getpixel(place))]


def photo(path, fill="red", size=(100, 100)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size, fill).save(path)
    return path


def with_images(cast, *images, **changes):
    pairs = zip(cast.segments, images, strict=True)
    return replace(cast, segments=tuple(replace(one, image=i, **changes) for one, i in pairs))


def test_coco(tmp_path):
    out = exported(
        tmp_path, "coco", pictures=EXAMPLE.parent, a=renamed(CAST, "🚀"), b=NOBODY, c=CAST
    )
    coco = COCO(out / "coco.json")
    assert [one["segment"] for one in coco.imgs.values()] == [0, 1, 3, 4] * 2
    for one in coco.imgs.values():
        with Image.open(out / "images" / one["file_name"]) as image:
            assert image.size == (one["width"], one["height"]) == CAST.segments[one["segment"]].size
    [nora] = coco.imgToAnns[1]
    assert (nora["bbox"], nora["area"]) == ([21, 13, 345, 498], 345 * 498)
    assert (nora["name"], nora["characters"], nora["identity"]) == ("🚀", ["c1", "c3"], "i1")
    animals = coco.loadAnns(coco.getAnnIds(catIds=coco.getCatIds("animal")))
    assert [one["name"] for one in animals] == ["a cat"] * 2
    keys = "image_id", "category_id", "bbox"
    found = [{"score": 1, **{key: one[key] for key in keys}} for one in coco.anns.values()]
    scoring = COCOeval(coco, coco.loadRes(found), "bbox")
    scoring.evaluate(), scoring.accumulate(), scoring.summarize()
    assert scoring.stats[0] == pytest.approx(1)


def test_nobody_in_no_picture(tmp_path):
    out = exported(tmp_path, "coco", "jsonl", a=NOBODY)
    assert COCO(out / "coco.json").getImgIds() == []
    assert json.loads((out / "stories.jsonl").read_bytes())["characters"] == []


def test_a_turned_photo_is_written_upright_without_its_metadata(tmp_path):
    upright, exif = Image.new("RGB", (60, 100), "blue"), Image.Exif()
    upright.paste("red", (0, 0, 40, 40))
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "secret"
    upright.rotate(90, expand=True).save(tmp_path / "a.jpg", exif=exif, comment="secret")
    cast = with_images(BOXED, str(tmp_path / "a.jpg"), size=(60, 100))
    written = exported(tmp_path, "coco", a=cast) / "images/a/0.jpg"
    assert [colour(written, place) for place in ((5, 5), (55, 5), (5, 95))] == ["R", "B", "B"]
    assert b"secret" not in written.read_bytes()


def test_the_command_analyses_a_story_and_feeds_a_generator(launch_day, tmp_path):
    result = run("export", EXAMPLE, "--to", "jsonl", "--to", "csv", "--out", tmp_path)
    assert result.returncode == 0, result.stderr
    assert "mentions.csv" in result.stdout
    [story] = map(json.loads, (tmp_path / "stories.jsonl").read_text().splitlines())
    assert story["segments"][0]["tagged"].startswith("<c1>Nora</c1> put on <c1>her</c1> orange")
    assert [one["image"] for one in story["pictures"]] == [f"{n}.jpg" for n in range(1, 6)]
    people = {one["name"]: one for one in story["characters"]}
    assert list(people) == [one.name for one in launch_day.characters]
    assert people["Nora"]["present"] == [True, False, False, True, False]
    assert people["Nora"]["mentioned"] == [0, 2, 3, 4]
    assert (people["Narrator"]["crops"], people["Narrator"]["embedding"]) == ([], None)
    for crop, box in zip(
        people["Nora"]["crops"], launch_day.characters[0].appearances, strict=True
    ):
        with Image.open(tmp_path / crop["file"]) as image:
            source = Image.open(EXAMPLE / story["pictures"][crop["picture"]]["image"])
            assert np.abs(np.int16(image) - np.int16(source.crop(box.xyxy))).mean() < 3
    vectors = np.array(
        [people[name]["embedding"] for name in ("Nora", "Her cat", "a photographer")]
    )
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-3)
    phrases = PhraseMatcher(Store(False)).phrases(["an astronaut", "a cat", "a man with a camera"])
    assert (vectors @ phrases.T).argmax(1).tolist() == [0, 1, 2]


def test_a_video_gives_the_frames_at_its_boxes_times(tmp_path):
    out = exported(tmp_path, "coco", "jsonl", a=filmed(tmp_path / "a.mp4"))
    images = COCO(out / "coco.json").imgs.values()
    shown = [(one["time"], colour(out / "images" / one["file_name"])) for one in images]
    assert shown == [(0.5, "R"), (1.5, "B")]
    story = json.loads((out / "stories.jsonl").read_bytes())
    crops = story["characters"][0]["crops"]
    times = [story["pictures"][one["picture"]]["time"] for one in crops]
    assert list(zip(times, [colour(out / one["file"]) for one in crops], strict=True)) == shown


def test_a_moved_video_is_found_and_another_is_refused(tmp_path):
    cast = filmed(tmp_path / "a.mp4")
    (tmp_path / "new").mkdir()
    moved = shutil.move(tmp_path / "a.mp4", tmp_path / "new/a.mp4")
    for where in (moved, moved.parent):
        assert find_album(cast, "a", where, "").video == moved
    for where, message in [
        (None, "a.mp4.*not there"),
        (write_video(tmp_path / "b.mp4", hold("red", 2, size=(80, 60))), "80×60.*160×120"),
        (write_video(tmp_path / "c.mp4", hold("red", 5)), "lasts [45]"),
    ]:
        with pytest.raises(InputError, match=message):
            find_album(cast, "a", where, "")


@pytest.mark.parametrize(
    ("written", "where", "found"),
    [
        ("a.jpg", "trip", "trip/a.jpg"),
        ("a.jpg", ".", "trip/a.jpg"),
        ("a.jpg", "trip.json", "a.jpg"),
        ("trip/a.jpg", "trip.json", "trip/a.jpg"),
        ("trip/a.jpg", "trip", "trip/a.jpg"),
        ("/gone/a.jpg", "trip", "trip/a.jpg"),
        ("C:\\gone\\a.jpg", "trip", "trip/a.jpg"),
    ],
)
def test_where_pictures_are_looked_for(written, where, found, tmp_path):
    for name in ("a.jpg", "trip/a.jpg", "trip/trip/b.jpg"):
        photo(tmp_path / name)
    (tmp_path / "trip.json").touch()
    album = find_album(with_images(BOXED, written), "trip", tmp_path / where, "")
    assert album.photos == {0: tmp_path / found}


@pytest.mark.parametrize(
    ("images", "message"),
    [
        (("a.jpg", "gone.jpg"), "gone.jpg: .*not there"),
        (("a.jpg", "small.jpg"), "small.jpg: it is 50×50, and the boxes of a are on 100×100"),
        (("x/a.jpg", "y/a.jpg"), "not there"),
        (("a.jpg", "x" * 300), "not there"),
        (("a.jpg", None), "segment 1 is in no file"),
        (("a.jpg", "cut.jpg"), "cut.jpg: .*cut short"),
    ],
)
def test_a_bad_picture_is_named_and_nothing_is_written(images, message, tmp_path):
    photo(tmp_path / "small.jpg", size=(50, 50))
    (tmp_path / "cut.jpg").write_bytes(photo(tmp_path / "a.jpg").read_bytes()[:-60])
    cast = with_images(labelled("One.", "Two."), *images)
    with pytest.raises(InputError, match=message):
        exported(tmp_path, "csv", "coco", pictures=tmp_path, a=cast)
    assert not (tmp_path / "out").exists()


def test_the_command_does_not_guess_the_folder_of_the_pictures(tmp_path):
    castlist.save_cast(BOXED, tmp_path / "a.cast.json")
    photo(tmp_path / "a.jpg")
    result = run("export", tmp_path / "a.cast.json", "--to", "coco", "--out", tmp_path / "out")
    assert result.returncode == 2
    [message] = result.stderr.splitlines()
    assert "--pictures" in message


def test_a_folder_of_casts_each_with_its_own_album(tmp_path):
    for name, fill in (("one", "red"), ("two", "blue")):
        castlist.save_cast(BOXED, tmp_path / f"casts/{name}.cast.json")
        photo(tmp_path / f"albums/{name}/a.jpg", fill)
    (tmp_path / "casts/._one.cast.json").write_bytes(b"\0\5")
    inputs, out = [tmp_path / "casts", tmp_path / "casts/one.cast.json"], tmp_path / "out"
    files = export(inputs, ["coco", "coco"], out, analyze=None, pictures=tmp_path / "albums")
    assert files == ["images/one/0.jpg", "images/two/0.jpg", "coco.json"]
    assert [colour(out / file) for file in files[:2]] == ["R", "B"]


def test_two_casts_of_one_name_are_refused(tmp_path):
    inputs = [shutil.copy(STORED, tmp_path / name) for name in ("a.cast.json", "A.json")]
    assert export(inputs[1:], ["gexf"], tmp_path, analyze=None) == ["A.gexf"]
    with pytest.raises(InputError, match="same name"):
        export(inputs, ["gexf"], tmp_path, analyze=None)


def test_an_edited_file_is_kept_unless_asked_and_an_input_always(tmp_path):
    for _ in range(2):
        export([STORED], ["csv"], tmp_path, analyze=None)
    (tmp_path / "characters.csv").unlink()
    (edited := tmp_path / "mentions.csv").write_text("text\nTom waved.\n")
    with pytest.raises(OutputError, match=r"mentions.csv.*--overwrite"):
        export([STORED], ["csv"], tmp_path, analyze=None)
    with pytest.raises(OutputError, match=r"mentions.csv.*this input"):
        export([edited], ["csv"], tmp_path, analyze=castlist.analyze, overwrite=True)
    assert {one.name for one in tmp_path.iterdir()} == {"appearances.csv", "mentions.csv"}
    assert "Tom" in edited.read_text("utf-8")
    export([STORED], ["csv"], tmp_path, analyze=None, overwrite=True)
    assert "Nora" in edited.read_text("utf-8")
