"""The report of a system that marks the sentences that mention a culprit, and names nobody."""

from collections.abc import Sequence
from typing import Protocol

from castlist.story import Segment
from castlist.writers.charts import Chart, Line
from castlist.writers.report import _templates

_SUREST = 5


class Marked(Protocol):
    @property
    def p_mention(self) -> float: ...

    @property
    def mentions_culprit(self) -> bool: ...


def surest(markings: Sequence[Marked]) -> list[int]:
    """The places of the likeliest of the marked sentences, in the story's order."""
    marked = [place for place, one in enumerate(markings) if one.mentions_culprit]
    return sorted(sorted(marked, key=lambda place: markings[place].p_mention)[-_SUREST:])


def markings_html(title: str, segments: Sequence[Segment], markings: Sequence[Marked]) -> str:
    line = Line("The culprit is mentioned", 1, [100 * one.p_mention for one in markings])
    chart = Chart("The chance of a mention, in percent", "segments", [line], 100)
    page = _templates().get_template("markings.html")
    return page.render(
        title=title, segments=segments, verdicts=markings, chart=chart, surest=surest(markings)
    )
