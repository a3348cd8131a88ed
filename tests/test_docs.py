"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from castlist.cli import app
from helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    """Python, and those commands that work on the example files or on what others have written."""
    for language, block in re.findall(r"```(python|sh)\n(.*?)```", page.read_text("utf-8"), re.S):
        if language == "python":
            yield block
            continue
        for line in block.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            if words[:1] == ["castlist"] and re.search(r" (examples|out)/", line):
                yield words[1:]


def runnable(page):
    """The published methods need their extra."""
    needs_extra = any("paper" in one for one in examples(page) if isinstance(one, list))
    return pytest.param(page, id=page.name, marks=[pytest.mark.extras] * needs_extra)


@pytest.mark.parametrize("page", [runnable(page) for page in PAGES if any(examples(page))])
def test_the_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page):
        if isinstance(example, str):
            exec(example, names)
        else:
            result = CliRunner().invoke(app, example, catch_exceptions=False)
            assert result.exit_code == 0, (example, result.output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_files_exist(page):
    text = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
            ]
    for file in re.findall(r"`([\w/]+\.py)`", text):
        found = (
            path.as_posix() for folder in ("src", "tests") for path in (ROOT / folder).rglob("*.py")
        )
        assert (ROOT / Path(file)).exists() or any(one.endswith(f"/{file}") for one in found), file
