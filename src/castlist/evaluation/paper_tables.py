"""The tables of Liu and Keller (2023), under their numbers there."""

from collections.abc import Mapping, Sequence
from statistics import StatisticsError, correlation

from castlist.evaluation.bootstrap import Bootstrap, Measure
from castlist.evaluation.matching import regions
from castlist.evaluation.metrics import Scores, Tally
from castlist.evaluation.reference import Reference
from castlist.evaluation.runs import GOLD_CHAINS, PICTURES, TEXT, Result
from castlist.evaluation.tables import Cell, Table

_MEASURES: tuple[Measure, ...] = ("precision", "recall", "f1")
_SETTINGS = {"Text only": TEXT, "Pictures only": PICTURES, "Both": ""}


def agreement_table(results: Sequence[Result]) -> Table:
    rows = {
        "Character detection": "mentions",
        "Coreference, B³": "text b3",
        "Coreference, exact match": "text exact",
        "Bounding boxes": "boxes",
        "Importance: the same protagonist": "p@1",
    }
    return _prf("Table 1: agreement", _bootstrap(results), rows)


def method_tables(results: Sequence[Result]) -> list[Table]:
    scores, references = _bootstrap(results), [result.reference for result in results]
    pictures = any(reference.story.pictures for reference in references)
    settings = _SETTINGS if pictures else {"Text only": TEXT}

    def table(title: str, text: Mapping[str, str], visual: Mapping[str, str]) -> Table:
        return _prf(title, scores, {**text, **visual} if pictures else text)

    def at_k(name: str) -> list[Cell]:
        return [scores.estimate(name.format(k), "recall") for k in (1, 3, 5)]

    tables = [
        statistics_table(references),
        table("Table 3: detection", {"Mentions": "mentions"}, {"Boxes": "boxes"}),
        table(
            "Table 4: coreference",
            {"Text, B³": "text b3", "Text, exact match": "text exact"},
            {"Pictures, B³": "visual b3", "Pictures, exact match": "visual exact"},
        ),
        table(
            "Table 5: grounding",
            {},
            {"From predicted chains": "grounding", "From gold chains": GOLD_CHAINS + "grounding"},
        ),
        correlation_table(references),
        Table(
            "Table 7: importance",
            ["P@1", "P@3", "P@5"],
            {name: at_k(prefix + "p@{}") for name, prefix in settings.items()},
        ),
        Table(
            "Table 8: singular and plural",
            ["Grounding precision", "Grounding recall", "Grounding F1", "P@1", "P@3", "P@5"],
            {
                name: [scores.estimate(f"grounding{suffix}", one) for one in _MEASURES]
                + at_k("p@{}" + suffix)
                for name, suffix in {
                    "Singular": " individuals",
                    "Plural": " groups",
                    "Both": "",
                }.items()
                if pictures
            },
        ),
    ]
    if any(reference.identities for reference in references):
        rows = {"Links": "identity links", "Re-identification top-1": "re-identification"}
        tables.append(_prf("Identity", scores, rows))
    return [table for table in tables if table.rows]


def statistics_table(references: Sequence[Reference]) -> Table:
    characters = [one for reference in references for one in reference.cast.characters]
    boxes = sum(len(regions(reference.cast.characters)) for reference in references)

    def mean(counts: list[int]) -> float | None:
        return round(sum(counts) / sum(map(bool, counts)), 2) if any(counts) else None

    rows = {
        "Stories": len(references),
        "Characters": len(characters),
        "Plural and group characters": sum(one.number != "single" for one in characters),
        "Bounding boxes": boxes,
        "Boxes a story": round(boxes / len(references), 2),
        "Characters a story": round(len(characters) / len(references), 2),
        "Mean length of a textual chain": mean([len(one.mentions) for one in characters]),
        "Mean length of a visual chain": mean([len(one.appearances) for one in characters]),
    }
    return Table("Table 2: statistics", ["Value"], {name: [value] for name, value in rows.items()})


def correlation_table(references: Sequence[Reference]) -> Table:
    scores = Bootstrap((reference.album, _correlations(reference)) for reference in references)
    rows: dict[str, Sequence[Cell]] = {
        name: [scores.estimate(name, "recall", scale=1)] for name in _SETTINGS
    }
    return Table("Table 6: frequency and importance in the labels", ["Pearson's r"], rows, 2)


def _correlations(reference: Reference) -> Scores:
    """Within one story. As in the paper, a story is left out where r is not defined."""
    characters, scores = reference.cast.characters, {}
    for name, (told, shown) in zip(_SETTINGS, ((1, 0), (0, 1), (1, 1)), strict=True):
        counts = [told * len(one.mentions) + shown * len(one.appearances) for one in characters]
        try:
            scores[name] = Tally.rate(correlation(counts, [c.importance for c in characters]), 1)
        except StatisticsError:
            scores[name] = Tally()
    return scores


def _bootstrap(results: Sequence[Result]) -> Bootstrap:
    return Bootstrap((result.reference.album, result.scores) for result in results)


def _prf(title: str, scores: Bootstrap, rows: Mapping[str, str]) -> Table:
    return Table(
        title,
        ["Precision", "Recall", "F1"],
        {row: [scores.estimate(name, one) for one in _MEASURES] for row, name in rows.items()},
    )
