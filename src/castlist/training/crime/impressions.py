"""Learn which sounds and frames go with each trait, as `wording` learns which words do."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from castlist.cases import folds
from castlist.stages import Floats
from castlist.training.crime.dossier import Dossier
from castlist.training.crime.wording import targets_of
from castlist.whodunit.reasoning import WORDINGS
from castlist.whodunit.senses import Impressions, scales_of, standardised

_AXES = 128  # The principal axes that are learnt from, which keeps the many fits quick.
_SHYNESS = 0.5  # The ridge, for each example.
_FOLDS = 3


def fit_impressions(
    dossiers: Sequence[Dossier], sensed: Sequence[Floats], regulars: set[str]
) -> Impressions:
    scales = scales_of(rows := np.concatenate(sensed))
    rows = standardised(rows, scales)
    axes = np.linalg.eigh(rows.T @ rows)[1][:, -_AXES:]
    rows = rows @ axes
    cases = np.repeat(range(len(sensed)), list(map(len, sensed)))
    splits = folds([one.case for one in dossiers], _FOLDS)
    left_out = np.array([np.isin(cases, out) for _, out in splits])
    weights = np.zeros((axes.shape[1], math.prod(WORDINGS)), np.float32)
    for column, truth in enumerate(targets_of(dossiers, regulars).T):
        known = np.flatnonzero(truth >= 0)
        if len(set(truth[known])) == 2:
            weights[:, column] = _logits(rows[known], truth[known], left_out[:, known])
    return Impressions(scales, (axes @ weights).reshape(-1, *WORDINGS))


def _logits(rows: Floats, truth: NDArray[np.int64], left_out: NDArray[np.bool_]) -> Floats:
    """Weights, trusted as far as they hold in the worst fold: a set or a tune tells of one plot."""
    # About its mean, a change in a chance is p(1 - p) times that in its logit.
    targets, rows = (truth - truth.mean()) / truth.var(), rows - rows.mean(0)
    trust = 1.0
    for out in left_out:
        said = rows[out] @ _ridge(rows[~out], targets[~out])
        trust = min(trust, said @ targets[out] / (said @ said + 1e-6))
    return max(trust, 0) * _ridge(rows, targets)


def _ridge(rows: Floats, targets: NDArray[np.float64]) -> Floats:
    penalty = _SHYNESS * (len(rows) + 1) * np.eye(rows.shape[1])
    return np.linalg.solve(rows.T @ rows + penalty, targets @ rows)
