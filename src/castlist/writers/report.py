"""The HTML report: one file that needs no network."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from castlist.cast import Cast
from castlist.story import Story
from castlist.writers.overview import WAYS, overview
from castlist.writers.view import View, embed_pictures, view


def report_html(cast: Cast, story: Story) -> str:
    pictures = embed_pictures(story, [cast])
    title = story_name(Path(story.source))
    page = _templates().get_template("report.html")
    return page.render(title=title, view=view(cast, pictures), overview=overview(cast), ways=WAYS)


def comparison_html(title: str, stories: Sequence[tuple[str, Story, Cast, Cast]]) -> str:
    """For each story a heading, then its predicted cast beside its labelled one."""
    pairs: list[tuple[str, View, View]] = []
    for heading, story, predicted, gold in stories:
        pictures = embed_pictures(story, [predicted, gold], longest=420)
        pairs.append((heading, view(predicted, pictures), view(gold, pictures)))
    return _templates().get_template("comparison.html").render(title=title, pairs=pairs)


def story_name(path: Path) -> str:
    return path.resolve().name if path.is_dir() else path.stem


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("castlist.writers"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
