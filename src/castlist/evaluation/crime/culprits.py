"""Whether the first suspect is a culprit, beside whoever is simply most prominent."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from castlist.cases import Case, regular_speakers, regulars
from castlist.evaluation.bootstrap import Bootstrap
from castlist.evaluation.metrics import Scores, Tally
from castlist.evaluation.tables import Cell, Table
from castlist.pipeline import Pipeline
from castlist.readers import read_story
from castlist.readers.files import checked, read_json
from castlist.story import Story
from castlist.verdict import Verdict

_POINTS = {"Half": 0.5, "Three quarters": 0.75, "End": 1.0}
PATTERNS = "culprits.json"


class Followed(NamedTuple):
    case: Case
    verdicts: Sequence[Verdict]
    speakers: Mapping[str, set[str]]  # The labels that each suspect has spoken under.


def culprit_table(runs: Mapping[str, Sequence[Followed]], cases: Sequence[Case]) -> Table:
    """Of the cases in which a perpetrator speaks. The Brier score is over the listed suspects."""
    rows: dict[str, Sequence[Cell]] = {}
    for name, run in runs.items():
        if solvable := [(one.case.episode, _scores(one)) for one in run if one.case.perpetrators]:
            drawn = Bootstrap(solvable)
            briers = (drawn.estimate(key, "recall", scale=1) for key in ("first", "listed"))
            rows[name] = [*(drawn.estimate(point, "recall") for point in _POINTS)]
            rows[name] = [*rows[name], *(one.value if one else None for one in briers)]
    known = regular_speakers(cases)
    guesses = [(case.episode, _talkative(case, known)) for case in cases if case.perpetrators]
    if guesses:
        drawn = Bootstrap(guesses)
        rows["The most talkative guest"] = [
            *(drawn.estimate(p, "recall") for p in _POINTS),
            None,
            None,
        ]
    columns = [*_POINTS, "Brier, first suspect", "Brier, ten suspects"]
    return Table("The first suspect is a perpetrator", columns, rows)


def _scores(followed: Followed) -> Scores:
    perpetrators, scores, first, listed = followed.case.perpetrators, {}, [], []
    for point, share in _POINTS.items():
        suspects = followed.verdicts[max(int(len(followed.verdicts) * share), 1) - 1].suspects
        guilty = [bool(followed.speakers.get(one.id, set()) & perpetrators) for one in suspects]
        errors = [(one.p - true) ** 2 for one, true in zip(suspects, guilty, strict=True)]
        scores[point] = Tally.rate(any(guilty[:1]), 1)
        first += errors[:1]
        listed += errors
    briers = {"first": first, "listed": listed}
    return scores | {name: Tally.rate(sum(own), len(own)) for name, own in briers.items()}


def _speakers(case: Case, share: float) -> Counter[str]:
    heard = case.sentences[: int(len(case.sentences) * share)]
    return Counter(one.segment.speaker for one in heard if one.segment.speaker)


def _talkative(case: Case, known: set[str]) -> Scores:
    scores, perpetrators = {}, case.perpetrators
    for point, share in _POINTS.items():
        guests = [name for name, _ in _speakers(case, share).most_common() if name not in known]
        scores[point] = Tally.rate(bool(guests) and guests[0] in perpetrators, 1)
    return scores


def mystery_table(folder: Path, follow: Callable[[Story], Verdict], pipeline: Pipeline) -> Table:
    """Stories in files, and for each a pattern that its culprits' names match."""
    path = folder / PATTERNS
    patterns = checked(dict[str, re.Pattern[str]], read_json(path), path, "Map files to patterns")
    firsts, casts = {}, {}
    for name in patterns:
        story = read_story(folder / name)
        firsts[name] = "".join(one.name for one in follow(story).suspects[:1])
        people = [one for one in pipeline.analyze(story).characters if one.number == "single"]
        casts[name] = {one.name: len(one.mentions) for one in people if not one.narrator}
    surnames = [[name.split()[-1] for name in cast] for cast in casts.values()]
    detectives = {name for name in regulars(surnames) if name.istitle()}
    guests = {
        story: max(
            (n for n in cast if n.split()[-1] not in detectives), key=cast.__getitem__, default=""
        )
        for story, cast in casts.items()
    }
    rows: dict[str, Sequence[Cell]] = {}
    for row, named in (("Detective", firsts), ("The most mentioned guest", guests)):
        right = {story: bool(patterns[story].search(name)) for story, name in named.items()}
        drawn = Bootstrap((story, {"": Tally.rate(hit, 1)}) for story, hit in right.items())
        rows[row] = [drawn.estimate("", "recall"), sum(right.values()), len(right)]
    return Table("The culprit is first at the end", ["Percent", "Stories", "of"], rows)
