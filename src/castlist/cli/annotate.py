"""castlist annotate"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from castlist.cli.options import FormatOption, with_settings
from castlist.cli.printing import plain
from castlist.errors import InputError
from castlist.settings import Settings

app = Typer(
    help="Write Label Studio projects, and read their exports back as labels.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

_Out = Annotated[Path, Option(help="A new or empty folder to write to.")]
_Prefill = Annotated[bool, Option(help="Start from castlist's predictions.")]


@app.command()
@with_settings
def photos(
    settings: Settings,
    inputs: Annotated[
        list[Path], Argument(help="Story files, folders of photos or a VIST file.", readable=False)
    ],
    out: _Out,
    prefill: _Prefill = True,
    characters: Annotated[
        int, Option(min=1, max=60, help="The least number of character labels to offer.")
    ] = 8,
    photos_url: Annotated[
        str | None, Option(help="Link to OUT/images at this address instead of embedding photos.")
    ] = None,
    story: Annotated[
        list[str] | None, Option(help="VIST file: the id of a story to read. May be repeated.")
    ] = None,
    images: Annotated[Path | None, Option(help="VIST file: the folder of its photos.")] = None,
) -> None:
    """Write a project for the mentions, boxes and stars of photo stories."""
    from castlist.annotation.folders import by_name
    from castlist.annotation.photo_tasks import photo_project
    from castlist.annotation.project import check_unused, write_folder
    from castlist.methods import build_pipeline
    from castlist.paths import story_name
    from castlist.readers import read_story

    check_unused(out)
    if (story or images) and len(inputs) > 1:
        raise InputError(inputs[1], "--story and --images are for one VIST file", "Give only that")
    ids: Sequence[str | None] = story or (None,)
    stories = by_name(
        (one or story_name(path), read_story(path, story_id=one, images=images))
        for path in inputs
        for one in ids
    )
    files = photo_project(
        stories,
        build_pipeline(settings).analyze if prefill else None,
        characters=characters,
        photos_url=photos_url,
        keep_names=bool(images),
    )
    write_folder(out, files)
    _print_written(out, files)


@app.command()
def whodunit(
    inputs: Annotated[
        list[Path], Argument(help="Scripts, subtitles or books: one an episode.", readable=False)
    ],
    out: _Out,
    cases: Annotated[int, Option(min=1, max=8, help="The most cases that an episode has.")] = 2,
    prefill: _Prefill = True,
    culprit: Annotated[
        list[str] | None, Option(help="Pre-fill this name as a perpetrator. May be repeated.")
    ] = None,
    suspect: Annotated[
        list[str] | None, Option(help="Pre-fill this name as a suspect. May be repeated.")
    ] = None,
    format: FormatOption = None,
) -> None:
    """Write two projects for crime stories: a first-time viewer's guesses, then the words."""
    from castlist.annotation.crime_tasks import crime_projects
    from castlist.annotation.folders import by_name, predicted_marks
    from castlist.annotation.project import check_unused, write_folder
    from castlist.annotation.roles import PERPETRATOR, SUSPECT
    from castlist.paths import story_name
    from castlist.readers import read_story

    check_unused(out)
    roles = dict.fromkeys(suspect or (), SUSPECT) | dict.fromkeys(culprit or (), PERPETRATOR)
    if roles and not prefill:
        raise InputError(min(roles), "a name is only used to pre-fill", "Leave out --no-prefill")
    stories = by_name((story_name(path), read_story(path, format=format)) for path in inputs)
    files = crime_projects(stories, predicted_marks(stories, roles) if prefill else {}, cases)
    write_folder(out, files)
    _print_written(out, files)


@app.command()
def read(
    exports: Annotated[list[Path], Argument(help="Label Studio's JSON exports.", readable=False)],
    out: _Out,
) -> None:
    """Turn exports into labels for `evaluate` and `train`."""
    from castlist.annotation.folders import read_labels
    from castlist.annotation.project import write_folder

    files, notes = read_labels(exports)
    write_folder(out, files)
    for note in notes:
        print(plain(note))
    _print_written(out, files)


def _print_written(out: Path, files: Iterable[str]) -> None:
    for name in dict.fromkeys(name.split("/")[0] for name in files):
        print(f"Wrote {out / name}")
