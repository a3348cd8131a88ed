"""The words describe someone, or something, other than what the photo shows."""

from collections.abc import Iterator

import numpy as np

from castlist.audit.genders import character_gender, figure_genders, mention_gender
from castlist.audit.result import Finding, Words
from castlist.audit.telling import Telling, chance

# SigLIP's cosine between a photo and a person's sentence about it is seldom under -0.03.
_UNRELATED, _SPREAD = -0.03, 0.05
_NO_WORDS = 0.5
_OUT_OF_VIEW = 0.2


def unlike(telling: Telling) -> Iterator[Finding]:
    """A character is of another gender than every figure that could be theirs, or has none."""
    for character in telling.told:
        photos = telling.cast.segments_of(character)
        if not telling.takes_part(character):
            empty = np.mean([not telling.figures(one, character.kind).size for one in photos])
            message = f"{telling.quote(character.mentions[0])} is not in view"
            yield Finding("looks", _OUT_OF_VIEW * empty, message)
        if character.number != "single" or character.kind != "person":
            continue
        free = [own for one in photos if (own := telling.free_figures(character, one)).size]
        if not free or not (gender := character_gender(telling, character)):
            continue
        fits = (1 + np.sign(gender) * figure_genders(telling)) / 2
        weights = np.exp(telling.evidence.prominence / 2)
        doubts = [np.prod(1 - fits[own] * weights[own] / weights[own].max()) for own in free]
        mention = max(
            character.mentions, key=lambda one: abs(mention_gender(telling, character, one))
        )
        seen = "woman or girl" if gender > 0 else "man or boy"
        message = f"{telling.quote(mention)}, but the figure looks like a {seen}"
        words, pictures = telling.words([mention]), telling.shown(np.concatenate(free))
        yield Finding("looks", 0.9 * abs(gender) * np.mean(doubts), message, words, pictures)


def unrelated(telling: Telling) -> Iterator[Finding]:
    """A sentence has nothing to do with its photo. Only this tells whose story it is."""
    for photo, segment in enumerate(telling.cast.segments):
        text = telling.cast.text[segment.start : segment.end]
        if not text:
            yield Finding("picture", _NO_WORDS, "nothing is said", (), telling.whole(photo))
            continue
        cosine = telling.phrases([text])[0] @ telling.gists[photo]
        doubt = float(chance((_UNRELATED - cosine) / _SPREAD))
        words = (Words(segment.start, segment.end, text),)
        yield Finding(
            "picture", doubt, "the words do not fit the photo", words, telling.whole(photo)
        )
