"""When a predicted mention, box or character counts as a labelled one."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from castlist.boxes import iou, share_inside
from castlist.cast import Character, Mention
from castlist.stages import Region

RuleSet = Literal["castlist", "paper"]


@dataclass(frozen=True)
class Rules:
    name: RuleSet = "castlist"
    faces: bool = False  # The predicted boxes are faces, which lie inside the labelled bodies.

    def match_boxes(
        self, found: Iterable[Region], gold: Iterable[Region], crowds: Collection[Region] = ()
    ) -> dict[Region, Region]:
        """Each found box's gold box. Only a crowd's box can be that of several."""
        ones, others = sorted(set(found)), sorted(set(gold))
        mine, theirs = [one.xyxy for one in ones], [other.xyxy for other in others]
        overlap, inside = iou(mine, theirs), share_inside(mine, theirs)
        crowd = np.array([other in crowds for other in others], bool)
        if self.name == "paper":
            fits = inside >= 1 if self.faces else overlap > 0.6
        else:
            in_crowd = crowd & (share_inside(theirs, mine).T >= 0.02)
            fits = (overlap >= 0.5) | ((inside >= 0.9) & (self.faces | in_crowd))
        fits &= np.equal.outer([one.segment for one in ones], [other.segment for other in others])
        matches: dict[Region, Region] = {}
        for row, column in sorted(np.argwhere(fits), key=lambda at: (crowd[at[1]], -overlap[*at])):
            if ones[row] not in matches and (
                crowd[column] or others[column] not in matches.values()
            ):
                matches[ones[row]] = others[column]
        return matches

    def owner(
        self, character: Character, gold: Sequence[Character], crowds: Collection[Region]
    ) -> Character | None:
        """The gold character that a predicted one stands for."""
        mentions, boxes = character.mentions, regions([character])
        if self.name == "paper":
            mentions, boxes = mentions[:1], boxes[:1]
        votes: Counter[int] = Counter()
        for number, other in enumerate(gold):
            if mentions:
                theirs = other.mentions[:1] if self.name == "paper" else other.mentions
                votes[number] = len(match_mentions(mentions, theirs))
            else:
                votes[number] = len(self.match_boxes(boxes, regions([other]), crowds))
        # A box may be an individual's and a group's, so a tie goes to the one of like number.
        best = max(votes, key=lambda n: (votes[n], alike(character, gold[n])), default=None)
        if best is None or not votes[best] or 2 * votes[best] < len(mentions or boxes):
            return None
        return gold[best]


def match_mentions(found: Iterable[Mention], gold: Iterable[Mention]) -> dict[Mention, Mention]:
    """Pair mentions whose heads are the same word, each at most once."""
    free, matches = sorted(set(gold)), {}
    for mention in sorted(set(found)):
        start, end = mention.head
        same = [other for other in free if other.head[0] < end and start < other.head[1]]
        if same:
            matches[mention] = same[0]
            free.remove(same[0])
    return matches


def regions(characters: Iterable[Character]) -> list[Region]:
    return sorted({Region(one.segment, one.xyxy) for c in characters for one in c.appearances})


def alike(one: Character, other: Character) -> bool:
    return (one.number == "single") == (other.number == "single")
