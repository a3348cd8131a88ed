"""What goes wrong around a run must lose nothing, and say what happened."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from castlist.runtime import catalog
from castlist.runtime.store import Store
from helpers import EXAMPLE, MYSTERY, ROOT, run

resource = pytest.importorskip("resource")

CASTLIST = [sys.executable, "-m", "castlist"]
VIDEO = ROOT / "examples/countdown.mp4"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_keeps_what_was_done_and_what_was_there(tmp_path, stop, status):
    (tmp_path / "long.txt").write_text("Ida met Tom at the quay. " * 40_000)
    (out := tmp_path / "out").mkdir()
    (out / "long.cast.json").write_text("from before")
    command = [*CASTLIST, "analyze", MYSTERY, tmp_path / "long.txt", "--out", out, "--no-report"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command, env=os.environ | {"PYTHONUNBUFFERED": "1"}, **streams
    ) as process:
        next(line for line in process.stdout if line.startswith(b"Wrote"))
        process.send_signal(stop)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == status
    assert contents(out).keys() == {"last-ferry.cast.json", "long.cast.json"}
    assert (out / "long.cast.json").read_text() == "from before"


def test_a_full_disk_leaves_the_earlier_results(tmp_path):
    def room_for_the_cast_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000,) * 2)

    (story := tmp_path / "a.txt").write_text("Ida met Tom.")
    out = tmp_path / "out"
    assert run("analyze", story, "--out", out).returncode == 0
    before = contents(out)
    story.write_text("Ida met Tom. He waved at her. " * 20)
    command = [*CASTLIST, "analyze", story, "--out", out]
    result = subprocess.run(command, capture_output=True, preexec_fn=room_for_the_cast_only)
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)
    assert contents(out) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("options", [["--jsonl"], []])
def test_a_full_disk_under_standard_output(options):
    with Path("/dev/full").open("w") as full:
        command = [*CASTLIST, "whodunit", MYSTERY, *options]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "No space left" in result.stderr


@pytest.mark.parametrize("story", ["a.html", "a.txt"])
def test_a_report_never_replaces_a_page_of_the_user_s(tmp_path, story):
    for name in ("a.html", "a.txt"):
        (tmp_path / name).write_text("Tom waved.")
    result = run("analyze", tmp_path / story, "--out", tmp_path)
    assert (result.returncode, "a.html" in result.stderr) == (2, True)
    assert contents(tmp_path) == {"a.html": b"Tom waved.", "a.txt": b"Tom waved."}


def test_two_processes_make_a_model_once_in_a_shared_cache(tmp_path):
    code = (
        "import logging; logging.basicConfig(level='INFO');"
        "from castlist.runtime import catalog, store; store.Store().ready(catalog.PATCHES)"
    )
    (tmp_path / "partial-of-a-killed-run").mkdir()

    def start(_):
        environment = os.environ | {"CASTLIST_CACHE": str(tmp_path)}
        return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(start, range(2)))
    assert [one.returncode for one in results] == [0, 0]
    assert sum(one.stderr.count(b"Preparing") for one in results) == 1
    assert Store(folder=tmp_path).state(catalog.PATCHES) == "ready"
    assert not list(tmp_path.glob("partial-*"))


WATCHED = """
import os, sys
cache = os.environ["CASTLIST_CACHE"]
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "pickle.find_class"):
        print(event, arguments, file=sys.stderr)
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if (writes or event == "os.mkdir") and str(arguments[0]).startswith(cache):
        raise PermissionError(13, "Read-only file system")
sys.addaudithook(watch)
from castlist.cli import main
main()
"""


def test_runs_agree_with_a_read_only_cache_and_neither_connect_nor_unpickle(launch_day, tmp_path):
    (cache := tmp_path / "cache").mkdir()
    for file in Store().folder.glob("*.*"):
        (cache / file.name).symlink_to(file)
    for seed in "12":
        command = [sys.executable, "-c", WATCHED, "analyze", EXAMPLE, MYSTERY, VIDEO]
        result = subprocess.run(
            [*command, "--out", tmp_path / seed],
            env=os.environ | {"PYTHONHASHSEED": seed, "CASTLIST_CACHE": str(cache)},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0
        assert [line for line in result.stderr.splitlines() if "Watching" not in line] == []
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
