"""The calls that `import castlist` offers. Each imports what it needs when first used."""

from os import PathLike
from pathlib import Path
from typing import TypeAlias

from castlist.cast import Cast
from castlist.paths import corrections_beside
from castlist.settings import Settings
from castlist.story import Story

_Path: TypeAlias = str | PathLike[str]


def analyze(
    story: Story | _Path, settings: Settings | None = None, *, corrections: _Path | None = None
) -> Cast:
    """The ranked cast of a story, or of the file or folder at a path. Models stay loaded.

    A story's `corrections` are by default those in the file beside it.
    """
    from castlist.methods import build_pipeline

    read, pipeline = _story(story), build_pipeline(settings or Settings())
    if not corrections and not isinstance(story, Story):
        corrections = corrections_beside(Path(story))
    if corrections:
        from castlist.corrections import corrected, read_corrections

        cast = corrected(pipeline, read, read_corrections(corrections))
    else:
        cast = pipeline.analyze(read)
    return cast.with_pictures(read.folder)


def read_video(
    path: _Path,
    *,
    subtitles: _Path | None = None,
    screenplay: _Path | None = None,
    portraits: _Path | None = None,
    speech_model: str | None = None,
) -> Story:
    """A video as a story. The files that are not named are looked for beside it."""
    from castlist.readers import read_story

    return read_story(
        Path(path),
        subtitles=Path(subtitles) if subtitles else None,
        screenplay=Path(screenplay) if screenplay else None,
        portraits=Path(portraits) if portraits else None,
        speech_model=speech_model,
    )


def load_cast(path: _Path) -> Cast:
    """Read a cast file."""
    from castlist.readers.cast_file import read_cast

    return read_cast(Path(path))


def save_cast(cast: Cast, path: _Path) -> None:
    """Write the cast file."""
    from castlist.writers.cast_file import cast_json
    from castlist.writers.files import write_whole

    write_whole({Path(path): cast_json(cast)})


def save_report(cast: Cast, story: Story | _Path, path: _Path) -> None:
    """Write the HTML report. It takes its pictures from the story that was analysed."""
    from castlist.writers.files import write_whole
    from castlist.writers.report import report_html

    write_whole({Path(path): report_html(cast, _story(story), Path(path).parent)})


def _story(story: Story | _Path) -> Story:
    if isinstance(story, Story):
        return story
    from castlist.readers import read_story

    return read_story(Path(story))
