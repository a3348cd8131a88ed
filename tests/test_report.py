"""The report, in headless Chromium."""

import base64
import io
import re
from dataclasses import replace

import pytest
from PIL import Image

import castlist
from castlist import Segment, Story
from castlist.readers import read_story
from helpers import ASTRONAUT, EXAMPLE, MYSTERY, labelled, run
from videos import conversation, hold, srt, write_video


def lit(page):
    return page.locator("mark.lit").all_text_contents(), page.locator(".box.lit").count()


def test_pointing_anywhere_lights_a_character_everywhere(show, launch_day):
    page, nora = show(launch_day, EXAMPLE), launch_day.characters[0]
    words = [launch_day.text[one.start : one.end] for one in nora.mentions]
    for selector in ("button", ".box", "mark"):
        page.locator(f'{selector}[data-ranks="1"]').first.hover()
        assert lit(page) == (words, 2)
        assert page.locator("button.lit .name").inner_text() == "Nora"
        page.locator("h1").hover()
        assert lit(page) == ([], 0)


def test_the_keyboard_holds_and_lets_go(show, launch_day):
    page = show(launch_day, EXAMPLE)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.locator('button[data-ranks="2"]').hover()
    assert page.locator("button.lit[aria-pressed=true] .name").inner_text() == "Nora"
    page.keyboard.press("Escape")
    assert lit(page) == ([], 0)


def test_a_number_goes_with_every_colour(show, launch_day):
    page = show(launch_day, EXAMPLE)
    marks = page.locator("mark").evaluate_all(
        "all => all.map(one => [one.dataset.ranks, getComputedStyle(one, '::after').content])"
    )
    assert marks
    assert all(f'"{rank}"' == printed for rank, printed in marks)
    boxes = page.locator(".box").all()
    assert [box.inner_text() for box in boxes] == [box.get_attribute("data-ranks") for box in boxes]
    assert page.get_by_role("img", name="of 5 stars").count() == len(launch_day.characters)


@pytest.mark.parametrize("width", [380, 1400])
def test_a_box_lies_where_the_cast_says(show, launch_day, width):
    page = show(launch_day, EXAMPLE)
    page.set_viewport_size({"width": width, "height": 900})
    box, picture = (page.locator(f"figure {part}").first.bounding_box() for part in (".box", "img"))
    scale = launch_day.segments[0].size[0] / picture["width"]
    left, top = (box["x"] - picture["x"]) * scale, (box["y"] - picture["y"]) * scale
    drawn = left, top, left + box["width"] * scale, top + box["height"] * scale
    assert drawn == pytest.approx(launch_day.characters[0].appearances[0].xyxy, abs=2)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_markup_in_a_story_stays_text(show):
    markup = "<script>console.log(1)</script><img src=x>&amp;{{ 7 * 7 }}"
    story = Story(
        [Segment(f"😀 Tom {markup} waved and then went home.", speaker=markup)],
        source="<b>name.txt",
    )
    page = show(castlist.analyze(story), story)
    assert page.locator(".words").text_content() == story.text
    assert page.locator("h1").inner_text() == "<b>name"
    assert page.locator(".speaker").text_content() == markup
    assert any(name.startswith("<script>") for name in page.locator(".name").all_text_contents())
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_mentions_that_cross_lose_no_text(show):
    cast = labelled("{A one two} three {B four}")
    crossing = replace(cast.characters[1], mentions=(castlist.Mention(4, 13, (8, 13)),))
    page = show(
        replace(cast, characters=(cast.characters[0], crossing)), Story.from_text(cast.text)
    )
    assert page.locator(".words").text_content() == "one two three four"


def test_a_photos_metadata_stays_out_of_the_report(tmp_path):
    exif = Image.Exif()
    exif[315] = "Secret Photographer"
    Image.open(ASTRONAUT).save(
        photo := tmp_path / "a.jpg", exif=exif, comment="Secret", xmp=b"Secret"
    )
    castlist.save_report(castlist.analyze(photo), photo, tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    embedded = [base64.b64decode(one) for one in re.findall(r'base64,([^"]+)', page)]
    assert [Image.open(io.BytesIO(one)).size for one in embedded] == [(512, 512), (112, 112)]
    assert not any(b"Secret" in one for one in embedded)
    assert str(tmp_path) not in page


def test_a_long_story_has_charts_and_a_search(show):
    chapters = [
        'Ida Marsh came in. "Where is Ben?" she asked.',
        '"Here," said Ben. Ida saw Ben and\nsmiled.',
        "Ben slept. <script>",
    ]
    story = Story.from_text("".join(f"Chapter {n}\n\n{t}\n\n" for n, t in enumerate(chapters, 1)))
    cast = castlist.analyze(story)
    page = show(cast, story)
    assert page.locator("h3").all_text_contents() == ["Chapter 1", "Chapter 2", "Chapter 3"]
    ben = page.locator(".presence g", has_text="Ben")
    ways = ben.locator("rect").evaluate_all("all => all.map(one => one.getAttribute('class'))")
    assert (ways[:3], ben.locator(".lines").text_content()) == (
        ["mentioned", "speaking", "present"],
        "1",
    )
    assert "1 of 3 scenes" in page.locator(".network line title").text_content()
    page.locator(".network g", has_text="Ben").locator("text").first.hover()
    assert lit(page) == (["Ben"] * 4, 0)

    current = "[...CSS.highlights.get('current')].map(String)"
    page.fill("#search", "ben and smiled")
    assert (page.inner_text("#found"), page.evaluate(current)) == ("1 of 1", ["Ben and\nsmiled"])
    page.fill("#search", "Ben")
    page.keyboard.press("Enter")
    assert (page.inner_text("#found"), page.evaluate(current)) == ("2 of 4", ["Ben"])
    page.fill("#search", "(zebra")
    assert page.inner_text("#found") == "not found"


def test_the_detectives_report_leads_to_its_evidence(browser, tmp_path):
    (story := tmp_path / "a.fountain").write_text(
        MYSTERY.read_text().replace("a cup", "<b>a</b> cup")
    )
    assert run("whodunit", story, "--out", tmp_path).returncode == 0
    page = browser.new_page(offline=True)
    page.goto((tmp_path / "a.whodunit.html").as_uri())
    segments = [segment.text for segment in read_story(story).segments]
    assert page.locator(".shaded").all_text_contents() == segments
    assert "VICTOR" in page.locator(".suspects .name").first.inner_text().upper()
    assert page.locator(".axes polyline").count() == page.locator(".legend").count() == 6
    link = page.locator(".suspects a").first
    link.click()
    assert page.locator(":target").text_content().startswith(link.text_content().rstrip("."))
    assert page.locator(":target").is_visible()


def test_a_click_on_a_video_s_timeline_seeks(show, tmp_path):
    (folder := tmp_path / "films #1").mkdir()
    video = conversation(folder / '<i>é "x".mp4')
    video.with_suffix(".srt").write_text(srt((0.2, 1.8, "Are you there?"), (4.5, 5.5, "IDA: Hi.")))
    page = show(castlist.analyze(video), video)
    page.wait_for_function("() => document.querySelector('video').readyState > 0")
    assert page.locator("h1").text_content() == '<i>é "x"'

    def after_click(selector, **where):
        page.locator(selector).last.click(**where)
        return page.evaluate("document.querySelector('video').currentTime")

    assert after_click(".timed a") == 4.5
    assert 7 < after_click(".strip a") < 8
    width = page.locator(".lane").last.bounding_box()["width"]
    assert after_click(".lane", position={"x": width / 4, "y": 9}) == pytest.approx(2, abs=0.1)
    assert page.locator(".lane .seen").count() == 2
    assert page.locator("#unplayable").is_hidden()


def test_a_cue_gets_the_frame_of_its_time_when_the_frame_rate_changes(show, tmp_path):
    video = write_video(tmp_path / "a.mp4", hold("red", 2, rate=30) + hold("blue", 2, 2, rate=5))
    (tmp_path / "a.srt").write_text(srt((1, 1.9, "It is early."), (2.5, 3, "It is late.")))
    stills = show(castlist.analyze(video), video).locator(".timed img").all()
    jpegs = (base64.b64decode(one.get_attribute("src").partition(",")[2]) for one in stills)
    colours = [Image.open(io.BytesIO(one)).getpixel((9, 9)) for one in jpegs]
    assert [colour.index(max(colour)) for colour in colours] == [0, 2]
