"""Sentences said to mention the culprit, against the labels: the tables of the slides."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from castlist.cases import Case
from castlist.evaluation.bootstrap import Bootstrap
from castlist.evaluation.metrics import Tally
from castlist.evaluation.tables import Cell, Table

HUMANS = "Humans"
_FEW_GUESSES = 5


class Marked(NamedTuple):
    case: Case
    marks: Sequence[bool]

    def tally(self, share: float = 1.0) -> Tally:
        """Of the last share of the case."""
        start = int(len(self.marks) * (1 - share))
        said, true = np.array(self.marks[start:], bool), np.array(self.case.labels[start:], bool)
        return Tally(*map(int, ((said & true).sum(), said.sum(), (said & true).sum(), true.sum())))


Runs = Mapping[str, Sequence[Marked]]  # By system. With several seeds a case is there once a seed.


def human_runs(cases: Sequence[Case]) -> Runs:
    marked = [Marked(case, [sentence.guess for sentence in case.sentences]) for case in cases]
    guessing = [one for one in marked if sum(one.marks) >= _FEW_GUESSES or not any(one.case.labels)]
    if not any(any(one.marks) for one in marked):
        return {}
    return {HUMANS: marked, f"{HUMANS}, on the {len(guessing)} cases with guesses": guessing}


def statistics_table(cases: Sequence[Case]) -> Table:
    spoken = [sum(bool(one.segment.speaker) for one in case.sentences) for case in cases]
    counts = {
        "Sentences": [len(case.sentences) for case in cases],
        "Sentences with the perpetrator": [sum(case.labels) for case in cases],
        "Scene descriptions": [len(c.sentences) - n for c, n in zip(cases, spoken, strict=True)],
        "Spoken utterances": spoken,
        "Speakers": [len({one.segment.speaker for one in c.sentences} - {None}) for c in cases],
    }
    episodes = len({case.episode for case in cases})
    rows = {name: _range(own) for name, own in counts.items()}
    return Table(f"{len(cases)} cases of {episodes} episodes", ["Least", "Most", "Mean"], rows)


def score_table(title: str, runs: Runs) -> Table:
    rows: dict[str, Sequence[Cell]] = {}
    for name, run in runs.items():
        drawn = Bootstrap((m.case.episode, {"all": m.tally(), "end": m.tally(0.1)}) for m in run)
        rows[name] = [drawn.estimate("all", measure) for measure in ("precision", "recall", "f1")]
        rows[name] = [
            *rows[name],
            drawn.estimate("end", "precision"),
            drawn.estimate("end", "recall"),
        ]
    columns = ["Precision", "Recall", "F1", "Last 10%: precision", "Last 10%: recall"]
    return Table(title, columns, rows)


def analysis_tables(runs: Runs) -> list[Table]:
    firsts = {
        name: [
            int(hits.argmax()) + 1
            for m in run
            if (hits := np.logical_and(m.marks, m.case.labels)).any()
        ]
        for name, run in runs.items()
    }
    innocent = {
        name: [round(fmean(own), 1)]
        for name, run in runs.items()
        if (own := [sum(one.marks) for one in run if not any(one.case.labels)])
    }
    tenths = [f"{10 * tenth}%" for tenth in range(1, 11)]
    tables = [
        Table(
            "The first sentence that is rightly marked",
            ["Earliest", "Latest", "Mean"],
            {name: _range(own) for name, own in firsts.items() if own},
        ),
        Table(
            "When the marks are made: the percentage made by each point of the case",
            tenths,
            {name: [round(share) for share in timing(run, 10)] for name, run in runs.items()},
        ),
        Table("Cases with no perpetrator", ["Sentences marked, a case"], dict(innocent)),
    ]
    return [table for table in tables if table.rows]


def timing(run: Sequence[Marked], steps: int) -> list[float]:
    places = np.concatenate([np.flatnonzero(one.marks) / len(one.marks) for one in run])
    counts = np.histogram(places, steps, (0, 1))[0]
    return (100 * counts.cumsum() / max(len(places), 1)).tolist()


def agreement_table(cases: Sequence[Case], others: Sequence[Case]) -> Table | None:
    """Cohen's κ, on the sentences of the same episode, place and words."""
    second = {(c.episode, s.row, s.segment.text): s for c in others for s in c.sentences}
    pairs = [
        ((bool(one.marked), one.guess), (bool(other.marked), other.guess))
        for case in cases
        for one in case.sentences
        if (other := second.get((case.episode, one.row, one.segment.text)))
    ]
    if not pairs:
        return None
    rows: dict[str, Sequence[Cell]] = {}
    for name, (mine, theirs) in zip(("Gold labels", "Guesses"), np.array(pairs).T, strict=True):
        by_chance = mine.mean() * theirs.mean() + (1 - mine.mean()) * (1 - theirs.mean())
        both = mine.any() and theirs.any() and by_chance < 1  # Or one has not done this pass.
        kappa = ((mine == theirs).mean() - by_chance) / (1 - by_chance) if both else None
        rows[name] = [None if kappa is None else round(float(kappa), 3), len(pairs)]
    return Table("Agreement", ["κ", "Sentences"], rows)


def _range(values: Sequence[int]) -> Sequence[Cell]:
    return [min(values), max(values), round(fmean(values))]
