"""What the command line prints."""

import re
import sys

from castlist.cast import Cast
from castlist.errors import CastlistError

_SHOWN = 30
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # A story must not steer the terminal.


def complain(error: CastlistError) -> None:
    print(f"castlist: {_plain(str(error))}", file=sys.stderr)


def print_cast(title: str, cast: Cast) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)
    if not cast.characters:
        console.print(f"{_plain(title)}: nobody was found.")
        return
    table = Table(
        Column("#", justify="right"),
        Column("Character", overflow="fold"),
        "Kind",
        Column("Importance", no_wrap=True),
        "Why",
        title=_plain(title),
        title_justify="left",
        box=box.SIMPLE_HEAD,
    )
    for rank, one in enumerate(cast.characters[:_SHOWN], 1):
        kind = one.kind if one.number == "single" else f"{one.kind}, {one.number}"
        stars = ("★" * int(one.importance + 0.5)).ljust(5, "☆")
        table.add_row(
            str(rank),
            _plain(one.name),
            kind,
            f"{stars} {one.importance:.1f}",
            ", ".join(one.reasons),
        )
    console.print(table)
    if len(cast.characters) > _SHOWN:
        console.print(f"{len(cast.characters) - _SHOWN} more are in the cast file.")


def _plain(text: str) -> str:
    return _CONTROLS.sub(" ", text)
