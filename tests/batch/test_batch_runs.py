"""Whole runs, with real workers."""

import os
import resource
import shutil
import signal

import psutil
import pytest
from batch_helpers import Mishaps, contents, expected, listed, tale, until, write_lines, write_tales

from castlist import InputError, ModelError, OutputError, Settings, Story
from castlist.batch.jobs import Options
from castlist.batch.run import Tally, run_batch
from helpers import CAT, ROOT, run


def batch(corpus, out, options=None):
    return run_batch(corpus, out, options, workers=1)


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_folder_gives_the_casts_that_analyze_gives(tmp_path):
    corpus = write_tales(tmp_path / "corpus", ["a.txt", "a.md", "A.txt", "é.txt"])
    (corpus / "album").mkdir()
    shutil.copy(CAT, corpus / "album")
    (corpus / "album/captions.txt").write_text("The cat stared.")
    out = corpus / "out"
    assert batch(corpus, out, Options(report=True)) == Tally(analysed=5)
    index = listed(out)
    assert len({one["cast"].casefold() for one in index}) == 5
    for one in index:
        assert (out / one["cast"]).read_text("utf-8") == expected(corpus / one["id"])
    assert "The cat" in (out / "album.html").read_text("utf-8")
    assert batch(corpus, out, Options(report=True)) == Tally(kept=5)


def test_bad_lines_are_recorded_and_the_rest_go_on(tmp_path):
    corpus = write_lines(
        tmp_path / "a.jsonl",
        {"id": "one", "text": tale(1)},
        '{"text": "Tom',
        {"id": "one", "text": tale(2)},
        {"id": "none", "story": tale(3)},
        [1],
        {"id": "lost", "segments": [{"text": "Hi.", "picture": "gone.jpg"}]},
        {"id": "half", "text": "Tom \ud83d waved."},
        {"id": "../up", "segments": [{"text": tale(4)}]},
    )
    result = run("batch", corpus, "--out", out := tmp_path / "out")
    assert result.returncode == 2
    assert "2 analysed, 0 done before, 6 failed" in result.stdout
    assert len(result.stderr.splitlines()) == 6
    causes = ["2: the JSON is broken at column", "3: its id, one, is also", "4: text is wrong"]
    causes += ["5: the top level", "6: segments[0] is wrong", "7: text is wrong"]
    for failure, cause in zip(listed(out, "failures.jsonl"), causes, strict=True):
        assert f"a.jsonl:{cause}" in failure["error"]
    assert (out / "one.cast.json").read_text() == expected(Story.from_text(tale(1)))
    assert sorted(tmp_path.iterdir()) == [corpus, out]


def test_a_rerun_leaves_what_a_first_run_would(tmp_path):
    corpus = write_tales(tmp_path / "corpus", ["same.txt", "edited.txt", "spoilt.txt", "fixed.txt"])
    write_tales(corpus / "gone", ["a.txt"])
    (corpus / "mended.txt").touch()
    write_lines(corpus / "a.jsonl", {"id": 1, "text": tale(0)}, {"id": 2, "text": tale(2)})
    assert batch(corpus, out := tmp_path / "out") == Tally(analysed=7, failed=1)

    before = (corpus / "edited.txt").stat()
    (corpus / "edited.txt").write_text(tale(2))
    os.utime(corpus / "edited.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    (corpus / "spoilt.txt").write_text("")
    (corpus / "mended.txt").write_text(tale(5))
    shutil.rmtree(corpus / "gone")
    write_lines(corpus / "a.jsonl", {"id": 2, "text": tale(2)}, {"id": 1, "text": tale(0)})
    (corpus / "fixed.corrections.toml").write_text('[[name]]\nwho = "Maya"\nname = "May"\n')
    (corpus / "a-1.corrections.toml").write_text('[[name]]\nwho = "Tom"\nname = "Thomas"\n')
    assert batch(corpus, out) == Tally(kept=2, analysed=4, failed=1)
    batch(corpus, tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh")
    assert '"name":"May"' in contents(out)["fixed.txt.cast.json"]
    assert '"name":"Thomas"' in contents(out)["a.jsonl/1.cast.json"]
    assert not (out / "gone").exists()

    (corpus / "spoilt.txt").unlink()
    assert batch(corpus, out, Options(Settings(ranking="paper"))) == Tally(analysed=6)
    assert not (out / "failures.jsonl").exists()


def test_nobody_s_work_is_lost(tmp_path):
    corpus = write_tales(tmp_path / "corpus", ["a.txt", "b.txt"])
    out = write_tales(tmp_path / "out", ["index.jsonl"])
    batch(corpus, out)
    whole = contents(out)
    assert whole["index.jsonl.kept-1"] == tale(0)

    with pytest.raises(InputError, match="holds the results of"):
        batch(ROOT / "examples/anecdotes.jsonl", out)
    with pytest.raises(ModelError, match="cuda"):
        batch(corpus, out, Options(Settings(device="cuda")))
    assert contents(out) == whole

    (out / "a.txt.cast.json").write_text("my notes")
    (out / "b.txt.cast.json").write_text("")  # As a power cut may leave it.
    assert batch(corpus, out) == Tally(analysed=2)
    assert contents(out) == whole | {"a.txt.cast.json.kept-1": "my notes"}


@pytest.mark.parametrize(
    ("corpus", "out", "cause"),
    [
        ("missing", "out", "no such file"),
        ("empty", "out", "no stories"),
        ("corpus/a.txt", "out", "not a corpus"),
        ("corpus", "corpus", "among the stories"),
        ("index.jsonl", ".", "among the stories"),
        ("corpus", "corpus/inner", "holds stories"),
        ("corpus", "index.jsonl", "cannot be written"),
    ],
)
def test_a_slip_writes_nothing(tmp_path, corpus, out, cause):
    write_tales(tmp_path / "corpus", ["a.txt"])
    write_tales(tmp_path / "corpus/inner", ["b.txt"])
    write_lines(tmp_path / "index.jsonl", {"text": tale(0)})
    (tmp_path / "empty").mkdir()
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises((InputError, OutputError), match=cause):
        batch(tmp_path / corpus, tmp_path / out)
    assert sorted(tmp_path.rglob("*")) == before


def test_a_story_that_always_kills_its_worker_is_the_only_one_lost(tmp_path):
    names = ["1.txt", "2-poison.txt", "3-unlucky.txt", "4.txt"]
    corpus, out = write_tales(tmp_path / "corpus", names), tmp_path / "out"
    process = Mishaps(tmp_path / "mishaps").start(corpus, "--out", out)
    _, complaint = process.communicate()
    assert process.returncode == 2
    assert "2-poison.txt: its worker died on each of 3 tries (killed" in complaint
    assert [one["id"] for one in listed(out, "failures.jsonl")] == ["2-poison.txt"]
    assert contents(out)["3-unlucky.txt.cast.json"] == expected(corpus / "3-unlucky.txt")
    assert len(listed(out)) == 3


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_worker_and_goes_on(tmp_path, stop):
    names = ["1.txt", "2.txt", "3-slow.txt", "4.txt"]
    corpus, out = write_tales(tmp_path / "corpus", names), tmp_path / "out"
    mishaps = Mishaps(tmp_path / "mishaps")
    process = mishaps.start(corpus, "--out", out, "--workers", 1)
    try:
        until(lambda: mishaps.has_reached("3-slow.txt") and len(list(out.glob("*.json"))) == 2)
        with pytest.raises(OutputError, match="another run"):
            batch(corpus, out)
    finally:
        os.killpg(process.pid, stop)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    until(lambda: not any(map(alive, mishaps.workers())))
    assert not (out / "index.jsonl").exists()

    assert batch(corpus, out) == Tally(kept=2, analysed=2)
    assert [one["id"] for one in listed(out)] == names
    assert all(contents(out)[f"{name}.cast.json"] == expected(corpus / name) for name in names)


def test_a_run_that_cannot_write_says_so_and_goes_on_later(tmp_path):
    corpus = write_lines(tmp_path / "a.jsonl", *({"text": tale(n)} for n in range(20)))
    process = Mishaps(tmp_path / "mishaps").start(
        *(corpus, "--out", out := tmp_path / "out", "--workers", 1),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (90_000, 90_000)),
    )
    [complaint] = process.communicate()[1].splitlines()
    assert process.returncode == 2
    assert "Free some space" in complaint
    tally = batch(corpus, out)
    assert 0 < tally.kept < 20
    assert tally.kept + tally.analysed == len(listed(out)) == len(contents(out)) - 1 == 20
