import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlist import InputError, Segment, Settings, Story
from castlist.readers import read_story
from castlist.readers.files import read_text

TEXT = "Zoë said, “It’s José’s café.”"


def folder(path, *names, captions=None):
    for name in names:
        (path / name).touch()
    if captions is not None:
        (path / "story.txt").write_bytes(captions.encode())
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", [TEXT, "Zoë ran.", "Hi", "Tom paid £5 — or was it €5?"])
def test_encodings(tmp_path, encoding, text):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    (tmp_path / "a.json").write_bytes(f'{{"segments": [{{"text": "{text}"}}]}}'.encode(encoding))
    assert read_story(tmp_path / "a.txt").text == read_story(tmp_path / "a.json").text == text


@given(st.text(st.characters(codec="utf-8", exclude_categories=["C"]), min_size=1))
def test_utf_8_is_never_taken_for_anything_else(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "any.txt").write_bytes(text.encode())
    assert read_text(path) == text


def test_a_story_file_keeps_its_segments_one_for_one(tmp_path):
    segments = [
        {"text": " Tom ran. He fell. ", "image": "photos\\1.jpg", "time": [0, 2.5], "note": 1},
        {"image": "2.jpg", "text": None, "speaker": ""},
        {"text": "Ow.", "speaker": "Tom", "scene": 2},
    ]
    (tmp_path / "a.JSON").write_text(json.dumps({"segments": segments}))
    story = read_story(tmp_path / "a.JSON")
    assert story.segments == (
        Segment(" Tom ran. He fell. ", "photos/1.jpg", time=(0, 2.5)),
        Segment("", "2.jpg"),
        Segment("Ow.", speaker="Tom", scene="2"),
    )
    assert story.pictures == {0: tmp_path / "photos/1.jpg", 1: tmp_path / "2.jpg"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ('{"segments": []}', "empty"),
        ('{"segments": [{"text": "  "}]}', "empty"),
        ('{"segments": [\n{"text": "Tom"', "broken at line 2"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ('["Tom ran."]', "the top level is wrong"),
        ('{"story": "Tom ran."}', "segments is wrong"),
        ('{"segments": [{"text": ["Tom"]}]}', r"segments\[0\].text is wrong"),
        ('{"segments": [{"text": "\\ud83d"}]}', r"segments\[0\].text is wrong"),
        ('{"segments": [{"text": "a", "img": "1.jpg"}]}', '"img" should be "image"'),
        ('{"segments": [{"words": "a"}]}', "neither"),
        ('{"segments": [{"text": "a", "time": [2, 1]}]}', "ends before it starts"),
        ('{"segments": [{"text": "a", "time": [NaN, 1]}]}', "finite"),
    ],
)
def test_bad_story_files(tmp_path, content, cause):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(InputError, match=rf"a\.json: .*{cause}"):
        read_story(tmp_path / "a.json")


def test_photos_come_in_natural_order_without_the_systems_files(tmp_path):
    names = "img10.jpg", "IMG2.JPG", "img1.heic", "img1 copy.png", "._img1.jpg", "Thumbs.db"
    story = read_story(folder(tmp_path, *names, "README.txt"))
    assert [one.image for one in story.segments] == ["img1.heic", names[3], "IMG2.JPG", "img10.jpg"]


@pytest.mark.parametrize(
    ("written", "captions"),
    [
        ("a\nb\nc", ["a", "b", "c"]),
        ("\ufeffa \r\nb\r\nc\r\n\r\n", ["a", "b", "c"]),
        ("a\rb\rc\r", ["a", "b", "c"]),
        ("\na\n\nb\n\nc\n", ["a", "b", "c"]),
        ("a\n\nc\n", ["a", "", "c"]),
        ("a\nb\n\n", ["a", "b", ""]),
    ],
)
def test_captions(tmp_path, written, captions):
    story = read_story(folder(tmp_path, "1.jpg", "2.jpg", "3.jpg", captions=written))
    assert [segment.text for segment in story.segments] == captions


@pytest.mark.parametrize(
    ("names", "captions", "cause"),
    [
        (["1.jpg", "2.jpg"], "a\n", "story.txt: the number of captions is 1 and that of photos 2"),
        (["1.jpg"], "a\nb\n", "captions is 2 and that of photos 1"),
        (["1.jpg"], "", "captions file is empty"),
        (["1.jpg", "notes.txt"], "a", "could both be the captions"),
        ([], "a", "no photos"),
    ],
)
def test_bad_folders(tmp_path, names, captions, cause):
    with pytest.raises(InputError, match=cause):
        read_story(folder(tmp_path, *names, captions=captions))


def test_one_story_of_a_vist_file(tmp_path):
    keys = "story_id", "photo_flickr_id", "worker_arranged_photo_order", "text", "original_text"
    rows = [("7", "b", 1, "he won .", "He won."), ("7", "a", 0, "[male] ran .", "Tom ran.")]
    rows.append(("8", "c", 0, "hi", "Hi"))
    path = tmp_path / "sis.json"
    path.write_text(json.dumps({"annotations": [[dict(zip(keys, r, strict=True))] for r in rows]}))
    story = read_story(path, story_id="7", images=folder(tmp_path, "a.jpg", "b.png"))
    assert story.text == "Tom ran. He won."
    assert [picture.name for picture in story.pictures.values()] == ["a.jpg", "b.png"]
    with pytest.raises(InputError, match=r"holds 2 stories.*--story 7"):
        read_story(path)


def test_limits_and_choices():
    with pytest.raises(InputError, match="1,001 pictures and the limit is 1,000"):
        Story.from_pictures(["1.jpg"] * 1001)
    with pytest.raises(InputError, match="the limit is 20,000,000"):
        Story.from_text("a" * 20_000_001)
    with pytest.raises(InputError, match="Use one of auto, cpu, cuda"):
        Settings(device="gpu")
