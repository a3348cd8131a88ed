import os

import pytest

from castlist.runtime.journal import Journal


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("CASTLIST_CACHE", str(tmp_path / "cache"))
    (path := tmp_path / "a.mp4").write_text("one")
    return path


def test_two_runs_of_one_job_keep_each_part_once(file):
    one, other = Journal(file, "job"), Journal(file, "job")
    for journal, part in ((one, b"a"), (other, b"a"), (other, b"b"), (one, b"b")):
        journal.add(part)
    assert list(Journal(file, "job").parts()) == [b"a", b"b"]


def test_parts_after_a_gap_are_not_resumed_from(file):
    one = Journal(file, "job")
    one.add(b"a")
    Journal(file, "job").remove()
    one.add(b"b")
    assert list(Journal(file, "job").parts()) == []


def test_another_job_or_a_changed_file_begins_anew(file):
    Journal(file, "job").add(b"a")
    assert list(Journal(file, "other").parts()) == []
    file.write_text("another")
    assert list(Journal(file, "job").parts()) == []


@pytest.mark.parametrize(
    "harm", [lambda p: p.write_bytes(b"damage" * 99), lambda p: os.utime(p, (0, 0))]
)
def test_a_damaged_or_old_journal_is_given_up(file, harm):
    Journal(file, "job").add(b"a")
    [kept] = file.parent.glob("cache/journals/*")
    harm(kept)
    assert list(Journal(file, "job").parts()) == []
