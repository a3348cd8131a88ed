"""The Project Dialogism Novel Corpus (Vishnubhotla, Hammond and Hirst 2022): casts and speakers."""

import ast
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from castlist.cast import Cast, Character
from castlist.evaluation.bootstrap import Bootstrap
from castlist.evaluation.metrics import Scores, Tally, total
from castlist.evaluation.tables import Cell, Table
from castlist.pipeline import Pipeline
from castlist.readers.files import read_text
from castlist.readers.table import read_records
from castlist.story import Story

_TOPS = {"major": 10, "intermediate": 20}
_KINDS = ("Explicit", "Anaphoric", "Implicit")


def novel_tables(pipeline: Pipeline, folder: Path) -> list[Table]:
    scores = {
        path.parent.name: _score(pipeline, path.parent)
        for path in sorted(folder.glob("*/novel_text.txt"))
    }
    scores["All"] = total(scores.values())
    ranks: dict[str, list[Cell]] = {
        name: [int(count) for category in _TOPS for count in own[category][2:]]
        for name, own in scores.items()
    }
    speakers: dict[str, list[Cell]] = {
        name: [*(round(100 * own[kind].recall, 1) for kind in ("speakers", *_KINDS))]
        for name, own in scores.items()
    }
    speakers["All"][0] = Bootstrap(list(scores.items())[:-1]).estimate("speakers", "recall")
    columns = [
        "Major: once in our top 10",
        "Major",
        "Intermediate: once in our top 20",
        "Intermediate",
    ]
    return [
        Table("Casts", columns, dict(ranks)),
        Table("Speaker accuracy", ["All quotations", *_KINDS], dict(speakers)),
    ]


def _score(pipeline: Pipeline, folder: Path) -> Scores:
    cast = pipeline.analyze(Story.from_text(read_text(folder / "novel_text.txt"), str(folder)))
    people = read_records(folder / "character_info.csv")
    aliases = {
        _plain(alias): row["Main Name"]
        for row in people
        for alias in (row["Main Name"], *ast.literal_eval(row["Aliases"]))
    }
    votes = {one.id: _names(cast, one, aliases) for one in cast.characters}
    owners = {key: max(own, key=own.__getitem__, default=None) for key, own in votes.items()}

    def is_there_once(name: str, top: int) -> bool:
        """One of the top characters is mostly them, and has most of the uses of their names."""
        held = [votes[key][name] for key in list(owners)[:top] if owners[key] == name]
        return len(held) == 1 and 2 * held[0] > sum(own[name] for own in votes.values())

    parts = [
        {category: Tally.rate(is_there_once(row["Main Name"], top), 1)}
        for row in people
        for category, top in _TOPS.items()
        if row["Category"] == category
    ]
    for row in read_records(folder / "quotation_info.csv"):
        said = owners.get(next(_speakers(cast, *ast.literal_eval(row["quoteByteSpans"])[0]), ""))
        right = Tally.rate(said == aliases.get(_plain(row["speaker"]), row["speaker"]), 1)
        parts.append({"speakers": right, row["quoteType"]: right})
    return total(parts)


def _speakers(cast: Cast, start: int, end: int) -> Iterator[str]:
    """Of the quotations around a labelled one's first word, the innermost first."""
    last = bisect_right(cast.quotations, start, key=lambda quotation: quotation.start)
    for quotation in reversed(cast.quotations[max(last - 30, 0) : last]):
        if quotation.start < start < quotation.end or (quotation.start, quotation.end > end) == (
            start,
            True,
        ):
            yield quotation.character or ""


def _names(cast: Cast, character: Character, aliases: dict[str, str]) -> Counter[str]:
    """How many of a character's mentions are a name of each listed one."""
    words = [cast.text[one.start : one.end] for one in character.mentions]
    return Counter(aliases[plain] for one in words if (plain := _plain(one)) in aliases)


def _plain(name: str) -> str:
    return re.sub(r"^(?:the|an?) ", "", " ".join(name.lower().split()))
