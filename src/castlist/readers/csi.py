"""The CSI corpus (Frermann, Cohen and Lapata 2018), and any series labelled in its layout."""

import csv
from collections import defaultdict
from itertools import groupby
from pathlib import Path

from castlist.cases import Case, Sentence, word_starts
from castlist.errors import InputError
from castlist.readers.files import read_text
from castlist.readers.times import seconds
from castlist.story import Segment

LABEL = "killer_gold"
_NEEDED = ("caseID", "sentID", "speaker", "word")


def episode_files(folder: Path) -> list[Path]:
    """Of the corpus's own folder or the one above it."""
    paths = [folder] if folder.is_file() else [*folder.glob("*.tsv"), *folder.glob("*perp*/*.tsv")]
    return sorted(path for path in paths if path.suffix == ".tsv" and _has_header(path))


def _has_header(path: Path) -> bool:
    return "sentID" in read_text(path)[:500]


def read_cases(folder: Path, label: str | None = LABEL) -> list[Case]:
    """A sentence is marked if any of its words is. Each case is a sequence of its own."""
    cases = [case for path in episode_files(folder) for case in _read_episode(path, label)]
    if not cases:
        remedy = f"Give .tsv files of one word a row, with {', '.join(_NEEDED)} and {label}"
        raise InputError(folder, "there are no labelled episodes here", remedy)
    return cases


def _read_episode(path: Path, label: str | None) -> list[Case]:
    lines = [line for line in read_text(path).splitlines() if line.strip()]
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    wanted = [*_NEEDED, *filter(None, [label])]
    if missing := [name for name in wanted if name not in (rows.fieldnames or ())]:
        raise InputError(path, f"it has no column {missing[0]}", "Add it, or name another label")
    cases = defaultdict(list)
    sentences = groupby(rows, lambda row: (row["caseID"].strip(), row["sentID"]))
    for number, ((case, _), group) in enumerate(sentences):
        own = list(group)
        try:
            cases[case].append(_sentence(own, label or "", number))
        except ValueError as error:
            cause = f"sentence {own[0]['sentID']} of case {case} is wrong ({error})"
            raise InputError(
                path, cause, "Write labels as Y or N, and times as 0:01:02.5"
            ) from error
    return [Case(path.stem, number, own) for number, own in sorted(cases.items())]


def _sentence(rows: list[dict[str, str]], label: str, number: int) -> Sentence:
    words, first = [row["word"] for row in rows], rows[0]
    speaker = None if first["speaker"].strip() in ("None", "") else first["speaker"].strip()
    times = [first.get(column, "") for column in ("start_time", "end_time")]
    time = (seconds(times[0]), seconds(times[1])) if all(":" in one for one in times) else None

    def marked(*columns: str) -> frozenset[int]:
        placed = zip(word_starts(words), rows, strict=False)
        return frozenset(at for at, row in placed if any(_yes(row.get(c, "")) for c in columns))

    return Sentence(
        Segment(" ".join(words), speaker=speaker, time=time),
        marked(label),
        marked(label, "suspect_gold", "other_gold"),
        marked(label, "suspect_gold") if label == LABEL else marked(label),
        _yes(first.get("human_guess", "")),
        number,
    )


def _yes(cell: str) -> bool:
    answer = cell.strip().lower()
    if answer not in ("y", "yes", "1", "true", "n", "no", "0", "false", ""):
        raise ValueError(f'"{cell}" is no label')
    return answer in ("y", "yes", "1", "true")
