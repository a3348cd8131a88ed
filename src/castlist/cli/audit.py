"""castlist audit"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from castlist.cli.options import HELP
from castlist.cli.printing import plain
from castlist.errors import InputError
from castlist.settings import Device, Settings

if TYPE_CHECKING:
    from castlist.audit import Audit, StoryAudit, SystemAudit

_SHOWN = 20  # Stories.
_ABREAST = 3  # Systems in one table.
_ROWS = {
    "protagonist": "Protagonist missing",
    "switch": "Character switched",
    "number": "Wrong number",
    "pronoun": "Stray pronoun",
    "looks": "Unlike the figure",
    "picture": "Unlike the photo",
    "no story": "Empty, or of nobody",
}


def audit(
    inputs: Annotated[
        list[Path],
        Argument(help="JSON Lines of candidate stories, or photo stories.", readable=False),
    ],
    images: Annotated[
        Path | None, Option(help="The folder of the photos. By default, that of each input.")
    ] = None,
    out: Annotated[Path | None, Option(help="Write audit.json to this folder.")] = None,
    json: Annotated[bool, Option("--json", help="Print JSON in place of the tables.")] = False,
    device: Annotated[Device, Option(help=HELP["device"])] = "auto",
    face_model: Annotated[str | None, Option(help=HELP["face_model"])] = None,
) -> None:
    """Check that stories about photos keep track of their characters, and compare systems."""
    from castlist.audit import audit_stories, read_candidates
    from castlist.writers.files import write_whole

    paths = {path.resolve(): path for path in inputs}
    file = out / "audit.json" if out else None
    if file and file.resolve() in paths:
        raise InputError(file, "the audit would replace this input", "Choose another --out")
    if out and out.is_file():
        raise InputError(out, "this is a file", "Give --out a folder")
    candidates = [one for path in paths.values() for one in read_candidates(path, images)]
    result = audit_stories(candidates, Settings(device=device, face_model=face_model))
    if json:
        print(result.to_json(), end="")
    else:
        _print_audit(result)
    if file:
        write_whole({file: result.to_json()})
        if not json:
            print(f"Wrote {file}")


def _print_audit(result: "Audit") -> None:
    from castlist.evaluation.bootstrap import intervals_note

    for story in sorted(result.stories, key=lambda one: one.score)[:_SHOWN]:
        _print_story(story)
    if len(result.stories) > _SHOWN:
        print(f"Those are the {_SHOWN} lowest of {len(result.stories):,}. The JSON has them all.")
    for start in range(0, len(result.systems), _ABREAST):
        _print_systems(result.systems[start : start + _ABREAST])
    print("A fault's figure is the percentage of stories that have it.")
    print(intervals_note("photo sequence"))
    if len({frozenset(_sequences(result, one)) for one in result.systems}) > 1:
        print("The systems were not all given the same photos, so their means may not compare.")


def _sequences(result: "Audit", system: "SystemAudit") -> set[str]:
    return {one.sequence for one in result.stories if one.system == system.system}


def _print_story(story: "StoryAudit") -> None:
    print(plain(f"{story.score:5.1f}  {story.system}, {story.id}"))
    for finding in story.findings:
        photos = [str(one.photo + 1) for one in finding.pictures]
        where = f" (photo{'s' * (len(photos) > 1)} {', '.join(photos)})" if photos else ""
        print(plain(f"       {finding.fault}: {finding.message}{where}"))


def _print_systems(systems: "tuple[SystemAudit, ...]") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(plain(one.system), justify="right", overflow="fold") for one in systems)
    table = Table("", *columns, box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_row("Stories", *(f"{one.stories:,}" for one in systems))
    table.add_row("Photo sequences", *(f"{one.sequences:,}" for one in systems))
    table.add_row("Score", *("{:.1f} ({:.1f}–{:.1f})".format(*one.score) for one in systems))
    for fault in systems[0].faults:
        cells = ("{:.0f}% ({:.0f}–{:.0f})".format(*one.faults[fault]) for one in systems)
        table.add_row(_ROWS[fault], *cells)
    Console(markup=False, emoji=False, highlight=False).print(table)
