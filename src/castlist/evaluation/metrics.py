"""Score one predicted cast against its reference, as counts that add up over stories."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

from castlist.cast import Cast, Character
from castlist.evaluation.matching import Rules, alike, match_mentions, regions
from castlist.evaluation.reference import Reference
from castlist.stages import Region

T = TypeVar("T", bound=Hashable)


class Tally(NamedTuple):
    """Precision is `precise / found` and recall is `recalled / gold`."""

    precise: float = 0
    found: float = 0
    recalled: float = 0
    gold: float = 0

    @classmethod
    def rate(cls, right: float, total: float) -> "Tally":
        """A single share, such as an accuracy."""
        return cls(right, total, right, total)

    @property
    def precision(self) -> float:
        return self.precise / self.found if self.found else 0

    @property
    def recall(self) -> float:
        return self.recalled / self.gold if self.gold else 0

    @property
    def f1(self) -> float:
        both = self.precision + self.recall
        return 2 * self.precision * self.recall / both if both else 0


Scores = dict[str, Tally]


def score(cast: Cast, reference: Reference, rules: Rules) -> Scores:
    return {
        **text_scores(cast, reference),
        **box_scores(cast, reference, rules),
        **grounding_scores(cast, reference, rules),
        **ranking_scores(cast.characters, reference, rules),
    }


def text_scores(cast: Cast, reference: Reference) -> Scores:
    found, gold = (
        [set(character.mentions) for character in one.characters if character.mentions]
        for one in (cast, reference.cast)
    )
    matches = match_mentions(set().union(*found), set().union(*gold))
    return {
        "mentions": Tally(len(matches), sum(map(len, found)), len(matches), sum(map(len, gold))),
        **chain_scores("text", found, gold, matches),
    }


def chain_scores(
    name: str, found: Sequence[set[T]], gold: Sequence[set[T]], matches: Mapping[T, T]
) -> Scores:
    """B³ and exact match. An item that matches nothing scores zero."""
    precise = recalled = exact = 0.0
    for chain in found:
        matched = {matches[item] for item in chain if item in matches}
        for other in gold:
            shared = len(matched & other)
            precise += shared**2 / len(chain)
            recalled += shared**2 / len(other)
            exact += shared == len(chain) == len(other)
    return {
        f"{name} b3": Tally(precise, sum(map(len, found)), recalled, sum(map(len, gold))),
        f"{name} exact": Tally(exact, len(found), exact, len(gold)),
    }


def box_scores(cast: Cast, reference: Reference, rules: Rules) -> Scores:
    found, gold = _identities(cast), _identities(reference.cast)
    matches = rules.match_boxes(found, gold, reference.crowds)
    return {
        "boxes": Tally(len(matches), len(found), len(set(matches.values())), len(gold)),
        # Of the boxes inside one crowd's box, one stands for it in a chain.
        **chain_scores("visual", _chains(found), _chains(gold), _one_each(matches)),
        "identity links": identity_links(found, reference.identities, rules),
    }


def identity_links(found: Mapping[Region, str], gold: Mapping[Region, str], rules: Rules) -> Tally:
    matches = rules.match_boxes(found, gold)
    pairs = [
        (found[one] == found[other], gold[matches[one]] == gold[matches[other]])
        for one, other in combinations(matches, 2)
    ]
    right = sum(said and true for said, true in pairs)
    return Tally(right, sum(said for said, _ in pairs), right, sum(true for _, true in pairs))


def grounding_scores(cast: Cast, reference: Reference, rules: Rules) -> Scores:
    found, gold = (
        [character for character in one.characters if character.mentions and character.appearances]
        for one in (cast, reference.cast)
    )
    right = {
        owner
        for character in found
        if (owner := rules.owner(character, reference.cast.characters, reference.crowds))
        and alike(character, owner)
        and _box_f1(character, owner, reference.crowds, rules) >= 0.5
    }

    def tally(*numbers: str) -> Tally:
        hits, said, true = (sum(c.number in numbers for c in own) for own in (right, found, gold))
        return Tally(hits, said, hits, true)

    return {
        "grounding": tally("single", "plural", "group"),
        "grounding individuals": tally("single"),
        "grounding groups": tally("plural", "group"),
    }


def ranking_scores(ranked: Sequence[Character], reference: Reference, rules: Rules) -> Scores:
    """Precision at k, of all characters and of the individuals alone."""
    scores = {}
    everyone = reference.cast.characters if reference.rated else ()
    owners = {one.id: rules.owner(one, everyone, reference.crowds) for one in ranked}
    for suffix, numbers in (("", ("single", "plural", "group")), (" individuals", ("single",))):
        gold = [character for character in everyone if character.number in numbers]
        found = [owners[character.id] for character in ranked if character.number in numbers]
        for k in (1, 3, 5):
            wanted = min(k, len(gold))
            top = {one for one in gold if one.importance >= gold[wanted - 1].importance}
            scores[f"p@{k}{suffix}"] = Tally.rate(len(top.intersection(found[:k])), wanted)
    return scores


def _box_f1(found: Character, gold: Character, crowds: Collection[Region], rules: Rules) -> float:
    mine, theirs = regions([found]), regions([gold])
    matches = rules.match_boxes(mine, theirs, crowds)
    if not matches:
        return 0
    return 2 / (len(mine) / len(matches) + len(theirs) / len(set(matches.values())))


def _identities(cast: Cast) -> dict[Region, str]:
    return {
        Region(appearance.segment, appearance.xyxy): appearance.identity
        for character in cast.characters
        for appearance in character.appearances
    }


def _chains(identities: Mapping[Region, str]) -> list[set[Region]]:
    chains = defaultdict(set)
    for region, identity in identities.items():
        chains[identity].add(region)
    return list(chains.values())


def _one_each(matches: Mapping[T, T]) -> dict[T, T]:
    return {found: gold for gold, found in {g: f for f, g in matches.items()}.items()}


def total(scores: Iterable[Scores]) -> Scores:
    summed: Scores = defaultdict(Tally)
    for one in scores:
        for name, tally in one.items():
            summed[name] = Tally(*map(sum, zip(summed[name], tally, strict=True)))
    return summed
