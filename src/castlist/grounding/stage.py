"""The grounding stage: settle who is who, and drop the background."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from castlist.boxes import Matrix, iou
from castlist.cast import Appearance, Cast, Character
from castlist.grounding.assignment import assign
from castlist.grounding.evidence import Evidence, Flags
from castlist.grounding.identities import cluster
from castlist.grounding.likeness import same_odds
from castlist.pairing import best_pairs
from castlist.stages import Constraints, Pair, Region, Role, Sighting, Span
from castlist.weights import Weights, shipped

Labels = NDArray[np.intp]
_CERTAIN = 1e4
_FOREGROUND = np.log(1 / 4)  # In prominence.
_SAME = -2.25  # The log odds above which two figures are one. True pairs are rare, so it is low.


@dataclass(frozen=True)
class Grounder:
    weights: dict[str, Weights] = field(default_factory=lambda: shipped("grounding"))

    def ground(self, cast: Cast, sighting: Sighting, constraints: Constraints) -> Cast:
        return self.solve(Evidence(cast, sighting), constraints)

    def solve(self, evidence: Evidence, constraints: Constraints) -> Cast:
        if not evidence.sighting.figures:
            return evidence.cast
        (joined, pinned), (parted, barred) = (
            _resolve(evidence, pairs) for pairs in (constraints.must_link, constraints.cannot_link)
        )
        if (given := evidence.sighting.identities) is None:
            same = same_odds(evidence, self.weights)
        else:
            same = np.where(np.equal.outer(given, given), _CERTAIN, -_CERTAIN)
        same[joined], same[parted] = _CERTAIN, -_CERTAIN
        forced = _CERTAIN * (1.0 * pinned - barred)
        if pinned.any():
            alike = _look_alikes(evidence, same, pinned, parted) & ~barred
            # Looking like their pinned figure counts for as much as being named in the caption.
            forced += self.weights["individual"]["here"] * (alike & ~evidence.here)
            chosen = assign(evidence, same, self.weights, forced, pinned)
            chosen |= alike & _unclaimed(evidence, chosen)
        else:
            chosen = assign(evidence, same, self.weights, forced)
        if given is None:
            labels = _identities(evidence, same, chosen, joined, parted)
        else:
            labels = np.array(given)
        chosen[evidence.single] = _whole_identities(chosen[evidence.single], labels)
        chosen[_only_an_outsider(evidence, chosen) & ~pinned.any(1)] = False
        return with_appearances(evidence, chosen, labels, _unmentioned(evidence, chosen, labels))


def _identities(
    evidence: Evidence, same: Matrix, chosen: Flags, joined: Flags, parted: Flags
) -> Labels:
    """An individual's figures are one identity and take no others. The rest are clustered."""
    owners = np.full(len(same), -1)
    seeds = np.argwhere(joined).tolist()
    for owner, row in enumerate(chosen[evidence.single]):
        kept: list[int] = []
        for figure in np.flatnonzero(row):
            if not parted[figure, kept].any():
                kept.append(int(figure))
        owners[kept] = owner
        seeds += [[kept[0], figure] for figure in kept]
    return cluster(same, parted | _never_one(evidence) | (owners[:, None] != owners), seeds, _SAME)


def _look_alikes(evidence: Evidence, same: Matrix, pinned: Flags, parted: Flags) -> Flags:
    """[character, figure]: by looks alone, the same individual as one that is pinned to them."""
    own = pinned[evidence.single]
    together, taken = own.T @ own, own.any(0)
    apart = parted | _never_one(evidence) | (np.outer(taken, taken) & ~together)
    labels = cluster(same, apart, np.argwhere(together).tolist(), _SAME)
    return pinned @ np.equal.outer(labels, labels) & evidence.single[:, None]


def _unclaimed(evidence: Evidence, chosen: Flags) -> Flags:
    """[character, figure]: in the foreground, no individual's, and in a picture that lacks them."""
    free = ~chosen[evidence.single].any(0) & (evidence.prominence > _FOREGROUND)
    return free & ~(chosen @ np.equal.outer(evidence.segments, evidence.segments))


def _never_one(evidence: Evidence) -> Flags:
    in_one_picture = np.equal.outer(evidence.segments, evidence.segments)
    return in_one_picture | (evidence.kinds[:, None] != evidence.kinds)


def with_appearances(
    evidence: Evidence, chosen: Flags, labels: Labels, unmentioned: Sequence[int]
) -> Cast:
    """The cast with its `chosen` figures, and a character for each `unmentioned` identity."""
    figures = evidence.sighting.figures

    def appearances(row: Flags) -> tuple[Appearance, ...]:
        own = np.flatnonzero(row).tolist()
        return tuple(Appearance(figures[n].segment, figures[n].xyxy, f"f{labels[n]}") for n in own)

    characters = [
        replace(character, appearances=appearances(row))
        for character, row in zip(evidence.cast.characters, chosen, strict=True)
    ]
    seen: Counter[str] = Counter()
    for label in unmentioned:
        own = [figures[figure] for figure in np.flatnonzero(labels == label).tolist()]
        noun = Counter(figure.label for figure in own).most_common(1)[0][0]
        seen[noun] += 1
        name = f"Unnamed {noun} {seen[noun]}"
        found = appearances(labels == label)
        characters.append(Character(f"f{label}", name, kind=own[0].kind, appearances=found))
    return replace(evidence.cast, characters=tuple(characters))


def _whole_identities(chosen: Flags, labels: Labels) -> Flags:
    """Give each individual the one identity that most of its figures have."""
    shows = np.unique(labels)[:, None] == labels
    votes = chosen.astype(np.float32) @ shows.T
    rows, columns = best_pairs(votes)
    whole = np.zeros_like(chosen)
    whole[rows] = shows[columns] & (votes[rows, columns, None] > 0)
    return whole


def _only_an_outsider(evidence: Evidence, chosen: Flags) -> Flags:
    """Groups whose only figure is someone outside them, as in "Nora missed her parents"."""
    all_theirs = ~(chosen @ ~chosen.T) & evidence.single & ~evidence.members
    return all_theirs.any(1) & ~evidence.single & ~evidence.first_person[:, 0]


def _unmentioned(evidence: Evidence, chosen: Flags, labels: Labels) -> list[int]:
    """The identities that no character has and that are not background.

    With no words about its picture a figure need only be in the foreground. Where the writer has
    passed it over, it must also be what a picture is of, or keep coming back.
    """
    area = np.exp(evidence.size)
    largest = np.equal.outer(evidence.segments, evidence.segments) * area
    share = area / largest.max(1)
    living = evidence.kinds != "vehicle"
    ahead = np.where(living, (evidence.prominence > _FOREGROUND) & (area > 0.008), area > 0.1)
    ahead &= living | (share == 1)
    subject = ahead & living & (share > 0.6) & (area > 0.15) & ~evidence.cut_off
    captions = evidence.cast.segments
    silent = np.array([captions[at].start == captions[at].end for at in evidence.segments])
    kept = []
    for label in dict.fromkeys(labels.tolist()):
        own = labels == label
        stands_out = (own & (subject | (ahead & silent))).any() or (own & ahead).sum() >= 3
        if stands_out and not chosen[:, own].any():
            kept.append(label)
    return kept


def _resolve(evidence: Evidence, pairs: Sequence[Pair]) -> tuple[Flags, Flags]:
    """Constraints as [figure, figure] and [character, figure] flags."""
    between, owned = np.zeros_like(evidence.peers), np.zeros_like(evidence.possible)
    for pair in pairs:
        figures = [n for end in pair if isinstance(end, Region) for n in _figure_at(evidence, end)]
        spans = [end for end in pair if isinstance(end, Span)]
        if len(figures) == 2:
            between[figures, figures[::-1]] = True
        for row, character in enumerate(evidence.cast.characters):
            heads = (mention.head[0] for mention in character.mentions)
            said = any(span.start <= head < span.end for head in heads for span in spans)
            if said or Role(character.id) in pair:
                owned[row, figures] = True
    return between, owned


def _figure_at(evidence: Evidence, region: Region) -> Iterator[int]:
    overlaps = iou([region.xyxy], [figure.xyxy for figure in evidence.sighting.figures])[0]
    overlaps *= evidence.segments == region.segment
    if overlaps.max() > 0.3:
        yield int(overlaps.argmax())
