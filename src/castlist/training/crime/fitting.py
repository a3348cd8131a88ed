"""Fit the detective's parts in turn. Each learns from the last one's answers on unseen episodes."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from castlist.cases import best_threshold, folds, regular_speakers
from castlist.stages import Floats
from castlist.training.crime.boosting import NEVER, grow
from castlist.training.crime.dossier import Dossier
from castlist.training.crime.impressions import fit_impressions
from castlist.training.crime.wording import fit_terms
from castlist.training.regression import Rows, fit
from castlist.weights import Features, Weights, sigmoid
from castlist.whodunit import reasoning as r
from castlist.whodunit.ledger import Ledger
from castlist.whodunit.reasoning import Ear, Reasoning
from castlist.whodunit.senses import Senses
from castlist.whodunit.tracking import Event
from castlist.whodunit.trees import Trees

Model = TypeVar("Model")
Answer = TypeVar("Answer")
Flags = NDArray[np.bool_]

_INNER_FOLDS = 4
_EVERY = 8  # Segments between the moments that traits are learnt from.
_ENDING = 0.15


class _Moment(NamedTuple):
    """After one segment."""

    rows: Floats
    traits: Flags  # [trait, person]
    references: Floats
    gone: Floats
    event: Event
    words: Floats


def fit_reasoning(
    dossiers: Sequence[Dossier],
    crime: Weights,
    timed: bool = False,
    senses: Senses | None = None,
    sensed: Sequence[Floats] = (),
) -> Reasoning:
    """With `senses`, each case has a row of `sensed` a sentence."""
    cases, senses = [one.case for one in dossiers], senses or Senses()
    sensed = sensed or [np.zeros((len(case.sentences), 0), np.float32) for case in cases]
    regulars, labels = regular_speakers(cases), [case.labels for case in cases]

    def crossed(
        learn: Callable[[list[int]], Model], answer: Callable[[Model, int], Answer]
    ) -> tuple[Model, list[Answer]]:
        """A model of all the cases, and for each case the answer of one that never saw it."""
        answers: dict[int, Answer] = {}
        for kept, left_out in folds(cases, _INNER_FOLDS):
            model = learn(kept)
            answers |= {case: answer(model, case) for case in left_out}
        return learn(list(range(len(cases)))), [answers[case] for case in sorted(answers)]

    def fit_ear(kept: list[int]) -> Ear:
        own, rows = [dossiers[case] for case in kept], [sensed[case] for case in kept]
        impressions = fit_impressions(own, rows, regulars) if senses else None
        return Ear(fit_terms(own, regulars), impressions)

    ear, moments = crossed(
        fit_ear, lambda ear, case: _replay(dossiers[case], sensed[case], regulars, ear, timed)
    )
    traits, clues = crossed(
        lambda kept: _fit_traits([moments[case] for case in kept]),
        lambda trees, case: _guilt_features(trees, moments[case]),
    )
    guilt = _regression(clues, [[moment.traits[0] for moment in own] for own in moments])
    chances = [[r.chance(features, guilt) for features in own] for own in clues]
    reference = _fit_reference(moments, labels)
    rows = [_mention_features(reference, *pair) for pair in zip(moments, chances, strict=True)]
    mention, said = crossed(
        lambda kept: _fit_mention([rows[case] for case in kept], [labels[case] for case in kept]),
        lambda trees, case: sigmoid(trees.logits(rows[case])),
    )
    unknown = _regression(
        [
            [r.unknown_features(p, m.gone) for p, m in zip(*own, strict=True)]
            for own in zip(chances, moments, strict=True)
        ],
        [[~moment.traits[0].any() for moment in own] for own in moments],
    )
    threshold = best_threshold(np.concatenate(said), np.concatenate(labels))
    return Reasoning(
        ear, traits, guilt, reference, mention, unknown, crime, threshold, timed, senses
    )


def _replay(
    dossier: Dossier, sensed: Floats, regulars: set[str], ear: Ear, timed: bool
) -> list[_Moment]:
    ledger, moments, traits = Ledger(), [], dossier.traits(regulars)
    for event, row in zip(dossier.events, sensed, strict=True):
        ledger.add(event, words := ear.wording(event, row))
        rows, gone = ledger.features(), r.progress(ledger, event, timed)
        people = ledger.people[: len(rows)].tolist()
        has = np.array([[person in own for person in people] for own in traits], bool)
        moments.append(
            _Moment(rows, has, r.reference_features(ledger, event, words), gone, event, words)
        )
    return moments


def _fit_traits(cases: Sequence[Sequence[_Moment]]) -> list[Trees]:
    """Guilt is learnt from endings alone, where it shows. Earlier moments only add noise to it."""

    def trees(moments: Iterable[_Moment], trait: int, depth: int, rounds: int) -> Trees:
        rows, traits = zip(*((moment.rows, moment.traits) for moment in moments), strict=True)
        has = np.hstack(traits)
        kept = np.flatnonzero(~has[-1] | (trait > 0))
        shy = {"extra_trees": True, "feature_fraction": 0.15, "lambda_l2": 50}
        shy |= {"learning_rate": 0.07, "min_data_in_leaf": max(len(kept) // 150, 5)}
        table = np.concatenate(rows)[kept]
        return grow(table, has[trait, kept], depth, rounds, **shy)

    endings = (m for own in cases for m in own[: int(len(own) * (1 - _ENDING)) : -_EVERY // 2])
    sampled = [moment for own in cases for moment in own[:: -2 * _EVERY]]
    return [trees(endings, 0, 3, 150), trees(sampled, 1, 4, 100), trees(sampled, 2, 4, 100)]


def _guilt_features(traits: Sequence[Trees], moments: Sequence[_Moment]) -> list[Features]:
    logits = [_by_moment(trees, [moment.rows for moment in moments]) for trees in traits]
    return [
        r.guilt_features(np.stack(own), moment.rows, moment.gone)
        for *own, moment in zip(*logits, moments, strict=True)
    ]


def _fit_reference(moments: Sequence[Sequence[_Moment]], labels: Sequence[Sequence[bool]]) -> Trees:
    """The labels say when a culprit is mentioned. Of several, it is the one most in view."""
    pairs = [
        (max(rows, key=lambda row: row[1:8].any() * 100 + row[9]), marked)
        for own in zip(moments, labels, strict=True)
        for moment, marked in zip(*own, strict=True)
        if len(rows := moment.references[moment.traits[0]])
    ]
    if not pairs:  # No culprit has a name.
        return NEVER
    rows, marks = zip(*pairs, strict=True)
    return grow(
        np.stack(rows), marks, 4, 60, learning_rate=0.15, min_data_in_leaf=max(len(rows) // 400, 5)
    )


def _mention_features(
    reference: Trees, moments: Sequence[_Moment], guilt: Sequence[Floats]
) -> Floats:
    logits = _by_moment(reference, [moment.references for moment in moments])
    return np.stack(
        [
            r.mention_features(p, sigmoid(own), moment.gone, moment.event, moment.words)
            for p, own, moment in zip(guilt, logits, moments, strict=True)
        ]
    )


def _by_moment(trees: Trees, rows: Sequence[Floats]) -> list[Floats]:
    return np.split(trees.logits(np.concatenate(rows)), np.cumsum([len(own) for own in rows[:-1]]))


def _fit_mention(rows: Sequence[Floats], labels: Sequence[Sequence[bool]]) -> Trees:
    stacked = np.concatenate(rows)
    rising = [1, 1, 0, 0, 1, 1, 1, 1] + [0] * (stacked.shape[1] - 8)
    shy = {"min_data_in_leaf": max(len(stacked) // 150, 5), "monotone_constraints": rising}
    return grow(stacked, np.concatenate(labels), 3, 70, learning_rate=0.08, max_bin=127, **shy)


def _regression(
    features: Sequence[Sequence[Features]], targets: Sequence[Sequence[ArrayLike]]
) -> Weights:
    parts = [
        Rows(own, np.atleast_1d(target), np.ones(np.size(target), bool))
        for case in zip(features, targets, strict=True)
        for own, target in list(zip(*case, strict=True))[::-_EVERY]
    ]
    return fit(parts, logistic=True, penalty=1)
