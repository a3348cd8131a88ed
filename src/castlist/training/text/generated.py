"""Plain little stories from templates, labelled by construction.

The corpora are too small to teach firmly what no reader doubts: that a pronoun follows the last
subject of its gender, that a name keeps its bearer, and that a speech tag says who "I" is.
"""

import random
from dataclasses import dataclass, field

from castlist.text.lexicon import ANIMALS, Sort
from castlist.text.passage import Passage, Phrase, Turn
from castlist.training.text.augment import Names
from castlist.training.text.example import UNKNOWN, Example, Label


def _choices(text: str) -> list[list[str]]:
    return [choice.split() for choice in text.split(",")]


_ALONE = _choices(
    "smiled, sat down, woke early, was tired, went home, laughed, ran, waited, swam, cooked, fell, "
    "looked up, stood by the door, came in, ate quickly, was late, slept, danced, sighed, left, "
    "walked to the river, won, hid, climbed the hill, read a book, felt proud, shivered, knelt, "
    "worked all day, nodded, was hungry, opened the window, painted, stopped, whistled, coughed"
)
_WITH_OTHER = _choices(
    "met, saw, called, thanked, followed, helped, waved at, looked for, hugged, visited, watched, "
    "wrote to, sat beside, found, chased, greeted, smiled at, waited for, warned, walked with"
)
_OWNING = _choices("lost, found, packed, dropped, washed, picked up, sold, forgot, showed off")
_THINGS = _choices("hat, bag, keys, coat, shoes, ticket, lunch, toy, letter, ball, umbrella")
_OPENINGS = _choices("Then, Later, Soon, At last, That night, The next day, Meanwhile")
_SAID = _choices("said, cried, whispered, replied, shouted, added, answered, explained")
_TOLD = _choices("told, said to, called to, whispered to, warned")
_ROLES = _choices("doctor, teacher, farmer, driver, nurse, baker, guide, stranger, pilot, cook")
_NOUNS = {
    Sort.HE: _choices("man, boy, old man, king, waiter, groom, young man, prince"),
    Sort.SHE: _choices("woman, girl, old woman, queen, waitress, bride, little girl, widow"),
    Sort.THEY: _choices("children, neighbours, guests, soldiers, twins, students, sailors, girls"),
}
_TITLES = {Sort.HE: _choices("Mr ., Uncle, Doctor"), Sort.SHE: _choices("Mrs ., Miss, Aunt, Dr .")}
_FORMS = {  # Subject, object, owner.
    Sort.ME: ("I", "me", "my"),
    Sort.YOU: ("you", "you", "your"),
    Sort.HE: ("he", "him", "his"),
    Sort.SHE: ("she", "her", "her"),
    Sort.THEY: ("they", "them", "their"),
}
_SUBJECT, _OBJECT, _OWNER = range(3)


@dataclass(eq=False)
class _Actor:
    sort: Sort
    first: list[str]
    later: list[str]
    named: bool = False
    kind: int = 0
    met: bool = False


def generate(names: Names, rng: random.Random, sentences: int) -> Example:
    actors = {actor.later[-1]: actor for actor in (_actor(names, rng) for _ in range(4))}
    writer = _Writer(rng, list(actors.values())[: rng.choice((2, 2, 3, 4))])
    for _ in range(sentences):
        writer.sentence()
    return Example(Passage(writer.words, writer.turns), writer.labels, complete=(True, False))


def _actor(names: Names, rng: random.Random) -> _Actor:
    sort, style = rng.choice((Sort.HE, Sort.SHE)), rng.random()
    first, last = rng.choice(names.first[sort]), rng.choice(names.last)
    if style < 0.35:
        return _Actor(sort, [first, last][: rng.choice((1, 1, 2))], [first], named=True)
    if style < 0.5:  # A name that says nothing of its bearer's gender.
        return _Actor(sort, [last], [last], named=True)
    if style < 0.6:
        titled = [*rng.choice(_TITLES[sort]), last]
        return _Actor(sort, titled, titled, named=True)
    if style < 0.68:
        return _Actor(Sort.ME, ["I"], ["I"])
    if style < 0.76:
        noun = ["the", *rng.choice(_NOUNS[Sort.THEY])]
        return _Actor(Sort.THEY, noun, noun)
    animal = style < 0.84
    noun = [rng.choice(sorted(ANIMALS))] if animal else rng.choice(_NOUNS[sort] + _ROLES)
    article = rng.choice(("the", "an" if noun[0][0] in "aeiou" else "a"))
    return _Actor(sort, [article, *noun], ["the", noun[-1]], kind=int(animal))


@dataclass
class _Writer:
    rng: random.Random
    actors: list[_Actor]
    words: list[str] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    recent: list[_Actor] = field(default_factory=list)  # Whom a pronoun would mean, in order.

    def sentence(self) -> None:
        rng, start = self.rng, len(self.words)
        stays = self.recent and rng.random() < 0.55
        subject = rng.choice(self.recent[:2]) if stays else rng.choice(self.actors)
        other = rng.choice([actor for actor in self.actors if actor is not subject] or [None])
        shape, seen = rng.random(), []
        if shape < 0.25 and subject.sort != Sort.THEY:
            seen = self._speech(subject, other)
            if seen and seen[0].sort != Sort.THEY and rng.random() < 0.5:
                self._exchange(seen[0], subject)
        else:
            self.words += rng.choice(_OPENINGS) if rng.random() < 0.15 else []
            self._refer(subject, _SUBJECT)
            if other and shape < 0.5:
                self.words += rng.choice(_WITH_OTHER)
                self._refer(other, _OBJECT, beside=subject)
                seen = [other]
            else:
                self._predicate(subject, subject.sort)
            self.words.append(".")
        self.words[start] = self.words[start][0].upper() + self.words[start][1:]
        self.recent = list(dict.fromkeys([subject, *seen, *self.recent[:2]]))

    def _exchange(self, speaker: _Actor, listener: _Actor) -> None:
        """Two people take turns, with no tag to say so."""
        for _ in range(self.rng.randint(1, 4)):
            self._quotation(speaker, listener, ".")
            speaker, listener = listener, speaker

    def _speech(self, speaker: _Actor, other: _Actor | None) -> list[_Actor]:
        rng, tag_first = self.rng, self.rng.random() < 0.35
        listener = other if other and rng.random() < 0.45 else None

        def tag() -> None:
            inverted = not tag_first and not listener and rng.random() < 0.4
            self.words += rng.choice(_SAID) if inverted else []
            self._refer(speaker, _SUBJECT, by_name=inverted)
            if listener:
                self.words += rng.choice(_TOLD)
                self._refer(listener, _OBJECT, beside=speaker)
            elif not inverted:
                self.words += rng.choice(_SAID)
            self.words.append("," if tag_first else ".")

        if tag_first:
            tag()
        self._quotation(speaker, listener, "." if tag_first else rng.choice(",,,!"))
        if not tag_first:
            tag()
        return [listener] if listener else []

    def _quotation(self, speaker: _Actor, listener: _Actor | None, stop: str) -> None:
        rng, start = self.rng, len(self.words)
        self.words.append('"')
        for last in [False] * rng.choice((0, 0, 1)) + [True]:
            about = listener if listener and rng.random() < 0.4 else speaker
            sort = Sort.ME if about is speaker else Sort.YOU
            self._label(about, [_FORMS[sort][_SUBJECT].capitalize()])
            self._predicate(about, sort)
            if listener and listener.named and last and rng.random() < 0.3:
                self.words.append(",")
                self._label(listener, listener.later, name=True)
            self.words.append(stop if last else ".")
        self.words.append('"')
        self.turns.append(Turn(start, len(self.words)))
        phrase = Phrase(start, len(self.words), start)
        self.labels.append(Label(phrase, speaker.later[-1], 0, 0, exact_span=False))

    def _predicate(self, actor: _Actor, sort: Sort) -> None:
        if self.rng.random() < 0.7:
            plural = sort in (Sort.YOU, Sort.THEY)
            self.words += ["were" if plural and w == "was" else w for w in self.rng.choice(_ALONE)]
        else:
            self.words += self.rng.choice(_OWNING)
            self._label(actor, [_FORMS[sort][_OWNER]])
            self.words += self.rng.choice(_THINGS)

    def _refer(
        self, actor: _Actor, case: int, beside: _Actor | None = None, by_name: bool = False
    ) -> None:
        meant = next((one for one in self.recent if one.sort == actor.sort), None)
        clear = meant is actor and not (beside and beside.sort == actor.sort)
        if actor.sort == Sort.ME or (clear and not by_name and self.rng.random() < 0.8):
            self._label(actor, [_FORMS[actor.sort][case]])
        else:
            self._label(actor, actor.later if actor.met else actor.first, name=actor.named)
            actor.met = True

    def _label(self, actor: _Actor, words: list[str], name: bool = False) -> None:
        start, end = len(self.words), len(self.words) + len(words)
        number = int(actor.sort == Sort.THEY)
        phrase = Phrase(start, end, end - 1)
        self.labels.append(
            Label(phrase, actor.later[-1], 1, UNKNOWN, int(name), actor.kind, number)
        )
        self.words += words
