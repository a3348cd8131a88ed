"""What the text says that a character looks like."""

from collections import Counter

from castlist.cast import Cast, Character
from castlist.text.lexicon import (
    DETERMINERS,
    PLACEHOLDERS,
    PRONOUNS,
    TITLES,
    Sort,
    sort_of,
    word_set,
)
from castlist.text.words import split_words

_UNTELLING = word_set(
    "everyone everybody someone somebody anyone people person one ones others other some many all "
    "both each few most group friend friends family and"
)
_KIN = word_set("mom mum mommy dad daddy baby granny santa")
_GENDERS = {Sort.HE: 1, Sort.MALE_PLACEHOLDER: 1, Sort.SHE: -1, Sort.FEMALE_PLACEHOLDER: -1}
_COUNTS = {
    "two": 2,
    "both": 2,
    "couple": 2,
    "pair": 2,
    "twins": 2,
    "three": 3,
    "four": 4,
    "five": 5,
}
_LONGEST = 12


def sorts(cast: Cast, character: Character) -> Counter[Sort]:
    return Counter(sort_of(cast.text[slice(*one.head)].lower()) for one in character.mentions)


def gender(cast: Cast, character: Character) -> int:
    """1 if the text calls them "he", -1 if "she", and 0 if neither."""
    lead = sum(_GENDERS.get(sort, 0) * count for sort, count in sorts(cast, character).items())
    return (lead > 0) - (lead < 0) if character.kind == "person" else 0


def head_count(cast: Cast, character: Character) -> int | None:
    """How many a group is, as in "the three boys" and "the couple", but not "a couple of boys"."""
    for mention in character.mentions:
        words = [word.text.lower() for word in split_words(cast.text[mention.start : mention.end])]
        if not {"of", "and", "'s"} & set(words) and (said := _COUNTS.keys() & set(words)):
            return max(_COUNTS[word] for word in said)
    return None


def telling_phrase(cast: Cast, character: Character) -> str | None:
    """The fullest description, without its owner: "Ann's kid in orange" is "the kid in orange"."""
    phrases = []
    for mention in character.mentions:
        before, after = (
            [word.text.lower() for word in split_words(cast.text[start:end])]
            for start, end in ((mention.start, mention.head[0]), (mention.head[0], mention.end))
        )
        if not after or after[0] in PRONOUNS or after[0] in PLACEHOLDERS:
            continue
        if not before and character.number == "single" and after[0] not in TITLES | _KIN:
            continue  # A name says nothing of looks.
        owners = [place for place, word in enumerate(before) if word in DETERMINERS]
        words = ["the", *before[owners[-1] + 1 :], *after] if owners else before + after
        if after[0] != "and" and set(words) - _UNTELLING - {"the", "of"} - PRONOUNS.keys():
            phrases.append(" ".join(words[:_LONGEST]))
    return max(phrases, key=len, default=None)
