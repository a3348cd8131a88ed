"""The report of a system that marks the sentences that mention a culprit, and names nobody."""

from collections.abc import Sequence

from castlist.story import Segment
from castlist.verdict import Marking
from castlist.writers.charts import Chart, Line
from castlist.writers.report import templates

_SUREST = 5


def surest(markings: Sequence[Marking]) -> list[int]:
    """The places of the likeliest of the marked sentences, in the story's order."""
    marked = [place for place, one in enumerate(markings) if one.mentions_culprit]
    return sorted(sorted(marked, key=lambda place: markings[place].p_mention)[-_SUREST:])


def markings_html(title: str, segments: Sequence[Segment], markings: Sequence[Marking]) -> str:
    line = Line("The culprit is mentioned", 1, [100 * one.p_mention for one in markings])
    chart = Chart("The chance of a mention, in percent", "segments", [line], 100)
    page = templates().get_template("markings.html")
    return page.render(
        title=title, segments=segments, verdicts=markings, chart=chart, surest=surest(markings)
    )
