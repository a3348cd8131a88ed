"""A character turns into someone else midway."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from castlist.audit.genders import character_gender, is_name, mention_gender
from castlist.audit.result import Finding
from castlist.audit.telling import Telling, chance
from castlist.cast import Character, Mention
from castlist.text.lexicon import DETERMINERS, word_set
from castlist.weights import weighted

# Words that bring someone in as new: "a boy", "my aunt", "some friends".
_INTRODUCING = (DETERMINERS - word_set("the this that these those")) | word_set(
    "another other some many several one two three four five"
)
# Log odds, fitted on VIST stories with and without a switch. The bias keeps false alarms rare.
_TAKEOVER = {"gone": 1.9, "known": 1.8, "narrator": 1.0, "others": -1.2, "group": -1.9, "bias": -3}
_USUAL_STRANGERS = -3.0  # The log odds that two different people are one, by their looks.


def switched(telling: Telling) -> Iterator[Finding]:
    for place, character in enumerate(telling.told):
        found = list(_changes_gender(telling, character))
        if _comes_unannounced(telling, character):
            found += [
                _takes_over(telling, earlier, character)
                for earlier in telling.told[:place]
                if _could_replace(character, earlier)
            ]
        if found:
            yield max(found, key=lambda one: one.doubt)


def _changes_gender(telling: Telling, character: Character) -> Iterator[Finding]:
    if character.number != "single":
        return
    firsts: dict[float, Mention] = {}
    for mention in character.mentions:
        firsts.setdefault(mention_gender(telling, character, mention), mention)
    for (gender, one), (later, other) in combinations(firsts.items(), 2):
        if gender * later < 0:
            message = f"{telling.quote(one)} becomes {telling.quote(other)}"
            pictures = telling.whole(*map(telling.cast.segment_of, (one, other)))
            yield Finding(
                "switch", -0.9 * gender * later, message, telling.words([one, other]), pictures
            )


def _comes_unannounced(telling: Telling, character: Character) -> bool:
    first = character.mentions[0]
    before = set(telling.before_head(first))
    bare_plural = character.number != "single" and not before
    return not (telling.is_pronoun(first) or bare_plural or before & _INTRODUCING)


def _could_replace(character: Character, earlier: Character) -> bool:
    alike = (earlier.kind, earlier.number == "single") == (
        character.kind,
        character.number == "single",
    )
    return alike and earlier.mentions[0].end <= character.mentions[0].start


def _takes_over(telling: Telling, earlier: Character, character: Character) -> Finding:
    """The words drop one and take up the other; or they call one figure two different things."""
    first = character.mentions[0]
    photo = telling.cast.segment_of(first)
    before = [one for one in earlier.mentions if one.end <= first.start]
    peers = sum((one.number == "single") == (earlier.number == "single") for one in telling.told)
    features = {
        "gone": len(before) == len(earlier.mentions),
        "known": np.log(len(before)),
        "narrator": telling.takes_part(earlier),
        "others": np.log(peers - 1),
        "group": character.number == "group",
    }
    odds = float(weighted(features, _TAKEOVER))
    told = {telling.cast.segment_of(one) for one in before} - {photo}
    theirs = [figure for one in told for figure in _stands_for(telling, earlier, one)]
    taken = _stands_for(telling, character, photo)
    apart = photo not in telling.cast.segments_of(earlier)
    if apart and theirs and taken and _are_two(telling, earlier, character):
        same = float(telling.same[np.ix_(theirs, taken)].max())
        odds = max(odds + np.clip(same - _USUAL_STRANGERS, -1, 2), same)
    doubt = float(chance(odds))
    doubt = max(doubt, (doubt / 2) ** 0.5)  # Most switches are unsure, and must still count.
    known = next((one for one in before if not telling.is_pronoun(one)), before[0])
    message = f"{telling.quote(first)} takes the place of {telling.quote(known)}"
    pictures = telling.shown([*theirs, *taken]) or telling.whole(photo)
    return Finding("switch", doubt, message, telling.words([known, first]), pictures)


def _stands_for(telling: Telling, character: Character, photo: int) -> list[int]:
    """Grounding gives a figure to only one of two who claim it, so the other needs a guess."""
    free = telling.free_figures(character, photo)
    if character.appearances or telling.takes_part(character) or not free.size:
        return [int(one) for one in free if telling.figures_of(character)[one]]
    return [int(free[telling.evidence.size[free].argmax()])]


def _are_two(telling: Telling, one: Character, other: Character) -> bool:
    """Whether the words rule out one person. "Tom" and "the boy" may well be the same."""
    if one.number != "single":
        return False
    named = [any(is_name(telling, m) for m in each.mentions) for each in (one, other)]
    opposite = character_gender(telling, one) * character_gender(telling, other) < -0.5
    return all(named) or opposite
