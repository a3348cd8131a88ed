"""The words and the picture disagree about how many there are."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from castlist.audit.result import Finding
from castlist.audit.telling import Figures, Telling
from castlist.cast import Character, Mention
from castlist.grounding.descriptions import head_count
from castlist.text.lexicon import DETERMINERS

_COUNTS = {"lone": 1, "solitary": 1, "six": 6, "seven": 7, "eight": 8}
_COUNTS |= {str(count): count for count in range(2, 9)}  # Past eight the detector loses count.
_WRONG_COUNT = 0.8
_SEVERAL_FOR_ONE = 0.6
_UNSURE = 0.3  # One of "us" holds the camera, and "the man" may have company.


def miscounted(telling: Telling) -> Iterator[Finding]:
    for character in telling.told:
        photos = telling.cast.segments_of(character)
        for photo in photos:
            figures = telling.free_figures(character, photo)
            if not figures.size:
                continue
            doubt, mention = max(
                (_doubt(telling, character, one, figures), one)
                for one in telling.mentions_at(character, photo)
            )
            if doubt < 0.5:
                doubt /= len(photos) ** 0.5  # A long chain has more chances to look a little odd.
            seen = len(telling.figures(photo, character.kind))
            message = f"{telling.quote(mention)}, but the photo shows {seen}"
            pictures = telling.shown(telling.figures(photo, character.kind))
            yield Finding("number", doubt, message, telling.words([mention]), pictures)


def _doubt(telling: Telling, character: Character, mention: Mention, free: Figures) -> float:
    photo = telling.cast.segment_of(mention)
    seen = len(telling.figures(photo, character.kind))
    sizes = np.exp(telling.evidence.prominence[free])
    ahead = float(sizes.sum())  # Each counts by its size against the largest.
    alone = sum(one.kind == character.kind for one in telling.told_at(photo)) == 1
    count = _stated_count(telling, character, mention)
    if count and (seen < count or (alone and ahead > count + 0.75)):
        # "Two girls" may stand among others.
        return _WRONG_COUNT if seen < count else min(0.4 * (ahead - count), _WRONG_COUNT)
    if character.number == "single":
        return _UNSURE * alone * max(1 - 1 / ahead, 0)
    if seen > 1:
        return _UNSURE * max(2 - float(np.sqrt(sizes).sum()), 0) / 2 * alone
    # "The girls" are particular people. "People" and "some" may be shown one at a time.
    definite = character.number == "plural" and DETERMINERS & set(telling.before_head(mention))
    return _SEVERAL_FOR_ONE if definite and alone else _UNSURE


def _stated_count(telling: Telling, character: Character, mention: Mention) -> int | None:
    before = telling.before_head(mention)
    if character.number == "single":
        return 1 if any(_COUNTS.get(word) == 1 for word in before) else None
    if "of" not in before and (said := _COUNTS.keys() & set(before)):
        return max(_COUNTS[word] for word in said)
    return head_count(telling.cast, replace(character, mentions=(mention,)))
