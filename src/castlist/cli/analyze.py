"""castlist analyze"""

import unicodedata
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from castlist.cli.options import FormatOption, with_settings
from castlist.cli.printing import complain, print_cast
from castlist.errors import InputError
from castlist.settings import Settings


@with_settings
def analyze(
    settings: Settings,
    inputs: Annotated[
        list[Path],
        Argument(
            help="Story files, books, scripts, subtitles or folders of photos.", readable=False
        ),
    ],
    out: Annotated[
        Path | None,
        Option(help="Write NAME.cast.json and NAME.html for each input to this folder."),
    ] = None,
    report: Annotated[bool, Option(help="Write the HTML report.")] = True,
    format: FormatOption = None,
    story: Annotated[str | None, Option(help="VIST file: the id of the story to read.")] = None,
    images: Annotated[Path | None, Option(help="VIST file: the folder of its photos.")] = None,
) -> None:
    """Find, ground and rank the characters of each input."""
    from castlist.methods import build_pipeline
    from castlist.readers import read_story
    from castlist.writers.cast_file import cast_json
    from castlist.writers.files import write_whole
    from castlist.writers.report import report_html, story_name

    inputs = list({path.resolve(): path for path in inputs}.values())
    names = [story_name(path) + (f"-{story}" if story else "") for path in inputs]
    if out:
        _check_outputs(inputs, names, out)
    pipeline, failed = build_pipeline(settings), False
    for path, name in zip(inputs, names, strict=True):
        try:
            read = read_story(path, format=format, story_id=story, images=images)
            cast = pipeline.analyze(read)
            files = {out / f"{name}.cast.json": cast_json(cast)} if out else {}
            if out and report:
                files[out / f"{name}.html"] = report_html(cast, read)
        except InputError as error:
            complain(error)
            failed = True
            continue
        write_whole(files)
        print_cast(name, cast)
        for file in files:
            print(f"Wrote {file}")
    if failed:
        raise Exit(2)


def _check_outputs(inputs: list[Path], names: list[str], out: Path) -> None:
    """Refuse to write one result over another or over an input. Some disks ignore case."""
    taken: dict[str, Path] = {}
    sources = {path.resolve() for path in inputs}
    for path, name in zip(inputs, names, strict=True):
        other = taken.setdefault(unicodedata.normalize("NFC", name).casefold(), path)
        if other != path:
            cause = f"its results would have the same name as those of {other}"
            raise InputError(path, cause, "Rename one, or analyse them into different folders")
        if (out / f"{name}.cast.json").resolve() in sources:
            raise InputError(path, "its cast file would replace an input", "Choose another --out")
