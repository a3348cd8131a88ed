"""The calls that `import castlist` offers. Each imports what it needs when first used."""

from os import PathLike
from pathlib import Path

from castlist.cast import Cast
from castlist.settings import Settings
from castlist.story import Story


def analyze(story: Story | str | PathLike[str], settings: Settings | None = None) -> Cast:
    """The ranked cast of a story, or of the file or folder at a path. Models stay loaded."""
    from castlist.methods import build_pipeline

    return build_pipeline(settings or Settings()).analyze(_story(story))


def save_cast(cast: Cast, path: str | PathLike[str]) -> None:
    """Write the cast file."""
    from castlist.writers.cast_file import cast_json
    from castlist.writers.files import write_whole

    write_whole({Path(path): cast_json(cast)})


def save_report(cast: Cast, story: Story | str | PathLike[str], path: str | PathLike[str]) -> None:
    """Write the HTML report. It takes its pictures from the story that was analysed."""
    from castlist.writers.files import write_whole
    from castlist.writers.report import report_html

    write_whole({Path(path): report_html(cast, _story(story))})


def _story(story: Story | str | PathLike[str]) -> Story:
    if isinstance(story, Story):
        return story
    from castlist.readers import read_story

    return read_story(Path(story))
