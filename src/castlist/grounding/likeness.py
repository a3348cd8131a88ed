"""The odds that two figures are one individual, from their looks alone."""

import numpy as np

from castlist.boxes import Matrix
from castlist.grounding.evidence import Evidence
from castlist.stages import FACE, GIST
from castlist.weights import Features, Weights, weighted

# A user's own face model cannot be fitted for. Such models' cosine thresholds lie around 0.35.
_SAME_FACE, _FACE_WEIGHT = 0.35, 10
_USUAL_GIST = 0.65  # The cosine between strangers.
_NO_MATCH = -1.0  # The log odds that a figure is simply not in the other picture.


def pair_features(evidence: Evidence, strangers: Weights) -> Features:
    """Each cue's likeness, above what the two figures have with everyone else in the story.

    A team in one strip, or a room in one light, makes everybody look alike. But so does an album
    of one person, so the likeness of `strangers` always counts for a third at least.
    """
    others = (evidence.kinds[:, None] == evidence.kinds) & ~np.eye(len(evidence.kinds), dtype=bool)
    counts = others.sum(1, dtype=np.float32)
    prior = np.maximum(counts / 2, 4)
    features = {}
    for cue, usual in strangers.items():
        likeness = evidence.sighting.looks[cue] @ evidence.sighting.looks[cue].T
        own = (likeness.sum(1, where=others) + prior * usual) / (counts + prior)
        features[cue] = likeness - (own[:, None] + own) / 2
    return features


def rival_features(evidence: Evidence, odds: Matrix) -> Features:
    """A whole picture against a whole picture: is each of the two the other's best match?"""
    weights = np.exp(odds) * (evidence.kinds[:, None] == evidence.kinds)
    _, starts, picture = np.unique(evidence.segments, return_index=True, return_inverse=True)
    rivals = np.log(np.add.reduceat(weights, starts, 1) + np.exp(_NO_MATCH))[:, picture]
    gists = evidence.sighting.looks[GIST]
    return {
        "looks": odds,
        "mutual best": 2 * odds - rivals - rivals.T,
        "gist": (gists @ gists.T - _USUAL_GIST) * np.outer(gists.any(1), gists.any(1)),
    }


def same_odds(evidence: Evidence, weights: dict[str, Weights]) -> Matrix:
    """[figure, figure] log odds."""
    looks = weighted(pair_features(evidence, weights["strangers"]), weights["looks"])
    odds = weighted(rival_features(evidence, looks), weights["same"])
    if (faces := evidence.sighting.looks.get(FACE)) is not None:
        shown = faces.any(1)
        # Where there are two faces to compare, the same clothes prove little.
        by_face = np.minimum(odds, 0) + _FACE_WEIGHT * (faces @ faces.T - _SAME_FACE)
        odds = np.where(np.outer(shown, shown), by_face, odds)
    return odds
