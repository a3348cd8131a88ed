"""Fit grounding's weights on labelled photo stories. It needs no PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from castlist.evaluation.matching import Rules, regions
from castlist.evaluation.reference import Reference
from castlist.grounding import assignment, likeness
from castlist.grounding.evidence import Evidence, Flags
from castlist.grounding.stage import Grounder
from castlist.importance import Ranker, picture_features
from castlist.pipeline import Pipeline
from castlist.stages import Constraints, Reading, Region, Sighting
from castlist.training.importance import ratings
from castlist.training.regression import Rows, fit
from castlist.vision.looks import WIDTHS
from castlist.weights import Weights, weighted


@dataclass(frozen=True)
class Case:
    """A labelled story, with the figures that were found in it."""

    reference: Reference
    gold: Evidence  # With the labelled chains,
    read: Evidence  # and with the text stage's.
    reading: Reading
    truth: Flags  # [labelled character, figure]


def prepare(pipeline: Pipeline, references: Sequence[Reference]) -> list[Case]:
    stories = {tuple(one.story.pictures.values()): one.story for one in references}
    see = cache(lambda pictures: pipeline.vision.see(stories[pictures]))
    cases = []
    for reference in references:
        sighting = see(tuple(reference.story.pictures.values()))
        reading = pipeline.text.read(reference.story, Constraints())
        found, gold = _regions(sighting), reference.cast
        matches = [
            Rules().match_boxes(found, regions([c]), reference.crowds) for c in gold.characters
        ]
        truth = np.array([[region in own for region in found] for own in matches])
        read = Evidence(replace(gold, characters=tuple(reading.characters)), sighting)
        if truth.size:
            cases.append(Case(reference, Evidence(gold, sighting), read, reading, truth))
    return cases


def fit_grounding(cases: Sequence[Case]) -> dict[str, Weights]:
    weights = _fit_likeness(list({case.reference.album: case for case in cases}.values()))
    odds = [likeness.same_odds(case.gold, weights) for case in cases]
    # Some features look at the other choices. Fit on the true ones, then on the model's own.
    choices = [case.truth for case in cases]
    for _ in range(2):
        for name, features, single in (
            ("individual", assignment.individual_features, True),
            ("group", assignment.group_features, False),
        ):
            parts = [
                Rows(
                    features(case.gold, same, chosen),
                    case.truth,
                    case.gold.possible & (case.gold.single == single)[:, None],
                )
                for case, same, chosen in zip(cases, odds, choices, strict=True)
            ]
            weights[name] = fit(parts, logistic=True, penalty=3)
        choices = [assignment.assign(c.gold, s, weights) for c, s in zip(cases, odds, strict=True)]
    return weights | {"importance": _fit_presence(cases, Grounder(weights))}


def leave_one_album_out(pipeline: Pipeline, references: Sequence[Reference]) -> dict[str, Pipeline]:
    """For each album, the pipeline with weights that were fitted on the other albums."""
    cases = prepare(pipeline, references)
    pipelines = {}
    for album in dict.fromkeys(reference.album for reference in references):
        weights = fit_grounding([case for case in cases if case.reference.album != album])
        ranker = Ranker(pictures=weights["importance"])
        pipelines[album] = replace(pipeline, grounding=Grounder(weights), ranking=ranker)
    return pipelines


def _fit_likeness(albums: Sequence[Case]) -> dict[str, Weights]:
    evidences = [case.gold for case in albums]
    strangers = {}
    for cue in WIDTHS:
        looks = ((one.sighting.looks[cue], np.triu(one.peers, 1)) for one in evidences)
        pairs = np.concatenate([(vectors @ vectors.T)[apart] for vectors, apart in looks])
        strangers[cue] = round(float(pairs.mean()), 3)
    parts = [Rows(likeness.pair_features(case.gold, strangers), *_pairs(case)) for case in albums]
    weights = fit(parts, logistic=True, penalty=10)
    parts = [
        part._replace(features=likeness.rival_features(one, weighted(part.features, weights)))
        for part, one in zip(parts, evidences, strict=True)
    ]
    return {"strangers": strangers, "looks": weights, "same": fit(parts, logistic=True, penalty=10)}


def _pairs(case: Case) -> tuple[Flags, Flags]:
    """Which pairs of figures are one individual, and of which pairs that is known."""
    found, identities = _regions(case.gold.sighting), case.reference.identities
    matches = Rules().match_boxes(found, identities)
    who = np.array([identities[matches[one]] if one in matches else "" for one in found])
    segments, kinds = case.gold.segments, case.gold.kinds
    known = (
        np.outer(who != "", who != "") & (segments[:, None] < segments) & (kinds[:, None] == kinds)
    )
    return who[:, None] == who, known


def _fit_presence(cases: Sequence[Case], grounder: Grounder) -> Weights:
    """What the pictures add to the rating that the text gives."""
    parts = []
    for case in cases:
        if case.reading.characters:
            cast = grounder.solve(case.read, Constraints())
            told = Ranker(pictures={}).from_text(cast, case.reading.salience)
            mentioned = np.array([bool(character.mentions) for character in cast.characters])
            parts.append(
                Rows(picture_features(cast), ratings(cast, case.reference) - told, mentioned)
            )
    return {"presence": max(fit(parts, logistic=False, penalty=30)["presence"], 0), "bias": 0}


def _regions(sighting: Sighting) -> list[Region]:
    return [Region(figure.segment, figure.xyxy) for figure in sighting.figures]
