"""The parts of the audit that need no model."""

import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from castlist import InputError
from castlist.audit import Finding, StoryAudit, read_candidates
from castlist.audit.placing import captions, place
from castlist.audit.scoring import by_system
from helpers import EXAMPLE

LINE = {"id": 7, "system": "ours", "photos": ["1.jpg", "2.jpg"], "story": ["Zoë ran.", "She won."]}


def written(folder, *lines, name="run.jsonl", encoding="utf-8", end="\n"):
    text = "".join(json.dumps(line, ensure_ascii=False) + end for line in lines)
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n\r\n"), ("utf-16", "\r\n")]
)
def test_json_lines_as_people_save_them(tmp_path, encoding, end):
    [one] = read_candidates(written(tmp_path, LINE, encoding=encoding, end=end))
    assert (one.id, one.system, one.story) == ("7", "ours", LINE["story"])
    assert one.photos == [tmp_path / "1.jpg", tmp_path / "2.jpg"]


def test_a_list_with_other_keys_and_bare_photo_ids(tmp_path):
    path = written(tmp_path, [{"images": [3, "a\\4.png"], "text": "Hi."}], name="gpt.json")
    [one] = read_candidates(path, images=EXAMPLE)
    assert (one.id, one.system, one.story) == ("gpt.json:1", "gpt", ["Hi."])
    assert one.photos == [EXAMPLE / "3.jpg", EXAMPLE / "a/4.png"]


def test_a_story_file_gives_one_caption_a_photo(tmp_path):
    segments = [
        {"text": "A."},
        {"text": "B.", "image": "1.jpg"},
        {"text": "C."},
        {"image": "2.jpg"},
    ]
    [file] = read_candidates(written(tmp_path, {"segments": segments}, name="a.json"))
    [line] = read_candidates(written(tmp_path, {"segments": segments, "system": "x"}))
    assert (file.id, file.system, line.system) == ("a", tmp_path.name, "x")
    assert file.story == line.story == ["A. B. C.", ""]
    assert file.photos == line.photos == [tmp_path / "1.jpg", tmp_path / "2.jpg"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"story": "Hi."}, "photos is wrong"),
        ({"photos": [], "story": "Hi."}, "no list of photos"),
        ({"photos": "1.jpg", "story": "Hi."}, "photos is wrong"),
        ({"photos": ["1.jpg"], "story": None}, "story is wrong"),
        ([], "should be an object"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"run\.jsonl:2: .*{cause}"):
        read_candidates(written(tmp_path, LINE, line))


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (["A ran. B ran.", ""], ["A ran. B ran.", ""]),
        ("A ran. B ran.\r\n\r\nC ran", ["A ran. B ran.", "C ran"]),
        ("we ran . it was fun .", ["we ran .", "it was fun ."]),
        (" ", ["", ""]),
    ],
)
def test_a_story_that_divides_evenly_is_taken_at_its_word(story, expected):
    assert captions(story, np.eye(2), phrases=None) == expected


@given(st.integers(1, 5), st.integers(1, 4), st.integers(0, 999))
def test_sentences_are_placed_in_order_where_they_fit_best(sentences, photos, seed):
    fits = 1.0 * np.random.default_rng(seed).integers(0, 9, (sentences, photos))
    allowed = {
        path: fits[range(sentences), path].sum()
        for path in product(range(photos), repeat=sentences)
        if list(path) == sorted(path) and len(set(path)) == min(sentences, photos)
    }
    assert allowed[tuple(place(fits))] == max(allowed.values())


def scored(system, sequence, score, *faults):
    findings = tuple(Finding(fault, 1, "") for fault in faults)
    return StoryAudit("", system, str(sequence), score, "", findings, {})


def test_systems_are_ranked_by_their_means():
    stories = [scored("a", 1, 20, "number", "number"), scored("a", 2, 40), scored("b", 1, 50)]
    best, other = by_system(stories)
    assert (other.system, other.score, other.faults["number"]) == ("a", (30, 20, 40), (50, 0, 100))
    assert (best.system, best.score) == ("b", (50, 0, 100))  # One sequence gives no interval.


def test_more_stories_about_the_same_photos_do_not_narrow_an_interval():
    stories = [scored("a", sequence, 10 * sequence) for sequence in range(10)]
    [few], [many] = by_system(stories), by_system(stories[::-1] * 20)
    assert few.score == many.score
    assert few.score.low < 35 < 55 < few.score.high
