"""A detective's verdicts, as JSON lines and laid out for a page."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from castlist.verdict import Marking, Verdict
from castlist.writers.charts import Chart, Line

CHARTED = 5


def verdict_json(verdict: Marking) -> str:
    return json.dumps(asdict(verdict))


def suspicion_chart(verdicts: Sequence[Verdict]) -> Chart:
    """The last verdict's first suspects, through the story. Off a verdict's list is drawn as 0."""
    chances = [{one.id: one.p for one in verdict.suspects} for verdict in verdicts]
    lines = [
        Line(suspect.name, number, [100 * own.get(suspect.id, 0) for own in chances])
        for number, suspect in enumerate(verdicts[-1].suspects[:CHARTED], 1)
    ]
    lines.append(Line("No crime", 8, [100 * verdict.p_nobody for verdict in verdicts]))
    return Chart("The chance of guilt, in percent", "segments", lines, 100)
