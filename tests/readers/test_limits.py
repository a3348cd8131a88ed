"""Past a stated limit a file is refused, under caps on memory and processor time."""

import io
import subprocess
import sys
import zipfile

import pytest
from PIL import Image

from castlist.readers import read_story

resource = pytest.importorskip("resource")


def archive(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as written:
        written.writestr("word/document.xml", content)
    return file.getvalue()


def picture(side):
    file = io.BytesIO()
    Image.new("1", (side, side)).save(file, "PNG")
    return file.getvalue()


def segments(one, count):
    return b'{"segments": [' + b",".join([one] * count) + b"]}"


TOO_MUCH = {
    "text.txt": (lambda: b"Tom waved. " * 2_000_000, "limit is 20,000,000"),
    "segments.json": (lambda: segments(b'{"text":""}', 500_001), "limit of 500,000"),
    "photos.json": (lambda: segments(b'{"image":"a.jpg"}', 1001), "limit is 1,000"),
    "lists.json": (lambda: b"[" + b"[]," * 9_000_000 + b"[]]", "limit is 3,000,000"),
    "rows.csv": (lambda: b"text\n" + b"a\n" * 9_000_000, "limit is 3,000,000"),
    "tags.fdx": (lambda: b"<a>" + b"<b/>" * 9_000_000 + b"</a>", "limit is 3,000,000"),
    "tags.docx": (lambda: archive(b"<w:p/>" * 9_000_000), "limit is 3,000,000"),
    "unpacked.epub": (lambda: archive(bytes(201_000_000)), "limit of 200 MB"),
    "deep.json": (lambda: b"[" * 100_000, "nested too deeply"),
    "deep.html": (lambda: b"Tom waved." + b"<div>" * 3000 + b"Ida left.", "nested too deeply"),
    "deep.md": (lambda: b"Tom waved.\n\n" + b">" * 300 + b" Ida left.", "nested too deeply"),
    "open.fountain": (lambda: b"TOM\nHi " + b"[[" * 150_000, "never closed"),
    "open.srt": (lambda: b"1\n00:00:01,000 --> 00:00:02,000\n" + b"{\\" * 150_000, "never closed"),
    "pixels.png": (lambda: picture(13_000), "150 megapixels"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30,) * 2)


def test_what_is_past_a_limit_is_refused(tmp_path):
    paths = [tmp_path / f"{number}-{name}" for number, name in enumerate(TOO_MUCH)]
    for path, (content, _) in zip(paths, TOO_MUCH.values(), strict=True):
        path.write_bytes(content())
    command = [sys.executable, "-m", "castlist", "analyze", *paths, "--out", tmp_path / "out"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=capped, check=False)
    assert result.returncode == 2
    lines = result.stderr.splitlines()
    for line, (name, (_, cause)) in zip(lines, TOO_MUCH.items(), strict=True):
        assert name in line
        assert cause in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("fonts.html", "".join(f"<font>Tom waved {n}.<br>" for n in range(999)) + "Ida left."),
        ("quoted.md", "Tom waved.\n\n" + "> " * 30 + "Ida left."),
        ("returns.txt", "Tom waved." + "\r" * 300_000 + "Ida left."),
        ("blank.srt", "1\n00:00:01,000 --> 00:00:02,000\nHi." + "\n" * 300_000 + "Ida left."),
        ("open.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n" + "[" * 300_000 + " Ida left."),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_only_odd_is_read_to_its_end(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_story(tmp_path / name).text.endswith("Ida left.")
