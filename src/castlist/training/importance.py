"""Fit the text weights of importance, on stories that the text model was not trained on."""

from collections.abc import Sequence

import numpy as np

from castlist.cast import Cast
from castlist.evaluation.matching import Rules
from castlist.evaluation.reference import Reference
from castlist.importance import text_features
from castlist.stages import Constraints, TextStage
from castlist.training.regression import Rows, fit
from castlist.weights import Weights


def fit_importance(reader: TextStage, references: Sequence[Reference]) -> Weights:
    parts = []
    for reference in references:
        reading = reader.read(reference.story, Constraints())
        cast = Cast(reference.cast.text, reference.cast.segments, (), tuple(reading.characters))
        if cast.characters:
            features = text_features(cast, reading.salience)
            parts.append(
                Rows(features, ratings(cast, reference), np.ones(len(cast.characters), bool))
            )
    return fit(parts, logistic=False, penalty=5)


def ratings(cast: Cast, reference: Reference) -> list[float]:
    """Each character's gold rating. One that is not in the labels is incidental."""
    gold = reference.cast.characters
    owners = (Rules().owner(one, gold, reference.crowds) for one in cast.characters)
    return [owner.importance if owner else 1 for owner in owners]
