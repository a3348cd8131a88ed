"""Equation 2: a character matters as much as its chain is long."""

from collections.abc import Mapping
from dataclasses import replace

from castlist.cast import Cast, Character


def chain_length(character: Character) -> int:
    return len(character.mentions) + len(character.appearances)


class CountRanker:
    def rate(self, cast: Cast, salience: Mapping[str, float]) -> Cast:
        """The cast file wants 1 to 5, so the longest chain is scaled to 5."""
        ranked = sorted(cast.characters, key=chain_length, reverse=True)
        longest = max([1, *map(chain_length, ranked)])
        rated = (
            replace(
                one,
                importance=round(1 + 4 * chain_length(one) / longest, 2),
                reasons=(f"mentions: {len(one.mentions)}", f"appearances: {len(one.appearances)}"),
            )
            for one in ranked
        )
        return replace(cast, characters=tuple(rated))
