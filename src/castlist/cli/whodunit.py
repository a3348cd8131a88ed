"""castlist whodunit"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from castlist.cli.options import FormatOption
from castlist.cli.printing import print_verdict
from castlist.detective import Detective
from castlist.errors import InputError
from castlist.story import Segment

_STANDARD_INPUT = "standard input"


def whodunit(
    source: Annotated[
        Path,
        Argument(
            metavar="INPUT",
            help="A story, or - for a segment a line.",
            allow_dash=True,
            readable=False,
        ),
    ],
    jsonl: Annotated[bool, Option("--jsonl", help="Print each verdict as a JSON line.")] = False,
    out: Annotated[Path | None, Option(help="Write NAME.whodunit.html to this folder.")] = None,
    model: Annotated[Path | None, Option(help="A detective from `castlist train`.")] = None,
    resume: Annotated[Path | None, Option(help="Go on from a saved state.")] = None,
    save: Annotated[Path | None, Option(help="Save the state here when the input ends.")] = None,
    format: FormatOption = None,
) -> None:
    """Follow a crime story, in fiction, a segment at a time to its culprit."""
    from castlist.readers import read_story
    from castlist.writers.files import write_whole
    from castlist.writers.report import story_name, whodunit_html
    from castlist.writers.suspects import verdict_json

    if out and resume:
        raise InputError(out, "a report needs the story from its start", "Leave out --resume")
    if save and save.exists():
        Detective(model, save)  # Only a saved state may be replaced.
    live = str(source) == "-"
    story = None if live else read_story(source, format=format)
    detective, segments, verdicts = Detective(model, resume), list[Segment](), []
    steps = (
        zip(story.segments, detective.read_story(story), strict=True)
        if story
        else ((segment, detective.read(segment)) for segment in _lines())
    )
    verdict = None
    for segment, verdict in steps:
        if jsonl:
            print(verdict_json(verdict), flush=True)
        if out or not jsonl:
            segments.append(segment)
            verdicts.append(verdict)
    if not verdict:
        raise InputError(_STANDARD_INPUT, "the story is empty", "Give it a segment a line")
    if save:
        detective.save(save)
    name = "story" if live else story_name(source)
    if not jsonl:
        said = {one.segment: segment for one, segment in zip(verdicts, segments, strict=True)}
        print_verdict(name, verdict, said)
    if out:
        write_whole(
            {(page := out / f"{name}.whodunit.html"): whodunit_html(name, segments, verdicts)}
        )
        print(f"Wrote {page}", file=sys.stderr if jsonl else sys.stdout)


def _lines() -> Iterator[Segment]:
    """Every line is answered, a blank one too, so that whoever writes them never waits in vain."""
    from castlist.readers.files import decoded
    from castlist.readers.lines import read_line

    for number, line in enumerate(sys.stdin.buffer, 1):
        place = f"{_STANDARD_INPUT}, line {number}"
        yield read_line(decoded(line, Path(place)), place)
