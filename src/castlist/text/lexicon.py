"""The closed word classes of English that the text stage relies on."""

from enum import IntEnum


class Sort(IntEnum):
    """What a mention is on its surface. The values are inputs of the trained linker."""

    NOUN = 0
    ME = 1
    YOU = 2
    HE = 3
    SHE = 4
    IT = 5
    WE = 6
    THEY = 7
    MALE_PLACEHOLDER = 8
    FEMALE_PLACEHOLDER = 9
    QUOTATION = 10  # A quotation stands in the chain of whoever speaks it.
    SPEAKER = 11  # So does a segment's speaker label.


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_FORMS = {
    Sort.ME: "I me my mine myself im",
    Sort.YOU: "you your yours yourself yourselves thou thee thy thine thyself ye",
    Sort.HE: "he him his himself",
    Sort.SHE: "she her hers herself",
    Sort.IT: "it its itself",
    Sort.WE: "we us our ours ourselves",
    Sort.THEY: "they them their theirs themselves",
}
PRONOUNS = {word: sort for sort, words in _FORMS.items() for word in words.lower().split()}
# In the order of the stored detective's features.
PERSONAL = (Sort.ME, Sort.YOU, Sort.HE, Sort.SHE, Sort.WE, Sort.THEY)
SUBJECT_FORMS = {sort: words.split()[0] for sort, words in _FORMS.items()}

# VIST replaces first names with these.
PLACEHOLDERS = {"[male]": Sort.MALE_PLACEHOLDER, "[female]": Sort.FEMALE_PLACEHOLDER}

MALE_TITLES = word_set(
    "mr mister sir lord master uncle king prince monsieur herr signor brother father grandpa papa"
)
FEMALE_TITLES = word_set(
    "mrs miss ms lady madam madame mme mlle mademoiselle frau signora aunt queen princess sister "
    "mother grandma mama mamma auntie granny"
)
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | word_set("dr doctor prof professor capt captain col colonel gen general lt lieutenant")
    | word_set("sgt sergeant rev inspector detective officer agent superintendent constable major")
)

ANIMALS = word_set(
    "dog cat horse bird rabbit fox wolf bear lion mouse rat mole toad cow sheep pig goat hen pony "
    "colt mare whale fish crow hare tortoise frog owl monkey donkey duck goose tiger elephant deer "
    "squirrel puppy kitten snake eagle ant spider parrot stork"
)

DETERMINERS = word_set("a an the this that these those my your his her its our their 's")


def sort_of(word: str) -> Sort:
    return PRONOUNS.get(word) or PLACEHOLDERS.get(word) or Sort.NOUN
