"""Which stories a corpus holds."""

import json
import os
import shutil
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from batch_helpers import write_lines
from hypothesis import example, given
from hypothesis import strategies as st

from castlist.batch.corpus import entries
from castlist.batch.members import line_members, read_member
from castlist.batch.names import file_names
from castlist.batch.on_cores import usable_cores
from castlist.readers import read_story
from helpers import CAT


def found(corpus, *files, images=None):
    """Each story's id, with the names of the files that it is made from."""
    for file in files:
        (corpus / file).parent.mkdir(parents=True, exist_ok=True)
        (corpus / file).touch()
    listed = list(entries(corpus, corpus / "out", images))
    stories = {one.job.id: " ".join(file.name for file in one.files) for one in listed}
    assert len(stories) == len(listed)
    return stories


@pytest.mark.parametrize(
    ("files", "stories"),
    [
        ("a.txt a.md b/a.txt", {"a.txt": "a.txt", "a.md": "a.md", "b/a.txt": "a.txt"}),
        ("a/1.jpg a/2.JPG a/words.txt a/CREDITS.txt", {"a": "1.jpg 2.JPG words.txt"}),
        ("a/1.jpg a/captions.txt a/b.srt", {"a": "1.jpg captions.txt", "a/b.srt": "b.srt"}),
        ("a/b/1.jpg a/c/1.jpg", {"a/b": "1.jpg", "a/c": "1.jpg"}),
        ("a/b.epub a/cover.jpg", {"a/b.epub": "b.epub", "a/cover.jpg": "cover.jpg"}),
        ("1.jpg a.txt", {"1.jpg": "1.jpg", "a.txt": "a.txt"}),
        ("1.jpg captions.txt", {"corpus": "1.jpg captions.txt"}),
        (
            "a.mp4 a.en.srt a.fountain b.srt",
            {"a.mp4": "a.mp4 a.en.srt a.fountain", "b.srt": "b.srt"},
        ),
        ("a.mp4 a.portraits/Ida.jpg", {"a.mp4": "a.mp4 a.portraits Ida.jpg"}),
        ("a.txt a.corrections.toml", {"a.txt": "a.txt a.corrections.toml"}),
        ("a/1.jpg a.corrections.toml", {"a": "1.jpg a.corrections.toml"}),
        ("README.md .a.txt ~$a.docx .git/HEAD a.xlsx a.cast.json a.html", {}),
        ("out/a.txt old/a.html old/.castlist-batch/lock", {}),
    ],
)
def test_the_stories_of_a_folder(tmp_path, files, stories):
    assert found(tmp_path / "corpus", *files.split()) == stories


def test_a_photo_that_a_story_file_names_is_not_a_story(tmp_path):
    (tmp_path / "z").mkdir()
    write_lines(tmp_path / "z/a.json", {"segments": [{"image": "../pool/1.jpg"}]})
    write_lines(tmp_path / "b.jsonl", {"id": 7, "segments": [{"image": "2.jpg"}]})
    (tmp_path / "c.csv").write_text("text,image\nHi.,pool/3.jpg\n")
    assert found(tmp_path, "pool/1.jpg", "2.jpg", "pool/3.jpg") == {
        "z/a.json": "a.json 1.jpg",
        "b.jsonl/7": "2.jpg",
        "c.csv": "c.csv 3.jpg",
    }


def test_links_are_followed_but_not_in_circles_and_pipes_are_left(tmp_path):
    found(tmp_path / "shelf", "a.txt")
    (corpus := tmp_path / "corpus").mkdir()
    (corpus / "shelf").symlink_to(tmp_path / "shelf")
    (corpus / "again").symlink_to(corpus)
    (corpus / "gone.txt").symlink_to("nowhere")
    os.mkfifo(corpus / "pipe.txt")
    assert list(found(corpus)) == ["gone.txt", "shelf/a.txt"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_json_lines_as_people_save_them(tmp_path, encoding, end):
    text = "Zoë said “hello” to her fiancé at the café."
    lines = [json.dumps({"id": 5, "text": text}, ensure_ascii=False), " ", '{"text": "Hi."}']
    (path := tmp_path / "a.jsonl").write_bytes(end.join(lines).encode(encoding))
    read = [(one.id, one.data["text"]) for one in line_members(path)]
    assert read == [("5", text), ("line-3", "Hi.")]


def test_each_story_of_a_vist_file_is_read_as_it_is_alone(tmp_path):
    sentences = [
        [{"story_id": story, "photo_flickr_id": 1, "worker_arranged_photo_order": n, "text": text}]
        for story, n, text in [(8, 1, "he left ."), (9, 0, "we ate ."), (8, 0, "a man came .")]
    ]
    path = write_lines(tmp_path / "sis.json", {"annotations": sentences})
    shutil.copy(CAT, tmp_path / "1.jpg")
    jobs = [one.job for one in entries(path, tmp_path / "out", tmp_path)]
    assert [job.id for job in jobs] == ["8", "9"]
    for job in jobs:
        alone = read_story(path, story_id=job.id, images=tmp_path)
        story = read_member(path, job.data)
        assert (story.text, story.pictures) == (alone.text, alone.pictures)


@given(st.text() | st.text("./\\a :") | st.text("é/", min_size=300))
@example("../../up")
@example("/etc/passwd")
@example("NUL.txt")
@example("\udcff")
def test_any_id_gives_a_name_within_the_folder(story):
    for name in file_names(story):
        for path in (PurePosixPath(name), PureWindowsPath(name)):
            assert not path.anchor
            assert path.as_posix() == name
            assert all(not part.startswith(".") and len(part.encode()) < 230 for part in path.parts)
        assert not name.upper().startswith("NUL.")


def test_a_container_s_quota_limits_the_cores(tmp_path):
    (quota := tmp_path / "cpu.max").write_text("max 100000\n")
    assert usable_cores(quota) == len(os.sched_getaffinity(0))
    quota.write_text("50000 100000\n")
    assert usable_cores(quota) == 1
