"""castlist analyze"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from castlist import api
from castlist.cli.options import (
    BESIDE,
    FormatOption,
    ScreenplayOption,
    SpeechModelOption,
    SubtitlesOption,
    with_settings,
)
from castlist.cli.printing import complain, plain, print_cast
from castlist.errors import InputError
from castlist.paths import by_name, corrections_beside, story_name
from castlist.settings import Settings


@with_settings
def analyze(
    settings: Settings,
    inputs: Annotated[
        list[Path],
        Argument(
            help="Story files, books, scripts, subtitles, videos or folders of photos.",
            readable=False,
        ),
    ],
    out: Annotated[
        Path | None,
        Option(help="Write NAME.cast.json and NAME.html for each input to this folder."),
    ] = None,
    report: Annotated[bool, Option(help="Write the HTML report.")] = True,
    corrections: Annotated[Path | None, Option(help="A file of corrections." + BESIDE)] = None,
    format: FormatOption = None,
    story: Annotated[str | None, Option(help="VIST file: the id of the story to read.")] = None,
    images: Annotated[Path | None, Option(help="VIST file: the folder of its photos.")] = None,
    subtitles: SubtitlesOption = None,
    screenplay: ScreenplayOption = None,
    portraits: Annotated[
        Path | None, Option(help="Video: a folder of pictures named after characters.")
    ] = None,
    speech_model: SpeechModelOption = None,
) -> None:
    """Find, ground and rank the characters of each input."""
    from castlist.readers import read_story
    from castlist.writers.files import write_whole
    from castlist.writers.results import results

    inputs = list({path.resolve(): path for path in inputs}.values())
    if len(inputs) > 1 and (own := corrections or subtitles or screenplay):
        raise InputError(own, "this belongs to one story, and several are given", "Give one input")
    names = [story_name(path) + (f"-{story}" if story else "") for path in inputs]
    if out:
        _check_outputs(inputs, names, out, [corrections, subtitles, screenplay], report)
    failed = False
    for path, name in zip(inputs, names, strict=True):
        try:
            read = read_story(
                path,
                format=format,
                story_id=story,
                images=images,
                subtitles=subtitles,
                screenplay=screenplay,
                portraits=portraits,
                speech_model=speech_model,
            )
            beside = corrections_beside(path.with_stem(name) if story else path)
            cast = api.analyze(read, settings, corrections=corrections or beside)
            made = results(cast, read, out, report=report) if out else {}
            files = {out / f"{name}{suffix}": text for suffix, text in made.items()} if out else {}
        except InputError as error:
            complain(error)
            failed = True
            continue
        write_whole(files)
        print_cast(name, cast)
        for file in files:
            print(f"Wrote {plain(str(file))}")
    if failed:
        raise Exit(2)


def _check_outputs(
    inputs: list[Path], names: list[str], out: Path, others: list[Path | None], report: bool
) -> None:
    """Refuse to write one result over another or over an input."""
    from castlist.writers.files import check_replaceable
    from castlist.writers.results import CAST, REPORT, SPEAKERS

    sources = {path.resolve() for path in (*inputs, *others) if path}
    by_name(inputs)
    for name in names:
        for suffix in (CAST, SPEAKERS, *[REPORT] * report):
            if (file := out / f"{name}{suffix}").resolve() in sources:
                raise InputError(file, "a result would replace an input", "Choose another --out")
        if report:
            check_replaceable(out / f"{name}{REPORT}")
