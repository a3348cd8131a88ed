"""castlist audit"""

import json

import pytest

from helpers import CAT, ROOT, run


def test_the_example_is_printed_and_written(tmp_path):
    result = run("audit", ROOT / "examples/candidates.jsonl", "--out", tmp_path)
    assert result.returncode == 0, result.stderr
    assert 'switch: "Peter" takes the place of "Nora" (photos 1, 4)' in result.stdout
    audit = json.loads((tmp_path / "audit.json").read_text())
    careful, careless, vague = audit["systems"]
    assert [one["system"] for one in audit["systems"]] == ["careful", "careless", "vague"]
    assert careful["score"]["low"] > careless["score"]["high"]
    assert f"{careful['score']['value']:.1f} (" in result.stdout
    assert vague["faults"]["protagonist"]["value"] == 100
    assert not any(one["findings"] for one in audit["stories"] if one["system"] == "careful")


@pytest.mark.parametrize(
    ("name", "photo", "cause"),
    [("run.json", "gone.jpg", "no such picture"), ("audit.json", CAT, "replace this input")],
)
def test_bad_input_gives_one_message_and_no_output(tmp_path, name, photo, cause):
    text = json.dumps([{"photos": [str(photo)], "story": "A cat."}])
    (tmp_path / name).write_text(text)
    result = run("audit", tmp_path / name, "--out", tmp_path, "--json")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert name in result.stderr
    assert cause in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]
