"""The cast file opens as it was saved, or says what is wrong with it."""

import json
from functools import reduce
from operator import getitem

import pytest
from exported import STORED

import castlist
from castlist import InputError, Mention, Tie
from castlist.readers.cast_file import read_cast
from castlist.writers.cast_file import cast_json


def within(old, new):
    """Whether all that `old` says is in `new`, which may have more keys."""
    if isinstance(old, dict):
        return all(within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def test_a_file_of_the_first_release_opens_whole():
    cast = read_cast(STORED)
    assert within(json.loads(STORED.read_bytes()), json.loads(cast_json(cast)))
    ben = cast.characters[1]
    assert ben.mentions[0] == Mention(16, 27, (20, 27))
    assert cast.text[16:27] == "her brother"
    assert cast.network[0] == Tie(("c1", "c2"), 2)
    assert (cast.video, ben.screen_time) == (None, None)


def test_a_saved_cast_opens_equal(launch_day, tmp_path):
    castlist.save_cast(launch_day, tmp_path / "a.json")
    assert read_cast(str(tmp_path / "a.json")) == launch_day


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_save_it_again_with_more_keys(encoding, tmp_path):
    data = {**json.loads(STORED.read_bytes()), "note": "mine"}
    text = json.dumps(data, indent=2, ensure_ascii=False)
    (tmp_path / "é.json").write_text(text, encoding, newline="\r\n")
    assert read_cast(tmp_path / "é.json") == read_cast(STORED)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("format", 2, "format 2.*Upgrade castlist"),
        ("format", None, "not a cast file"),
        ("text", "Nora", r"segments\[0\] runs from 0 to 32.*0 to 4"),
        ("segments 1 start", 5, r"segments\[1\] starts before"),
        ("segments 0 size", [0, 5], "no size"),
        ("characters 1 id", "c1", '2 characters have the id "c1"'),
        ("characters 1 kind", "robot", r"characters\[1\].kind is wrong"),
        ("characters 1 importance", float("nan"), "importance is wrong.*finite"),
        ("characters 1 mentions 2 end", 999, r"characters\[1\].mentions\[2\] runs from 33 to 999"),
        ("characters 1 mentions 2 start", -1, "from -1 to 36"),
        ("characters 1 mentions 2 head", [36, 33], r"mentions\[2\].head"),
        ("characters 3 identified 0 end", 999, r"identified\[0\]"),
        ("characters 0 speaks", [6], "segment 6"),
        ("characters 0 appearances 0 segment", -1, "segment -1"),
        ("characters 0 appearances 0 xyxy", [9, 0, 1, 5], "not left, top"),
        ("characters 0 appearances 0 xyxy", [600, 0, 700, 5], "outside its picture"),
        ("characters 2 members", ["c9"], 'members names "c9"'),
        ("quotations 0 end", 999, r"quotations\[0\] runs"),
        ("quotations 0 character", "c9", '"c9"'),
        ("scenes 1 end", 7, r"scenes\[1\] runs"),
        ("scenes 1 present", ["c9"], '"c9"'),
        ("network 0 characters", ["c1", "c9"], '"c9"'),
        ("video", {"file": "a.mp4", "duration": 9, "size": [512, 512]}, "has no time"),
    ],
)
def test_a_fault_is_named_with_its_place(place, value, message, tmp_path):
    data = json.loads(STORED.read_bytes())
    *keys, last = (int(key) if key.isdigit() else key for key in place.split())
    reduce(getitem, keys, data)[last] = value
    (tmp_path / "a.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match=f"a.json: .*{message}"):
        read_cast(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (STORED.read_bytes()[:900], "JSON is broken"),
        (b"[1]", "not a cast file"),
        (b'{"segments": [{"text": "Tom waved."}]}', "not a cast file"),
    ],
    ids=["empty", "cut", "list", "story"],
)
def test_other_files_are_refused(content, message, tmp_path):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_cast(tmp_path / "a.json")
