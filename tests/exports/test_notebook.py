"""A cast in a page that stands for a notebook, in headless Chromium."""

import html
from dataclasses import replace

import pytest
from exported import NOBODY, STORED, filmed, renamed
from PIL import Image

from castlist import Story
from castlist.exports import notebook
from castlist.readers.cast_file import read_cast
from castlist.writers.cast_file import cast_json
from helpers import EXAMPLE, labelled

CAST = read_cast(STORED)
PICTURE = "data:image/jpeg"


def test_it_is_drawn_with_its_pictures_and_leaves_the_notebook_alone(browser):
    name = '"></iframe><img src=x onerror="document.title=1"> $x$ &amp;'
    cast = renamed(CAST, name).with_pictures(EXAMPLE.parent)
    page = browser.new_page(offline=True)
    page.set_content(cast._repr_html_())
    assert page.locator("style, script, img").count() == 0
    assert name in page.locator("p").inner_text()
    frame = page.frame_locator("iframe")
    assert frame.locator(".name").first.text_content() == name
    assert frame.locator("figure img").count() == 4
    frame.locator('button[data-ranks="1"]').hover()
    frame.locator(".box.lit").first.wait_for()
    frame.locator("rect.column").last.click()
    assert page.frames[1].evaluate("location.href") == "about:srcdoc#scene-1"
    page.close()


def test_the_place_of_the_pictures_is_no_part_of_the_cast():
    placed = CAST.with_pictures(EXAMPLE.parent)
    assert (placed, cast_json(placed)) == (CAST, cast_json(CAST))


def test_pictures_are_looked_for_in_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(EXAMPLE.parent)
    assert PICTURE in CAST._repr_html_()
    monkeypatch.chdir(tmp_path)
    shown = CAST._repr_html_()
    assert PICTURE not in shown
    assert "with_pictures" in shown
    assert "filmed the launch" in shown


@pytest.mark.parametrize(("size", "drawn"), [((100, 100), True), ((100, 90), False)])
def test_pictures_in_memory_come_from_the_story(size, drawn):
    cast = labelled("{A Tom} waved.")
    cast = replace(cast, segments=(replace(cast.segments[0], image=None),))
    story = Story.from_pictures([Image.new("RGB", size)], ["Tom waved."])
    assert (PICTURE in cast.with_pictures(story)._repr_html_()) == drawn


def test_a_long_story_shows_its_opening_and_its_whole_cast(monkeypatch):
    monkeypatch.setattr(notebook, "_LONGEST", 80)
    shown = html.unescape(CAST._repr_html_())
    assert "first 2 of 6 segments" in shown
    assert "filmed" in shown
    assert "never saw" not in shown
    assert '<span class="name">a cat' in shown


def test_nobody_and_a_video_that_has_gone(tmp_path):
    assert "Nobody was found" in NOBODY._repr_html_()
    cast = filmed(tmp_path / "a.mp4")
    shown = cast._repr_html_()
    assert PICTURE in shown
    assert tmp_path.name not in shown
    (tmp_path / "a.mp4").unlink()
    assert "left out" in cast._repr_html_()
