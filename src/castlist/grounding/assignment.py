"""Give figures to characters. Each choice is evidence for the others, so it goes round again."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from castlist.boxes import Matrix
from castlist.grounding.evidence import Evidence, Flags
from castlist.pairing import best_pairs
from castlist.weights import Features, Weights, weighted

_ROUNDS = 3
# In log odds. F1 is highest when a choice needs a chance of half that F1, which is about 0.75.
_THRESHOLD = -0.5
_FIRST_FIGURE = 1.0
_TYPICAL = -2.5  # The log odds of two figures that look neither alike nor unlike.


def individual_features(
    evidence: Evidence, same: Matrix, chosen: Flags, pinned: Flags | bool = False
) -> Features:
    here = evidence.here
    likeness = _likeness(evidence, same, chosen & here | pinned, np.nanmean)
    # Where the words name two, neither is expected to be alone or in the middle.
    expected = np.maximum((here & ~evidence.first_person)[evidence.single].sum(0), 1)
    return {
        "here": here,
        "prominence": evidence.prominence,
        "company": np.maximum(evidence.company - np.log(expected), 0),
        "off centre": evidence.off_centre * here / expected,
        "cut off": evidence.cut_off / expected,
        "first person": evidence.first_person,
        "likeness": likeness,
        **{name: values * here for name, values in evidence.descriptions.items()},
    }


def group_features(
    evidence: Evidence, same: Matrix, chosen: Flags, pinned: Flags | bool = False
) -> Features:
    here, members, single = evidence.here, evidence.members, evidence.single
    related = members | members.T | np.eye(len(members), dtype=bool)
    of_stranger = (~related & single) @ chosen
    rivals = (~related & ~single) @ here
    return {
        "here": here,
        "prominence": evidence.prominence,
        "a member": members @ chosen & ~evidence.first_person,
        "a stranger": of_stranger,
        "a rival group": rivals,
        "we, in a crowd": evidence.first_person * evidence.company,
        "likeness": _likeness(evidence, same, chosen & here | pinned, np.nanmax),
        "phrase": evidence.descriptions["phrase"],
        "share": here.sum(1, keepdims=True) / max(here.shape[1], 1),
    }


def assign(
    evidence: Evidence,
    same: Matrix,
    weights: Mapping[str, Weights],
    forced: Matrix | float = 0,
    pinned: Flags | bool = False,
) -> Flags:
    """[character, figure]. `forced` is added to the log odds, to carry constraints.

    A `pinned` figure shows what its character looks like, even where the words pass them over.
    """
    single = evidence.single
    chosen = np.zeros_like(evidence.possible)
    barred = np.where(evidence.possible, 0, -1e3) + forced
    for round_ in range(_ROUNDS):
        allowed = barred + np.where(evidence.here | (round_ > 0), 0, -1e3)
        features = individual_features(evidence, same, chosen, pinned)
        odds = weighted(features, weights["individual"]) + allowed
        chosen[single] = _one_each(_gains(odds, evidence)[single], evidence)
        odds = weighted(group_features(evidence, same, chosen, pinned), weights["group"]) + allowed
        gains = _gains(odds - 1e3 * (evidence.outsiders @ chosen), evidence)
        chosen[~single] = _within_count(gains, evidence)[~single]
    return chosen


def _gains(odds: Matrix, evidence: Evidence) -> Matrix:
    """Most who are mentioned are pictured somewhere, so a first figure comes cheaper.

    That is not so of "I", who holds the camera.
    """
    shortfall = _THRESHOLD - odds.max(1, keepdims=True)
    discount = np.clip(shortfall + _FIRST_FIGURE / 4, 0, _FIRST_FIGURE)
    return odds - _THRESHOLD + discount * ~(evidence.first_person & evidence.single[:, None])


def _within_count(gains: Matrix, evidence: Evidence) -> Flags:
    """A group such as "two girls" is two figures of a picture at most."""
    chosen = gains > 0
    for row, count in evidence.head_counts.items():
        chosen[row] &= (evidence.peers & (gains[row] > gains[row, :, None])).sum(1) < count
    return chosen


def _one_each(gains: Matrix, evidence: Evidence) -> Flags:
    """In each picture, the matching that gains most. Who gains nothing is not pictured there."""
    chosen = np.zeros(gains.shape, bool)
    for segment in np.unique(evidence.segments):
        figures = np.flatnonzero(evidence.segments == segment)
        rows, columns = best_pairs(gains[:, figures].clip(0))
        chosen[rows, figures[columns]] = True
    return chosen & (gains > 0)


def _likeness(evidence: Evidence, same: Matrix, anchors: Flags, pool: Callable[..., Any]) -> Matrix:
    """How like each figure is to the figures that a character has in other pictures."""
    likeness = np.zeros(anchors.shape)
    for row, own in zip(likeness, anchors, strict=True):
        if own.any():
            elsewhere = evidence.segments[own, None] != evidence.segments
            shown = elsewhere.any(0)
            odds = np.where(elsewhere, (same[own] - _TYPICAL).clip(-4, 6), np.nan)
            row[shown] = pool(odds[:, shown], 0)
    return likeness
