"""The HTML report: one file that needs no network. A video stays where it is."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from castlist.cast import Cast
from castlist.errors import InputError
from castlist.paths import story_name
from castlist.story import Segment, Story
from castlist.timing import clock
from castlist.verdict import Verdict
from castlist.writers.charts import Chart
from castlist.writers.embedding import embed_frames, embed_pictures
from castlist.writers.files import check_replaceable
from castlist.writers.overview import WAYS, overview
from castlist.writers.suspects import CHARTED, suspicion_chart
from castlist.writers.timeline import timeline
from castlist.writers.view import View, view


def report_html(cast: Cast, story: Story, folder: Path | None = None) -> str:
    """`folder` is where the page will lie, from which it points to a video."""
    if cast.video and story.video:
        pictures = embed_frames(story.video.path, cast, cast.video)
        times = timeline(cast, cast.video, story.video.path, folder)
    else:
        pictures, times = embed_pictures(story, [cast]), None
    title, page = story_name(Path(story.source)), templates().get_template("report.html")
    return page.render(
        title=title, view=view(cast, pictures), overview=overview(cast), ways=WAYS, timeline=times
    )


def comparison_html(title: str, stories: Sequence[tuple[str, Story, Cast, Cast]]) -> str:
    """For each story a heading, then its predicted cast beside its labelled one."""
    pairs: list[tuple[str, View, View]] = []
    for heading, story, predicted, gold in stories:
        pictures = embed_pictures(story, [predicted, gold], longest=420)
        pairs.append((heading, view(predicted, pictures), view(gold, pictures)))
    return templates().get_template("comparison.html").render(title=title, pairs=pairs)


def whodunit_html(title: str, segments: Sequence[Segment], verdicts: Sequence[Verdict]) -> str:
    page, chart = templates().get_template("whodunit.html"), suspicion_chart(verdicts)
    return page.render(
        title=title, segments=segments, verdicts=verdicts, chart=chart, charted=CHARTED
    )


def plots_html(title: str, charts: Iterable[Chart]) -> str:
    return templates().get_template("plots.html").render(title=title, charts=charts)


def check_page_name(path: Path | None) -> None:
    """So that a slip on the command line cannot put a page in place of a label file."""
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(path, "this page is HTML", "End its name with .html")
    if path:
        check_replaceable(path)


@cache
def templates(package: str = "castlist.writers") -> Environment:
    found = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    found.filters["clock"] = clock
    return found
