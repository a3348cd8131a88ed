"""Small corpora, and ways to make a run go wrong."""

import json
import os
import subprocess
import sys
import time

import castlist
from castlist.writers.cast_file import cast_json

NAMES = ["Tom", "Ida", "Ben", "Maya", "Omar", "Ruth", "Hugo"]

# Loaded by every Python process of a run. A worker's fate lies in the name of the file it opens.
_MISHAPS = """
import os, pathlib, sys, time

def note(file, text):
    with open(os.path.join(os.path.dirname(__file__), file), "a") as notes:
        notes.write(f"{text}\\n")

def first_time(name):
    if pathlib.Path(__file__).with_name(name + ".seen").exists():
        return False
    note(name + ".seen", os.getpid())
    return True

def hook(event, arguments):
    name = os.path.basename(str(arguments[0])) if event == "open" else ""
    if name.endswith("poison.txt"):
        os.kill(os.getpid(), 9)
    if name.endswith("unlucky.txt") and first_time(name):
        os.kill(os.getpid(), 9)
    if name.endswith("orphan.txt") and first_time(name):
        os.kill(os.getppid(), 9)
        time.sleep(600)
    if name.endswith("slow.txt") and first_time(name):
        time.sleep(600)

if "castlist.batch.analysing" in sys.orig_argv:
    note("workers", os.getpid())
    sys.addaudithook(hook)
"""


def tale(number):
    return f"{NAMES[number % 7]} met {NAMES[(number + 1) % 7]} at gate {number}. They went home."


def write_tales(folder, names):
    folder.mkdir(parents=True, exist_ok=True)
    for number, name in enumerate(names):
        (folder / name).write_text(tale(number))
    return folder


def write_lines(path, *stories):
    lines = (one if isinstance(one, str) else json.dumps(one) for one in stories)
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def expected(story):
    return cast_json(castlist.analyze(story))


def listed(out, file="index.jsonl"):
    return [json.loads(line) for line in (out / file).read_text("utf-8").splitlines()]


def contents(out):
    """All that is in a folder of results, but for its record."""
    files = (one for one in out.rglob("*") if one.is_file() and ".castlist-batch" not in one.parts)
    return {one.relative_to(out).as_posix(): one.read_text("utf-8") for one in files}


class Mishaps:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        (folder / "sitecustomize.py").write_text(_MISHAPS)

    def start(self, *arguments, **options):
        inherited = filter(None, [os.environ.get("PYTHONPATH")])
        return subprocess.Popen(
            [sys.executable, "-m", "castlist", "batch", *map(str, arguments)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join([str(self.folder), *inherited])},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
        )

    def has_reached(self, name):
        return (self.folder / f"{name}.seen").exists()

    def workers(self):
        return [int(pid) for pid in (self.folder / "workers").read_text().split()]


def until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
