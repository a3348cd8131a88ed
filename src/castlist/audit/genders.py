"""Whether words, or a figure, suggest "he" (up to 1) or "she" (down to -1)."""

import numpy as np

from castlist.audit.telling import Telling
from castlist.boxes import Matrix
from castlist.cast import Character, Mention
from castlist.stages import GIST, Floats
from castlist.text.lexicon import FEMALE_TITLES, MALE_TITLES, Sort, word_set

# A list, since a model would also take every chef for a man and every nurse for a woman.
_HE = MALE_TITLES | word_set(
    "man men boy boys guy gentleman gentlemen dad daddy son sons brothers husband husbands groom "
    "boyfriend grandfather grandson nephew"
)
_SHE = FEMALE_TITLES | word_set(
    "woman women girl girls ladies mom mum mommy daughter daughters sisters wife wives bride "
    "girlfriend grandmother granddaughter niece bridesmaid bridesmaids"
)
_ARTICLES = word_set("a an the")
_NO_NAMES = word_set("one someone somebody everyone everybody nobody anyone another each baby")
_SORTS = {Sort.HE: 1, Sort.MALE_PLACEHOLDER: 1, Sort.SHE: -1, Sort.FEMALE_PLACEHOLDER: -1}
_SUREST_NAME = 0.7
_NAME_SCALE, _FIGURE_SCALE = 25, 30  # Of SigLIP's cosines.
_FIGURE_LEAN = 0.015  # It finds everybody a little more like a man.


def is_name(telling: Telling, mention: Mention) -> bool:
    """A capital may only open a sentence, so a word that has its own gender is no name."""
    head = telling.head(mention)
    if telling.sort(mention) in (Sort.MALE_PLACEHOLDER, Sort.FEMALE_PLACEHOLDER):
        return True
    if telling.is_pronoun(mention) or head.lower() in _HE | _SHE | _NO_NAMES:
        return False
    return head.istitle() and not _ARTICLES & set(telling.before_head(mention))


def mention_gender(telling: Telling, character: Character, mention: Mention) -> float:
    head, single = telling.head(mention).lower(), character.number == "single"
    if said := _SORTS.get(telling.sort(mention)) or (head in _HE) - (head in _SHE):
        return said
    if not (single and character.kind == "person" and is_name(telling, mention)):
        return 0
    first = [*telling.before_head(mention), head][0]
    if titled := (first in _HE) - (first in _SHE):
        return titled
    name = telling.cast.text[mention.start : mention.head[1]]
    lean = _NAME_SCALE * telling.phrases([name])[0] @ _axis(telling)
    return float(_SUREST_NAME * np.tanh(lean) ** 3)


def figure_genders(telling: Telling) -> Matrix:
    """0 for a figure in the background, which has no gist."""
    gists = telling.sighting.looks[GIST]
    return np.tanh(_FIGURE_SCALE * (gists @ _axis(telling) - _FIGURE_LEAN)) * gists.any(1)


def _axis(telling: Telling) -> Floats:
    man, woman = telling.phrases(["a man", "a woman"])
    return man - woman


def character_gender(telling: Telling, character: Character) -> float:
    """That of the first of its surest mentions."""
    return max((mention_gender(telling, character, one) for one in character.mentions), key=abs)
