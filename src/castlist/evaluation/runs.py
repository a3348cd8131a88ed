"""Run a pipeline over labelled stories, in each setting that the paper reports."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean

import numpy as np

from castlist.cast import Cast
from castlist.evaluation import metrics
from castlist.evaluation.gold import Gold, with_gold
from castlist.evaluation.matching import Rules
from castlist.evaluation.metrics import Scores, Tally
from castlist.evaluation.reference import Reference
from castlist.grounding.evidence import Evidence
from castlist.grounding.likeness import same_odds
from castlist.grounding.stage import Grounder
from castlist.pipeline import Pipeline
from castlist.stages import Figure, Sighting, VisionStage
from castlist.story import Story

TEXT, PICTURES, GOLD_CHAINS = "text only: ", "pictures only: ", "gold chains: "


@dataclass(frozen=True)
class Result:
    """The scores of the whole story have no prefix."""

    reference: Reference
    cast: Cast
    scores: Scores

    @property
    def quality(self) -> float:
        """The mean F1 of chains and grounding, of those that there is anything to score for."""
        names = ["text b3"] + ["grounding"] * bool(self.reference.story.pictures)
        tallies = [self.scores[name] for name in names]
        return fmean([tally.f1 for tally in tallies if tally.found or tally.gold] or [1])


@dataclass
class RecentVision:
    """Remembers its last few sightings, since an album's stories show the same photos."""

    vision: VisionStage
    _seen: dict[object, Sighting] = field(default_factory=dict)

    def see(self, story: Story, given: Sequence[Figure] | None = None) -> Sighting:
        shown = [(n, p if isinstance(p, Path) else p.tobytes()) for n, p in story.pictures.items()]
        key = tuple(shown), given if given is None else tuple(given)
        self._seen[key] = (
            self._seen.pop(key) if key in self._seen else self.vision.see(story, given)
        )
        if len(self._seen) > 16:
            del self._seen[next(iter(self._seen))]
        return self._seen[key]


def run(
    pipeline_for: Callable[[Reference], Pipeline],
    references: Iterable[Reference],
    rules: Rules,
    gold: Collection[Gold] = (),
) -> Iterator[Result]:
    for reference in references:
        plain, story = pipeline_for(reference), reference.story
        pipeline = with_gold(plain, reference, gold)
        cast = pipeline.analyze(story)
        scores = metrics.score(cast, reference, rules)
        if story.pictures:
            told = [replace(segment, image=None) for segment in story.segments]
            shown = [replace(segment, text="") for segment in story.segments]
            parts = {TEXT: Story(told, story.text)} if story.text.strip() else {}
            for prefix, part in (parts | {PICTURES: Story(shown)}).items():
                scores |= _named(prefix, metrics.score(pipeline.analyze(part), reference, rules))
            ideal = with_gold(plain, reference, ("chains", "identities")).analyze(story)
            bodies = replace(rules, faces=False)
            scores |= _named(GOLD_CHAINS, metrics.grounding_scores(ideal, reference, bodies))
            scores["re-identification"] = _reidentification(plain, reference)
        else:
            scores |= _named(TEXT, scores)
        yield Result(reference, cast, scores)


def agreement(
    references: Sequence[Reference], others: Sequence[Reference], rules: Rules
) -> list[Result]:
    """Score a second set of labels as if it were a prediction, on the stories that both have."""
    second = {(other.id, other.cast.text): other.cast for other in others}
    return [
        Result(reference, cast, metrics.score(cast, reference, rules))
        for reference in references
        if (cast := second.get((reference.id, reference.cast.text)))
    ]


def _reidentification(pipeline: Pipeline, reference: Reference) -> Tally:
    """For a labelled figure and another photo of them: is the most similar figure there theirs?"""
    regions = sorted(reference.identities)
    if not regions:
        return Tally()
    sighting = pipeline.vision.see(reference.story, [Figure(*region) for region in regions])
    evidence = Evidence(reference.cast, sighting)
    if isinstance(pipeline.grounding, Grounder) and sighting.identities is None:
        likeness = same_odds(evidence, pipeline.grounding.weights)
    else:
        likeness = np.sum([vectors @ vectors.T for vectors in sighting.looks.values()], 0)
    who = np.array([reference.identities[region] for region in regions])
    pairs = np.argwhere((who[:, None] == who) & (evidence.segments[:, None] != evidence.segments))
    right = sum(
        other
        == np.where(evidence.segments == evidence.segments[other], likeness[one], -np.inf).argmax()
        for one, other in pairs
    )
    return Tally.rate(int(right), len(pairs))


def _named(prefix: str, scores: Scores) -> Scores:
    return {prefix + name: tally for name, tally in scores.items()}
