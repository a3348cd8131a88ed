"""The CSI corpus (Frermann, Cohen and Lapata 2018), and any series labelled in its layout."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, zip_longest
from pathlib import Path

from castlist.cases import Case, Sentence, word_starts
from castlist.errors import InputError
from castlist.readers.files import read_text
from castlist.readers.times import seconds
from castlist.story import Segment

LABEL = "killer_gold"
_NEEDED = ("caseID", "sentID", "speaker", "word")
_MOMENTS = ("medion_time", *(f"i{number}_time" for number in range(1, 6)))


def episode_files(folder: Path) -> list[Path]:
    """Of the corpus's own folder or the one above it."""
    paths = [folder] if folder.is_file() else [*folder.glob("*.*"), *folder.glob("*perp*/*.*")]
    return sorted(path for path in paths if path.suffix.lower() == ".tsv" and _has_header(path))


def _has_header(path: Path) -> bool:
    return "sentid" in read_text(path)[:500].lower()


def read_cases(folder: Path, label: str | None = LABEL) -> list[Case]:
    """A sentence is marked if any of its words is. Each case is a sequence of its own."""
    cases = [case for path in episode_files(folder) for case in _read_episode(path, label)]
    if not cases:
        remedy = f"Give .tsv files of one word a row, with {', '.join(_NEEDED)} and {label}"
        raise InputError(folder, "there are no labelled episodes here", remedy)
    return cases


def _read_episode(path: Path, label: str | None) -> list[Case]:
    rows = _rows(path, [*_NEEDED, *filter(None, [label])])
    cases = defaultdict(list)
    sentences = groupby(rows, lambda row: (row["caseid"], row["sentid"]))
    for number, ((case, _), group) in enumerate(sentences):
        own = list(group)
        try:
            cases[case].append(_sentence(own, (label or "").lower(), number))
        except ValueError as error:
            cause = f"sentence {own[0]['sentid']} of case {case} is wrong ({error})"
            raise InputError(
                path, cause, "Write labels as Y or N, and times as 0:01:02.5"
            ) from error
    return [Case(path.stem, number, own) for number, own in sorted(cases.items())]


def _rows(path: Path, wanted: list[str]) -> Iterator[dict[str, str]]:
    """By column, in lower case. A line is a row, since a word may be a lone quotation mark."""
    lines = [
        [re.sub(r'^"(.*)"$', r"\1", cell.strip()) for cell in line.split("\t")]
        for line in read_text(path).splitlines()
    ]
    first = next(n for n, line in enumerate(lines) if "sentid" in "".join(line).lower())
    header = [name.lower() for name in lines[first]]
    if missing := [name for name in wanted if name.lower() not in header]:
        remedy = "Give the columns, with tabs between them, or name another label"
        raise InputError(path, f"it has no column {missing[0]}", remedy)
    for number, line in enumerate(lines[first + 1 :], first + 2):
        if any(line[len(header) :]) or (any(line) and len(line) <= header.index("word")):
            raise InputError(path, f"line {number} does not fit the header", "Correct it there")
        if any(line):
            yield dict(zip_longest(header, line, fillvalue=""))


def _sentence(rows: list[dict[str, str]], label: str, number: int) -> Sentence:
    words, first = [row["word"] for row in rows], rows[0]
    speaker = None if first["speaker"] in ("None", "") else first["speaker"]
    span = _times(first, "start_time", "end_time")

    def marked(*columns: str) -> frozenset[int]:
        placed = zip(word_starts(words), rows, strict=False)
        return frozenset(at for at, row in placed if any(_yes(row.get(c, "")) for c in columns))

    return Sentence(
        Segment(" ".join(words), speaker=speaker, time=(span[0], span[1]) if span else None),
        marked(label),
        marked(label, "suspect_gold", "other_gold"),
        marked(label, "suspect_gold") if label == LABEL else marked(label),
        _yes(first.get("human_guess", "")),
        number,
        _times(first, *_MOMENTS),
    )


def _times(row: dict[str, str], *columns: str) -> tuple[float, ...]:
    """All of them, or none."""
    cells = [row.get(column, "") for column in columns]
    written = all(re.search(r":|^\d+(?:[.,]\d+)?$", cell) for cell in cells)
    return tuple(map(seconds, cells)) if written else ()


def _yes(cell: str) -> bool:
    answer = cell.lower()
    if answer not in ("y", "yes", "1", "true", "n", "no", "0", "false", ""):
        raise ValueError(f'"{cell}" is no label')
    return answer in ("y", "yes", "1", "true")
