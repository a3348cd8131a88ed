import json
import shutil
import subprocess
import sys

import onnxruntime
import pytest

from helpers import ASTRONAUT, EXAMPLE, run


def test_the_contract(tmp_path):
    shutil.copy(ASTRONAUT, tmp_path / "é.jpg")
    segments = [{"text": "Nora was ready.", "image": "é.jpg", "speaker": None, "time": [0.0, 2.5]}]
    (tmp_path / "один.json").write_text(json.dumps({"segments": segments}))
    (tmp_path / "two.txt").write_text("[male] waved. he left.")
    out = tmp_path / "new/out"
    result = run("analyze", tmp_path / "один.json", tmp_path / "two.txt", EXAMPLE, "--out", out)
    assert result.returncode == 0, result.stderr
    assert all(word in result.stdout for word in ("Nora", "[male]", "★"))
    assert {path.name for path in out.iterdir()} == {
        stem + suffix
        for stem in ("один", "two", "launch-day")
        for suffix in (".cast.json", ".html")
    }
    cast = json.loads((out / "один.cast.json").read_bytes())
    [nora] = cast.pop("characters")
    segment = {"start": 0, "end": 15, "speaker": None, "scene": None, "image": "é.jpg"}
    assert (cast["format"], cast["text"], cast["quotations"]) == (1, "Nora was ready.", [])
    [written] = cast["segments"]
    assert written | segment | {"time": [0.0, 2.5], "size": [512, 512]} == written
    box = pytest.approx([20, 15, 365, 510], abs=20)
    expected = {"id": "c1", "name": "Nora", "aliases": [], "kind": "person", "number": "single"} | {
        "members": [],
        "mentions": [{"start": 0, "end": 4, "head": [0, 4]}],
        "appearances": [
            {"segment": 0, "xyxy": box, "identity": "i1", "time": None, "during": None}
        ],
    }
    assert {key: nora[key] for key in expected} == expected
    assert 1 <= nora["importance"] <= 5


def test_text_needs_no_picture_model_and_no_network(tmp_path):
    (tmp_path / "a.txt").write_text("Tom waved.")
    cache = tmp_path / "cache"
    offline = {"CASTLIST_CACHE": str(cache), "HF_HOME": str(cache), "HF_HUB_OFFLINE": "1"}
    result = run("analyze", tmp_path / "a.txt", "--out", tmp_path, "--no-report", **offline)
    assert (result.returncode, result.stderr) == (0, "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.cast.json", "a.txt"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "in: there is no such file"),
        ({"in": b" \n"}, "in: the story is empty"),
        ({"in": ASTRONAUT.read_bytes()}, "in: this is not a text file"),
        ({"in.json": b'{"segments": ['}, "in.json: the JSON is broken"),
        ({"in.json": b'{"segments": [{"image": "x.jpg"}]}'}, "x.jpg: there is no such picture"),
        ({"in/1.jpg": ASTRONAUT.read_bytes()[:9000]}, "1.jpg: the picture is damaged or cut short"),
        ({"in/1.jpg": b"", "in/c.txt": b"a\nb"}, "c.txt: the number of captions is 2"),
        ({"in.doc": b"x"}, "in.doc: castlist does not read .doc"),
        ({"in.docx": b"PK"}, "in.docx: this is not a Word document"),
        ({"in.pdf": b"%PDF-1.4 x"}, "in.pdf: this is not a PDF"),
        (
            {"in": "Il fut un temps où seul l'homme présentait les nouvelles.".encode()},
            "not in English",
        ),
    ],
)
@pytest.mark.usefixtures("launch_day")
def test_bad_input_is_one_message_and_no_output(tmp_path, files, message):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    result = run(
        "analyze", tmp_path / next(iter(files), "in").split("/")[0], "--out", tmp_path / "o"
    )
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert message in result.stderr
    assert not (tmp_path / "o").exists()


def test_one_bad_input_does_not_lose_the_others(tmp_path):
    (tmp_path / "good.txt").write_text("Tom waved.")
    result = run("analyze", tmp_path / "bad.txt", tmp_path / "good.txt", "--out", tmp_path / "o")
    assert result.returncode == 2
    assert (tmp_path / "o/good.cast.json").exists()


@pytest.mark.parametrize(
    ("names", "cause"),
    [(["a.txt", "A.json"], "same name"), (["a.json", "a.cast.json"], "replace an input")],
)
def test_results_never_replace_each_other_or_an_input(tmp_path, names, cause):
    for name in names:
        (tmp_path / name).write_text('{"segments": [{"text": "Tom waved."}]}')
    result = run("analyze", *(tmp_path / name for name in names), "--out", tmp_path)
    assert (result.returncode, cause in result.stderr) == (2, True)
    assert {path.name for path in tmp_path.iterdir()} == set(names)


def test_no_file_is_written_unless_both_can_be(tmp_path):
    (tmp_path / "a.txt").write_text("Tom waved.")
    (tmp_path / "a.html").mkdir()
    assert run("analyze", tmp_path / "a.txt", "--out", tmp_path).returncode == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.html", "a.txt"]


@pytest.mark.skipif("CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="CUDA")
def test_asking_for_an_absent_gpu_is_an_error():
    result = run("analyze", EXAMPLE, "--device", "cuda")
    assert (result.returncode, "onnxruntime-gpu" in result.stderr) == (2, True)


def test_help_imports_nothing_heavy():
    code = "import sys, castlist.cli; print({'numpy', 'PIL', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
