"""Baruah and Narayanan's film scripts: tagged lines (2023), and chains of characters (2021)."""

import json
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import accumulate
from pathlib import Path

from castlist.cast import Cast
from castlist.evaluation.bootstrap import Bootstrap
from castlist.evaluation.metrics import Scores, Tally
from castlist.evaluation.tables import Table
from castlist.evaluation.text.coreference import COLUMNS, conll_row, coreference_scores
from castlist.pipeline import Pipeline
from castlist.readers import read_story, screenplay
from castlist.readers.files import read_text
from castlist.readers.script import Role
from castlist.readers.table import read_records
from castlist.text.heads import Span

_EXCERPTS = ("basterds", "bourne", "shawshank")  # The corpus's own development part.


def line_tables(folder: Path) -> list[Table]:
    """A line's label is the one that at least two of its three annotators gave."""
    movies = defaultdict(dict)  # type: ignore[var-annotated]
    for line in map(json.loads, read_text(folder / "lines.jsonl").splitlines()):
        movies[line["movie"]][line["row"]] = line
    scores = []
    for movie, rows in movies.items():
        lines = [rows[row]["text"] if row in rows else "" for row in range(max(rows) + 1)]
        said = {line.number: line.role for line in screenplay.tag(lines)}
        for row, line in rows.items():
            true, votes = Counter(line["tags"]).most_common(1)[0]
            pairs = {role.name: (said.get(row) == role, true == role) for role in Role}
            if votes > 1:
                scores.append(
                    (movie, {k: Tally(a & b, a, a & b, b) for k, (a, b) in pairs.items()})
                )
    drawn = Bootstrap(scores)
    cells = {
        role.name.capitalize(): [
            drawn.estimate(role.name, m) for m in ("precision", "recall", "f1")
        ]
        for role in Role
    }
    return [Table("Lines of screenplays", ["Precision", "Recall", "F1"], dict(cells))]


def chain_tables(pipeline: Pipeline, folder: Path, part: str) -> list[Table]:
    """From the raw script to the cast. A mention matches the shortest label around its head."""
    rows: dict[str, list[tuple[str, Scores]]] = defaultdict(list)
    for path in sorted(folder.glob("labels/*.csv")):
        if (path.stem in _EXCERPTS) != (part == "dev"):
            continue
        script = folder / "screenplay" / f"{path.stem}.txt"
        text = read_text(script)
        labels = {
            (int(row["begin"]), int(row["end"])): row["entityLabel"] for row in read_records(path)
        }
        cast = pipeline.analyze(read_story(script, format="screenplay"))
        cues = _cue_lines(text)
        heads = dict(_heads(cast, text, cues))
        for row, left_out in (("With cues", []), ("Without cues", cues)):
            kept = {span: who for span, who in labels.items() if not _around(left_out, span[0])}
            own = {head: who for head, who in heads.items() if not _around(left_out, head)}
            rows[row].append((path.stem, _scores(own, kept)))
    return [
        Table(f"Film scripts, {part}", COLUMNS, {row: conll_row(own) for row, own in rows.items()})
    ]


def _scores(heads: dict[int, str], labels: dict[Span, str]) -> Scores:
    """Chains of one mention are left out on both sides."""
    free = sorted(labels)
    chains: list[dict[str, set[Hashable]]] = [defaultdict(set), defaultdict(set)]
    for head, character in sorted(heads.items()):
        last = bisect_right(free, head, key=lambda span: span[0])
        around = [span for span in free[max(last - 6, 0) : last] if head < span[1]]
        if match := min(around, key=lambda span: span[1] - span[0], default=None):
            free.remove(match)
        chains[0][character].add(match or head)
    for span, character in labels.items():
        chains[1][character].add(span)
    return coreference_scores(*([one for one in own.values() if len(one) > 1] for own in chains))


def _cue_lines(text: str) -> list[Span]:
    lines = text.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    cues = (line.number for line in screenplay.tag(lines) if line.role == Role.CUE)
    return [(starts[n] + len(lines[n]) - len(lines[n].lstrip()), starts[n + 1]) for n in cues]


def _around(spans: list[Span], place: int) -> bool:
    last = bisect_right(spans, place, key=lambda span: span[0])
    return bool(last) and place < spans[last - 1][1]


def _heads(cast: Cast, text: str, cues: list[Span]) -> Iterator[tuple[int, str]]:
    """Where in the raw script each mention's head and each cue stands, and whose it is."""
    places: dict[int, int] = {}
    at = 0
    for word in re.finditer(r"\S+", cast.text):
        found = text.find(word[0], at)
        while found >= 0 and _around(cues, found):
            found = text.find(word[0], found + 1)
        if found >= 0 and (found - at < 2000 or not places):
            places[word.start()], at = found, found + len(word[0])
    starts = list(places)

    def raw(place: int) -> int:
        start = starts[max(bisect_right(starts, place) - 1, 0)]
        return places[start] + place - start

    individuals = (c for c in cast.characters if c.number == "single" and c.kind != "vehicle")
    for character in individuals:  # The corpus labels no others.
        yield from ((raw(mention.head[0]), character.id) for mention in character.mentions)
        for segment in character.speaks:
            if last := bisect_right(
                cues, raw(cast.segments[segment].start), key=lambda cue: cue[0]
            ):
                yield cues[last - 1][0], character.id
