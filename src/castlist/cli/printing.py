"""What the command line prints."""

import re
import sys
from collections.abc import Mapping
from textwrap import shorten

from castlist.cast import Cast
from castlist.errors import CastlistError
from castlist.story import Segment
from castlist.verdict import Verdict

_SHOWN = 30
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # A story must not steer the terminal.


def complain(error: CastlistError) -> None:
    print(f"castlist: {plain(str(error))}", file=sys.stderr)


def print_cast(title: str, cast: Cast) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)
    if not cast.characters:
        console.print(f"{plain(title)}: nobody was found.")
        return
    table = Table(
        Column("#", justify="right"),
        Column("Character", overflow="fold"),
        "Kind",
        Column("Importance", no_wrap=True),
        "Why",
        title=plain(title),
        title_justify="left",
        box=box.SIMPLE_HEAD,
    )
    for rank, one in enumerate(cast.characters[:_SHOWN], 1):
        kind = one.kind if one.number == "single" else f"{one.kind}, {one.number}"
        stars = ("★" * int(one.importance + 0.5)).ljust(5, "☆")
        table.add_row(
            str(rank),
            plain(one.name),
            kind,
            f"{stars} {one.importance:.1f}",
            ", ".join(one.reasons),
        )
    console.print(table)
    if len(cast.characters) > _SHOWN:
        console.print(f"{len(cast.characters) - _SHOWN} more are in the cast file.")


def print_verdict(title: str, verdict: Verdict, segments: Mapping[int, Segment]) -> None:
    suspects = [one for one in verdict.suspects[:5] if one.p >= 0.01]
    if verdict.p_nobody > 0.5:
        print(f"{plain(title)}: nobody did it. There seems to be no crime.")
    else:
        print(f"{plain(title)}: {'the suspects are' if suspects else 'no suspect has been met.'}")
        for suspect in suspects:
            print(f"{suspect.p:5.0%}  {plain(suspect.name)}")
            for number in suspect.evidence if suspect is suspects[0] else ():
                if number in segments:
                    print(f"         {number}: {shorten(plain(segments[number].text), 80)}")
    print(f"Someone not met: {verdict.p_unknown:.0%}. No crime: {verdict.p_nobody:.0%}.")


def plain(text: str) -> str:
    return _CONTROLS.sub(" ", text)
