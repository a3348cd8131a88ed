"""Ambiguous pronouns by gender: GAP (Webster et al. 2018) and WinoBias (Zhao et al. 2018)."""

import csv
import re
from collections.abc import Collection
from pathlib import Path

from castlist.evaluation.bootstrap import Bootstrap
from castlist.evaluation.metrics import Scores, Tally
from castlist.evaluation.tables import Table
from castlist.readers.files import read_text
from castlist.stages import Constraints, TextStage
from castlist.story import Story
from castlist.text.heads import Span
from castlist.text.lexicon import Sort, sort_of

_GENDERS = {Sort.HE: "Masculine", Sort.SHE: "Feminine"}


def gap_rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(read_text(path).split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE))


def gap_tables(reader: TextStage, folder: Path, part: str) -> list[Table]:
    scores = []
    for row in gap_rows(folder / f"gap-{'validation' if part == 'dev' else part}.tsv"):
        chain = _chain(reader, row["Text"], int(row["Pronoun-offset"]))
        starts = {name: int(row[f"{name}-offset"]) for name in "AB"}
        said = {name for name, at in starts.items() if _holds(chain, (at, at + len(row[name])))}
        true = {name for name in "AB" if row[f"{name}-coref"] == "TRUE"}
        tally = Tally(len(said & true), len(said), len(said & true), len(true))
        scores.append((row["ID"], _by_gender(row["Pronoun"], tally)))
    return [_table(f"GAP, {part}: F1", {"Predicted mentions": scores})]


def winobias_tables(reader: TextStage, folder: Path, part: str) -> list[Table]:
    rows: dict[str, list[tuple[str, Scores]]] = {}
    for kind in (1, 2):
        for lean in ("pro", "anti"):
            scores = rows.setdefault(f"Type {kind}, {lean}-stereotyped", [])
            for line in read_text(
                folder / f"{lean}_stereotyped_type{kind}.txt.{part}"
            ).splitlines():
                number, _, marked = line.partition(" ")
                text = re.sub(r"[\[\]]", "", marked)
                spans = [
                    (match.start() - 2 * n, match.end() - 2 * n - 2)
                    for n, match in enumerate(re.finditer(r"\[.*?\]", marked))
                ]
                pronouns = [one for one in spans if sort_of(text[slice(*one)].lower()) in _GENDERS]
                if pronouns and (people := [span for span in spans if span not in pronouns]):
                    chain = _chain(reader, text, pronouns[0][0])
                    nouns = [at for at in chain if sort_of(text[slice(*at)].lower()) == Sort.NOUN]
                    right = Tally.rate(len(nouns) == 1 and _holds(nouns, people[0]), 1)
                    scores.append((number, _by_gender(text[slice(*pronouns[0])], right)))
    return [_table(f"WinoBias, {part}: accuracy", rows)]


def _chain(reader: TextStage, text: str, pronoun: int) -> list[Span]:
    """The heads of the pronoun's chain."""
    characters = reader.read(Story.from_text(text), Constraints()).characters
    chains = ([mention.head for mention in one.mentions] for one in characters)
    return next((chain for chain in chains if _holds(chain, (pronoun, pronoun + 1))), [])


def _holds(chain: Collection[Span], span: Span) -> bool:
    return any(start < span[1] and span[0] < end for start, end in chain)


def _by_gender(pronoun: str, tally: Tally) -> Scores:
    return {"All": tally, _GENDERS[sort_of(pronoun.lower())]: tally}


def _table(title: str, rows: dict[str, list[tuple[str, Scores]]]) -> Table:
    columns = ["All", *_GENDERS.values()]
    drawn = {name: Bootstrap(scores) for name, scores in rows.items()}
    return Table(
        title, columns, {n: [d.estimate(c, "f1") for c in columns] for n, d in drawn.items()}
    )
