"""The protagonist of the photos, and anyone else in the foreground, is never mentioned."""

from collections.abc import Iterator

import numpy as np

from castlist.audit.result import Finding
from castlist.audit.telling import Telling
from castlist.cast import Character
from castlist.importance import presence

_CLEAR = 0.3  # The presence of someone who fills a fifth of two photos in five.
_OTHERS = 0.45  # The doubt of passing over everyone else.
_ELSEWHERE = 0.5  # The credit for a figure who is mentioned, but not beside this photo.


def mentions_nobody(telling: Telling) -> Iterator[Finding]:
    """It is a fault only as far as the photos show somebody. A landscape needs no cast."""
    if not telling.told and (pictured := _pictured(telling)):
        doubt = min(sum(share for _, share in pictured) / _CLEAR, 1)
        yield Finding("no story", doubt, "the story mentions nobody")


def unmentioned(telling: Telling) -> Iterator[Finding]:
    segments, pictured = telling.evidence.segments, _pictured(telling)
    credit = np.zeros(len(segments))
    for character in telling.told:
        here = np.isin(segments, telling.cast.segments_of(character))
        credit = np.maximum(credit, telling.figures_of(character) * np.where(here, 1, _ELSEWHERE))
    everyone = max(sum(share for _, share in pictured), _CLEAR)
    for rank, (character, share) in enumerate(pictured):
        own = telling.figures_of(character)
        doubt = _OTHERS * (1 - credit[own].mean()) * share / everyone
        message = "someone in the foreground is passed over"
        leads = not rank and (own.sum() > 1 or len(pictured) == 1)
        if leads and not credit[own].any():
            doubt = max(doubt, 0.9 * min(share / _CLEAR, 1))
            message = f"the {character.kind} whom the photos show most is never mentioned"
        yield Finding("protagonist", doubt, message, pictures=telling.shown(np.flatnonzero(own)))


def _pictured(telling: Telling) -> list[tuple[Character, float]]:
    """With their presence, the greatest first. A car that fills a photo is seldom its hero."""
    shares = zip(telling.silent.characters, presence(telling.silent).tolist(), strict=True)
    return [(one, share) for one, share in shares if one.kind != "vehicle"]
