"""The files that an analysis gives, by their suffixes."""

from pathlib import Path

from castlist.cast import Cast
from castlist.story import Story
from castlist.writers.cast_file import cast_json

CAST, REPORT, SPEAKERS = ".cast.json", ".html", ".speakers.vtt"


def results(cast: Cast, story: Story, folder: Path | None, *, report: bool) -> dict[str, str]:
    """`folder` is where they will lie."""
    files = {CAST: cast_json(cast)}
    if report:
        from castlist.writers.report import report_html

        files[REPORT] = report_html(cast, story, folder)
    if cast.video and any(segment.voice for segment in cast.segments):
        from castlist.writers.webvtt import speakers_vtt

        files[SPEAKERS] = speakers_vtt(cast)
    return files
