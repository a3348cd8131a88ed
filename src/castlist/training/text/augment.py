"""Other spellings of a training example: case, real names for placeholders, the other gender."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from castlist.text.labels import KINDS
from castlist.text.lexicon import ANIMALS, PLACEHOLDERS, TITLES, Sort, sort_of, word_set
from castlist.text.passage import Passage, Phrase
from castlist.training.text.example import Example, Label

_GENDERS = {"[male]": Sort.HE, "[female]": Sort.SHE}
_TITLE = {Sort.HE: ["Mr", "."], Sort.SHE: ["Mrs", "."]}
_ANYONE = word_set("[male] [female] man woman boy girl guy lady kid")
_NOT_OWNED = word_set(
    "to a an the and in on at for with up out that as so but some from how off when about by if"
)
_PAIRS = (
    "he:she himself:herself [male]:[female] man:woman men:women boy:girl boys:girls dad:mom "
    "father:mother son:daughter sons:daughters brother:sister brothers:sisters husband:wife "
    "grandpa:grandma grandfather:grandmother uncle:aunt boyfriend:girlfriend guy:lady guys:ladies "
    "nephew:niece grandson:granddaughter groom:bride daddy:mommy mr:mrs gentleman:lady"
)
_OTHER_GENDER = {"him": "her", "his": "her"} | {
    one: other
    for pair in _PAIRS.split()
    for one, other in (pair.split(":"), reversed(pair.split(":")))
}


@dataclass(frozen=True)
class Names:
    """Names to draw from, all taken from the training corpora."""

    first: dict[Sort, list[str]]
    last: list[str]
    places: list[str]

    @classmethod
    def collect(cls, examples: Iterable[Example]) -> "Names":
        genders: dict[str, Counter[Sort]] = defaultdict(Counter)
        last, places = set(), set()
        for example in examples:
            words = example.passage.words
            pronouns = {
                label.chain: sort
                for label in example.labels
                if (sort := sort_of(words[label.phrase.head].lower())) in _TITLE
            }
            for label in example.labels:
                name = words[label.phrase.start : label.phrase.end]
                plain = all(word.istitle() and word.lower() not in TITLES for word in name)
                if label.name != 1 or not plain or name[0] == "The":
                    continue
                if label.kind == KINDS.index("polity") and len(name) == 1:
                    places.add(name[0])
                elif label.kind == 0 and len(name) == 2 and label.chain in pronouns:
                    genders[name[0]][pronouns[label.chain]] += 1
                    last.add(name[1])
        first = {
            sort: sorted(name for name, seen in genders.items() if set(seen) == {sort})
            for sort in _TITLE
        }
        return cls(first, sorted(last), sorted(places))


def lower_cased(example: Example) -> Example:
    return example.rewritten(lambda _, word: [word.lower()])


def other_gender(example: Example) -> Example:
    """Swap the genders of a lower-cased story. "Her" is "his" where it opens a longer mention."""
    opening = {
        label.phrase.start for label in example.labels if label.phrase.head > label.phrase.start
    }
    words = [*example.passage.words, "."]

    def swap(place: int, word: str) -> Sequence[str]:
        if word != "her":
            return [_OTHER_GENDER.get(word, word)]
        owns = place in opening or (
            words[place + 1].isalpha() and words[place + 1] not in _NOT_OWNED
        )
        return ["his" if owns else "him"]

    return example.rewritten(swap)


def with_an_animal(example: Example, rng: random.Random) -> Example:
    """Make one individual an animal, as in a fable: "[male] waved" becomes "the fox waved"."""
    words = example.passage.lowered
    nouns = defaultdict(list)
    for label in example.labels:
        if label.number == 0 and sort_of(words[label.phrase.head]) not in (Sort.HE, Sort.SHE):
            nouns[label.chain].append(label.phrase)
    chains = [
        chain
        for chain, phrases in nouns.items()
        if all(words[phrase.head] in _ANYONE for phrase in phrases)
    ]
    if not chains:
        return example
    chain, animal = rng.choice(chains), rng.choice(sorted(ANIMALS))
    new = {head: ["the"] * (start == head) + [animal] for start, _, head in nouns[chain]}
    labels = [
        replace(label, kind=KINDS.index("animal"), name=0) if label.chain == chain else label
        for label in example.labels
    ]
    return replace(example, labels=labels).rewritten(lambda place, word: new.get(place, [word]))


def renamed(example: Example, names: Names, rng: random.Random) -> Example:
    """Change every personal name, so that the model cannot learn a book's people by heart."""
    words, new = example.passage.words, {}
    for label in example.labels:
        if label.name == 1 and label.kind == 0:
            for word in words[label.phrase.start : label.phrase.head + 1]:
                pool = next((own for own in names.first.values() if word in own), None)
                pool = pool or (names.last if word in names.last else None)
                if pool and word not in new:
                    new[word] = rng.choice(pool)
    return example.rewritten(lambda _, word: [new.get(word, word)])


def as_a_screenplay(example: Example) -> Example:
    """A label in place of the marks around each quotation whose speaker has a name."""
    words = example.passage.words
    names = {
        label.chain: words[label.phrase.head]
        for label in example.labels
        if label.name == 1 and label.chain
    }
    speakers = {label.phrase.head: names.get(label.chain or "") for label in example.labels}
    spoken = {
        turn.start: turn
        for turn in example.passage.turns
        if not turn.label and speakers.get(turn.start) and words[turn.end - 1] == words[turn.start]
    }
    new: dict[int, list[str]] = {turn.end - 1: [] for turn in spoken.values()}
    new |= {start: [speakers[start] or "", ":"] for start in spoken}
    script = example.rewritten(lambda place, word: new.get(place, [word]))
    turns = [
        turn._replace(label=1) if before.start in spoken else turn
        for before, turn in zip(example.passage.turns, script.passage.turns, strict=True)
    ]
    labels = [
        Label(Phrase(at, at + 1, at), label.chain, exact_span=False)
        if before.phrase.head in spoken
        else label
        for before, label in zip(example.labels, script.labels, strict=True)
        for at in [label.phrase.start]
    ]
    return replace(script, passage=Passage(script.passage.words, turns), labels=labels)


def as_a_script(example: Example, rng: random.Random) -> Example:
    """Speaker labels in capitals, and some of the people and things in the narration too."""
    labels = {start + n for start, _, label in example.passage.turns for n in range(label)}
    stressed = {label.phrase.head for label in example.labels if rng.random() < 0.15}
    stressed |= {place for place in range(len(example.passage.words)) if rng.random() < 0.01}
    capitals = labels and labels | {at for at in stressed if not example.passage.voices[at]}
    return example.rewritten(lambda place, word: [word.upper() if place in capitals else word])


def named(example: Example, names: Names, rng: random.Random) -> Example:
    """Put a name where VIST has a placeholder: the same one all along a chain."""
    heads: dict[int, tuple[str | None, Phrase]] = {
        label.phrase.head: (label.chain, label.phrase) for label in example.labels
    }
    chosen: dict[object, tuple[list[str], list[str]]] = {}

    def name(place: int, word: str) -> Sequence[str]:
        if word in ("location", "organization") and place not in heads:
            return [rng.choice(names.places)]
        if word not in PLACEHOLDERS:
            return [word]
        chain, phrase = heads.get(place, (place, None))
        if chain in chosen:
            return chosen[chain][1]
        first, last = rng.choice(names.first[_GENDERS[word]]), rng.choice(names.last)
        titled, style = [*_TITLE[_GENDERS[word]], last], rng.random()
        if style > 0.15 or phrase != (place, place + 1, place):
            chosen[chain] = [first], [first]
        else:
            chosen[chain] = ([first, last], [first]) if style < 0.1 else (titled, titled)
        return chosen[chain][0]

    return example.rewritten(name)


def as_typed(example: Example, rng: random.Random) -> Example:
    """Capitals where a writer would put them in a lower-cased story."""
    sentences, words = example.passage.sentences, example.passage.lowered
    # A bare noun for one person is a name or is used as one: "josh", "grandma".
    bare = {
        words[label.phrase.head]
        for label in example.labels
        if label.number == 0
        and label.phrase.end - label.phrase.start == 1
        and sort_of(words[label.phrase.head]) == Sort.NOUN
        and not words[label.phrase.head].endswith(("one", "body", "ther"))
        and rng.random() < 0.7
    }
    heads = {label.phrase.start for label in example.labels}

    def capitalise(place: int, word: str) -> Sequence[str]:
        opens = place == 0 or sentences[place] != sentences[place - 1]
        proper = (
            (word in bare and place in heads) or word == "i" or word in ("mr", "mrs", "ms", "dr")
        )
        if word in ("someone", "everyone") and not opens and rng.random() < 0.15:
            return [word[:-3], "one"]
        stray = len(word) > 3 and rng.random() < 0.02
        return [word[0].upper() + word[1:] if opens or proper or stray else word]

    return example.rewritten(capitalise)
