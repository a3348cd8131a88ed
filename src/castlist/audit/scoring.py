"""From every doubt about a story to its findings and score, and from stories to systems."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import exp
from typing import get_args

from castlist.audit import likeness, numbers, pronouns, protagonist, switches
from castlist.audit.result import Fault, Finding, StoryAudit, SystemAudit
from castlist.audit.telling import Telling
from castlist.evaluation.bootstrap import Bootstrap, Estimate
from castlist.evaluation.metrics import Scores, Tally

_CHECKS = (
    protagonist.mentions_nobody,
    protagonist.unmentioned,
    switches.switched,
    numbers.miscounted,
    pronouns.dangling,
    likeness.unlike,
    likeness.unrelated,
)
# Rounded from a fit that ranks human stories above spoilt copies of them.
_WEIGHTS: dict[Fault, float] = {
    "protagonist": 2,
    "switch": 1,
    "number": 1,
    "pronoun": 1.25,
    "looks": 1,
    "picture": 2,
}
# A figure who could be a man or a woman already raises a doubt of 0.45 about its looks.
_REPORTED, _LOOKS_REPORTED = 0.5, 0.7
_FEWEST_PHOTOS = 3  # One slip in the caption of a single photo should not sink it.


def doubts(telling: Telling) -> list[Finding]:
    return [one for check in _CHECKS for one in check(telling)]


def penalties(found: Sequence[Finding], photos: int) -> dict[Fault, float]:
    """A doubt too slight to report still counts, so that stories seldom tie."""
    share = 1 / max(photos, _FEWEST_PHOTOS)
    return {
        fault: round(weight * share * float(sum(o.doubt for o in found if o.fault == fault)), 5)
        for fault, weight in _WEIGHTS.items()
    }


def score(found: Sequence[Finding], photos: int) -> float:
    """Saying nothing avoids every other fault, so that one scales the whole score."""
    nothing = max((float(one.doubt) for one in found if one.fault == "no story"), default=0)
    return round(100 * (1 - nothing) * exp(-sum(penalties(found, photos).values())), 3)


def reported(found: Sequence[Finding]) -> tuple[Finding, ...]:
    return tuple(
        replace(one, doubt=round(float(one.doubt), 2))
        for one in found
        if one.doubt >= (_LOOKS_REPORTED if one.fault == "looks" else _REPORTED)
    )


def by_system(stories: Sequence[StoryAudit]) -> tuple[SystemAudit, ...]:
    systems = defaultdict(list)
    for story in stories:
        systems[story.system].append(story)
    summaries = (_summary(name, own) for name, own in systems.items())
    return tuple(sorted(summaries, key=lambda one: (-one.score.value, one.system)))


def _summary(system: str, stories: Sequence[StoryAudit]) -> SystemAudit:
    # Sorted, so that the draws do not depend on the order of the input.
    ordered = sorted(stories, key=lambda one: one.sequence)
    drawn = Bootstrap((one.sequence, _tallies(one)) for one in ordered)
    sequences = len({one.sequence for one in stories})

    def mean(name: str) -> Estimate:
        estimate = drawn.estimate(name, "recall")
        assert estimate
        return estimate if sequences > 1 else estimate._replace(low=0.0, high=100.0)

    faults: dict[Fault, Estimate] = {fault: mean(fault) for fault in get_args(Fault)}
    return SystemAudit(system, len(stories), sequences, mean("score"), faults)


def _tallies(story: StoryAudit) -> Scores:
    found = {one.fault for one in story.findings}
    faults = {fault: Tally.rate(fault in found, 1) for fault in get_args(Fault)}
    return {"score": Tally.rate(story.score / 100, 1), **faults}
