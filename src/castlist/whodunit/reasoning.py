"""The detective's trained parts, and what each of them is told.

The chance that a segment mentions the culprit is, over all the people, that of their being
mentioned times that of their guilt. A last model corrects it for those who have no name yet.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from castlist.stages import Floats
from castlist.text.lexicon import PERSONAL, Sort, sort_of
from castlist.weights import Features, Weights, sigmoid, weighted
from castlist.whodunit.ledger import FEATURES, SIDES, TONES, Ledger
from castlist.whodunit.senses import Impressions, Senses
from castlist.whodunit.tracking import Event, Part
from castlist.whodunit.trees import Trees

WORDINGS = len(SIDES) + 1, len(TONES)  # On each side of the words, or mentioned in them at all.
_IN_VIEW = FEATURES.index("in view")


class Ear(NamedTuple):
    """What a segment sounds like: by its words and, if there are any, by its sound and frame."""

    terms: Mapping[str, Floats]  # The WORDINGS of each word and pair of words.
    impressions: Impressions | None = None

    def wording(self, event: Event, sensed: Floats) -> Floats:
        known = [self.terms[term] for term in terms_of(event.words) if term in self.terms]
        words = np.sum(known, 0) / np.sqrt(len(known) + 2) if known else np.zeros(WORDINGS, "f4")
        return words + self.impressions.of(sensed) if self.impressions else words


@dataclass(frozen=True)
class Reasoning:
    ear: Ear
    traits: Sequence[Trees]  # For each of the ledger's TRAITS. Guilt is given no regulars to learn.
    guilt: Weights
    reference: Trees
    mention: Trees
    unknown: Weights
    crime: Weights
    threshold: float
    timed: bool  # Whether it is told how many minutes have passed.
    senses: Senses


def terms_of(words: Sequence[str]) -> Iterator[str]:
    """Each word and pair of words, once."""
    return iter(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))


def progress(ledger: Ledger, event: Event, timed: bool) -> Floats:
    """What can be known of how far the story has come: segments, minutes, and how it sounds."""
    minutes = (event.time or 0) / 60 * timed
    return np.array(
        [min(int(ledger.read), 1000) / 1000, min(minutes, 45) / 45, *ledger.tones[1:3, -1]], "f4"
    )


def guilt_features(logits: Floats, rows: Floats, gone: Floats) -> Features:
    """From [trait, person]. Somebody did it, so each one's lead over the others counts too."""
    guilty, suspected, regular = logits
    # A story follows its sleuth. CSI shares that part among a team, so it cannot teach this.
    followed = sigmoid(20 * (rows[:, _IN_VIEW] - 0.7))
    guest = np.log(sigmoid(-regular) + 1e-3) + np.log(1.05 - followed)
    own = guilty + guest
    best, second = np.sort(np.append(own, [-6, -6]))[:-3:-1]
    lead = (own - np.where(own == best, second, best)).clip(-4, 4)
    features = {"guilty": guilty, "suspected": np.log(sigmoid(suspected) + 1e-3), "guest": guest}
    features |= {"lead": lead, "guilty, late": own * gone[2], "lead, late": lead * gone[2]}
    return {**features, **_named(gone)}


def reference_features(ledger: Ledger, event: Event, words: Floats) -> Floats:
    """[person, feature]: whether the segment mentions them, beyond what the fold has linked."""
    near = ledger.nearness
    parts = np.zeros((len(near), len(Part)))
    for place, _, part, *_ in event.references:
        parts[place, part] = 1
    sorts = set(map(sort_of, event.words))
    she = np.sign(ledger.pronouns[: len(near)]) * ((Sort.SHE in sorts) - (Sort.HE in sorts))
    shared = [*parts.max(0, initial=0), *_segment_features(event, words)]
    own = parts, she, near, near / near.max(initial=1e-3), ledger.unseen
    return np.column_stack([*own, np.tile(shared, (len(near), 1))]).astype(np.float32)


def mention_features(
    guilt: Floats, mentioned: Floats, gone: Floats, event: Event, words: Floats
) -> Floats:
    chance = 1 - np.prod(1 - guilt * mentioned)
    top = guilt.max(initial=1e-3)
    own = chance, chance / top, top, mentioned.max(initial=0)
    return np.array([*own, *gone, *_segment_features(event, words)], np.float32)


def _segment_features(event: Event, words: Floats) -> list[float]:
    sorts = set(map(sort_of, event.words))
    return [*(sort in sorts for sort in PERSONAL), *words[-1], event.strangers, event.spoken]


def unknown_features(guilt: Floats, gone: Floats) -> Features:
    return {"all innocent": np.log1p(-guilt.clip(0, 0.99)).sum(), **_named(gone)}


def _named(gone: Floats) -> Features:
    return dict(zip(("segments", "minutes", "ending, long", "ending, short"), gone, strict=True))


def crime_features(words: int, of_crime: int) -> Features:
    """The rate of crime's own words. In a short opening it is drawn towards "cannot tell"."""
    return {"rate": np.log((of_crime + 0.5) / (words + 400) / (0.5 / 400))}


def chance(features: Features, weights: Weights) -> Floats:
    return sigmoid(weighted(features, weights).astype(np.float32))
