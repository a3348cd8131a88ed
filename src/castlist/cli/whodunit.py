"""castlist whodunit"""

import sys
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, TypeVar

from typer import Argument, Option

from castlist.cli.options import FormatOption, ScreenplayOption, SpeechModelOption, SubtitlesOption
from castlist.cli.printing import plain, print_verdict
from castlist.detective import Detective
from castlist.errors import InputError
from castlist.paths import story_name
from castlist.story import Segment
from castlist.verdict import Marking

if TYPE_CHECKING:
    from castlist.baselines.frermann.following import Published

Answer = TypeVar("Answer", bound=Marking)

_STANDARD_INPUT = "standard input"


def whodunit(
    source: Annotated[
        Path,
        Argument(
            metavar="INPUT",
            help="A story or a video, or - for a segment a line.",
            allow_dash=True,
            readable=False,
        ),
    ],
    jsonl: Annotated[bool, Option("--jsonl", help="Print each verdict as a JSON line.")] = False,
    out: Annotated[Path | None, Option(help="Write NAME.whodunit.html to this folder.")] = None,
    model: Annotated[Path | None, Option(help="A model from `castlist train`.")] = None,
    resume: Annotated[Path | None, Option(help="Go on from a saved state.")] = None,
    save: Annotated[Path | None, Option(help="Save the state here when the input ends.")] = None,
    format: FormatOption = None,
    subtitles: SubtitlesOption = None,
    screenplay: ScreenplayOption = None,
    speech_model: SpeechModelOption = None,
) -> None:
    """Follow a crime story, in fiction, a segment at a time to its culprit."""
    from castlist.readers import read_story
    from castlist.writers.files import check_replaceable, write_whole
    from castlist.writers.markings import markings_html
    from castlist.writers.report import whodunit_html

    live = str(source) == "-"
    if out and resume:
        raise InputError(out, "a report needs the story from its start", "Leave out --resume")
    if live and (subtitles or screenplay):
        remedy = "Leave out the subtitles and screenplay"
        raise InputError(_STANDARD_INPUT, "this is not a video", remedy)
    name = "story" if live else story_name(source)
    if out:
        check_replaceable(path := out / f"{name}.whodunit.html")
    published = _published(model) if model else None
    if published and (save or resume):
        remedy = "Leave out --save and --resume, or use a detective"
        raise InputError(model, "a published system has no state to save", remedy)
    if save and save.exists():
        Detective(model, save)  # Only a saved state may be replaced.
    detective = None if published else Detective(model, resume)
    story = None
    if not live:
        story = read_story(
            source,
            format=format,
            subtitles=subtitles,
            screenplay=screenplay,
            speech_model=speech_model,
        )
    segments, fed = (story.segments,) * 2 if story else tee(_lines())
    keep = bool(out or not jsonl)
    if detective:
        answers = detective.read_story(story) if story else map(detective.read, fed)
        said, verdicts = _answered(segments, answers, jsonl, keep)
        if save:
            detective.save(save)
        if not jsonl:
            print_verdict(name, verdicts[-1], dict(enumerate(said, verdicts[0].segment)))
        page = whodunit_html(name, said, verdicts) if out else ""
    else:
        from castlist.baselines.frermann.following import follow

        assert published and model  # noqa: PT018
        said, markings = _answered(segments, follow(published, model, story or fed), jsonl, keep)
        if not jsonl:
            _print_markings(name, said, markings)
        page = markings_html(name, said, markings) if out else ""
    if out:
        write_whole({path: page})
        print(f"Wrote {path}", file=sys.stderr if jsonl else sys.stdout)


def _published(model: Path) -> "Published | None":
    from castlist.experiments import systems
    from castlist.whodunit.reasoning import Reasoning

    system = systems.load(model)
    return None if isinstance(system, Reasoning) else system


def _answered(
    segments: Iterable[Segment], answers: Iterable[Answer], jsonl: bool, keep: bool
) -> tuple[list[Segment], list[Answer]]:
    """Input may never end, so they are kept only if something is to be made of them."""
    from castlist.writers.suspects import verdict_json

    said, kept, answer = [], [], None
    for segment, answer in zip(segments, answers, strict=True):
        if jsonl:
            print(verdict_json(answer), flush=True)
        if keep:
            said.append(segment)
            kept.append(answer)
    if not answer:
        raise InputError(_STANDARD_INPUT, "the story is empty", "Give it a segment a line")
    return said, kept


def _print_markings(name: str, segments: list[Segment], markings: list[Marking]) -> None:
    from castlist.writers.markings import surest

    count = sum(one.mentions_culprit for one in markings)
    print(f"{plain(name)}: {count} of {len(markings)} sentences seem to mention the culprit.")
    for at in surest(markings):
        print(f"{markings[at].p_mention:5.0%}  {at}: {shorten(plain(segments[at].text), 80)}")
    print("This system marks sentences and names no suspects.")


def _lines() -> Iterator[Segment]:
    """Every line is answered, a blank one too, so that whoever writes them never waits in vain."""
    from castlist.readers.files import decoded
    from castlist.readers.lines import read_line

    for number, line in enumerate(sys.stdin.buffer, 1):
        place = f"{_STANDARD_INPUT}, line {number}"
        yield read_line(decoded(line, Path(place)), place)
