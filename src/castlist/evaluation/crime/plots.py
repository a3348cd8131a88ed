"""The plots of the slides."""

from collections.abc import Iterator

import numpy as np

from castlist.evaluation.crime.marks import Marked, Runs, timing
from castlist.writers.charts import Chart, Line


def plots(runs: Runs) -> Iterator[Chart]:
    """Of a system with several seeds, the last is drawn."""
    shown = {name: run for name, run in runs.items() if "," not in name}
    by_case = {name: {one.case.name: one for one in run} for name, run in shown.items()}
    cases = {name: one.case for own in by_case.values() for name, one in own.items()}

    def chart(title: str, across: str, values: dict[str, list[float]], top: float = 0) -> Chart:
        lines = [Line(name, number, own) for number, (name, own) in enumerate(values.items(), 1)]
        return Chart(title, across, lines, top or max(1, *(max(own) for own in values.values())))

    made = {name: timing(run, 100) for name, run in shown.items()}
    yield chart("Marks made so far, in percent", "percent of the case", made, 100)
    ends = {
        name: sorted(100 * one.tally(0.1).precision for one in own.values())
        for name, own in by_case.items()
    }
    yield chart("Precision in the last 10%", "cases, from the worst", ends, 100)
    for case in sorted(cases):
        running = {name: _running(own[case]) for name, own in by_case.items()}
        gold = np.cumsum(cases[case].labels).tolist()
        if gold[-1]:
            yield chart(
                f"{case}: F1 so far", "sentences", {n: own[0] for n, own in running.items()}, 100
            )
            hits = {name: own[1] for name, own in running.items()}
            yield chart(f"{case}: true positives", "sentences", {**hits, "Gold": gold})
        else:
            said = {name: np.cumsum(own[case].marks).tolist() for name, own in by_case.items()}
            yield chart(f"{case}, which has no perpetrator: sentences marked", "sentences", said)


def _running(marked: Marked) -> tuple[list[float], list[float]]:
    said, true = np.array(marked.marks, int), np.array(marked.case.labels, int)
    hits = np.cumsum(said * true)
    return (200 * hits / np.maximum(np.cumsum(said + true), 1)).tolist(), hits.tolist()
