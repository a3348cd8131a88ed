"""From a settled draft to characters: each one's name, kind, number and members."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from castlist.cast import Character, Kind, Mention, Number, Quotation
from castlist.stages import Floats, Reading
from castlist.text.draft import NARRATOR, Draft, Note
from castlist.text.labels import CHARACTER_KINDS, NUMBERS
from castlist.text.lexicon import ANIMALS, SUBJECT_FORMS, Sort, word_set
from castlist.text.names import Name
from castlist.text.words import split_words

_NEAR = 600  # Code points. The model knows membership only from stories about this long.
_LONGEST_NAME = 48
_LONG_STORY = 200  # Mentions. In a longer story, a passer-by is not worth a place in the cast.
_BEASTS = ANIMALS | word_set("turtle pigeon dormouse badger otter raven swan hedgehog lamb ass ox")
_CHORUS = word_set("all both everyone everybody crowd together gang group")


@dataclass
class Chain:
    notes: list[Note] = field(default_factory=list)
    labels: Counter[str] = field(default_factory=Counter)
    speaks: list[int] = field(default_factory=list)
    quotations: int = 0
    narrator: bool = False

    @cached_property
    def mentions(self) -> list[Mention]:
        return sorted(note.mention for note in self.notes)

    @cached_property
    def number(self) -> Number:
        if self.labels and all(label.lower().split()[-1] in _CHORUS for label in self.labels):
            return "group"
        if self.narrator or not self.notes:
            return "single"
        # "The family" says more of a chain's number than "they" does.
        votes = sum(note.numbers * (2 if note.sort == Sort.NOUN else 1) for note in self.notes)
        return NUMBERS[int(np.argmax(votes + np.array([len(self.speaks), 0, 0])))]

    @property
    def stands_out(self) -> bool:
        described = sum(note.sort not in SUBJECT_FORMS for note in self.notes)
        named = self.narrator or self.speaks or any(note.name for note in self.notes)
        return bool(named or (described and (self.quotations or len(self.notes) + described > 4)))


def characters(draft: Draft, everything: bool = False) -> Reading:
    chains = _chains(draft)
    for chain in () if everything else chains.values():
        if not _can_be_it(chain, draft):
            chain.notes = [note for note in chain.notes if note.sort != Sort.IT]
    short = everything or len(draft.notes) <= _LONG_STORY
    cast = {
        f"t{owner}": chain
        for owner, chain in chains.items()
        if (chain.notes or chain.speaks) and (short or chain.stands_out)
    }
    members = _members(cast)
    found = []
    for key, chain in cast.items():
        spellings = _spellings(chain, draft)
        name = _name(chain, spellings, draft)
        others = {alias.casefold(): alias for alias, _ in (spellings + chain.labels).most_common()}
        found.append(
            Character(
                key,
                name,
                tuple(alias for plain, alias in others.items() if plain != name.casefold()),
                _kind(chain, draft),
                chain.number,
                members.get(key, ()),
                chain.narrator,
                mentions=tuple(chain.mentions),
                speaks=tuple(chain.speaks),
                identified=tuple(one for who, one in draft.identifications if f"t{who}" == key),
            )
        )
    quotations = [
        Quotation(speech.start, speech.end, key if key in cast else None)
        for speech in draft.speeches
        if speech.depth
        for key in [f"t{speech.owners[0]}" if speech.owners else ""]
    ]
    salience = {
        key: sum(note.salience for note in chain.notes) / max(len(chain.notes), 1)
        for key, chain in cast.items()
    }
    return Reading(found, quotations, salience)


def _chains(draft: Draft) -> dict[int, Chain]:
    chains: dict[int, Chain] = defaultdict(Chain)
    for note in draft.notes:
        chains[note.owner].notes.append(note)
    for segment, labels in enumerate(draft.speakers):
        for owner, label in {draft.labels[one]: one for one in labels}.items():
            chains[owner].speaks.append(segment)
            chains[owner].labels[label] += 1
    for speech in draft.speeches:
        for owner in speech.owners:
            chains[owner].quotations += 1
    chains[NARRATOR].narrator = True
    return chains


def _can_be_it(chain: Chain, draft: Draft) -> bool:
    """A dog, a team or "the Gryphon" can. The "it" of "Edith came. It rained." is no one."""
    others = Chain([note for note in chain.notes if note.sort != Sort.IT])
    if len(others.notes) == len(chain.notes) or not others.notes:
        return False
    described = any(
        draft.story.text[note.mention.start : note.mention.head[0]]
        .lower()
        .startswith(("the ", "a "))
        for note in others.notes
    )
    return described or others.number != "single" or _kind(others, draft) != "person"


def _kind(chain: Chain, draft: Draft) -> Kind:
    """The model takes whoever talks for a person, but "the Mouse" is a mouse."""
    nouns = [note.mention for note in chain.notes if note.sort == Sort.NOUN]
    phrases = [draft.story.text[one.start : one.head[1]].lower().split() for one in nouns]
    beasts = sum(words[0] in ("the", "a") and words[-1] in _BEASTS for words in phrases)
    if beasts * 2 > len(nouns):
        return "animal"
    kinds = sum((note.kinds for note in chain.notes), np.zeros(1))
    return CHARACTER_KINDS[int(kinds[: len(CHARACTER_KINDS)].argmax())]


def _members(cast: dict[str, Chain]) -> dict[str, tuple[str, ...]]:
    """Who belongs to each plural or group: those it joins with "and", and those the model picks."""
    placed = sorted((mention, key) for key, chain in cast.items() for mention in chain.mentions)
    starts = np.array([mention.start for mention, _ in placed])
    roles: dict[str, Floats] = {
        key: np.mean([note.roles for note in chain.notes], 0)
        for key, chain in cast.items()
        if chain.notes
    }
    members = {}
    for key, group in cast.items():
        if group.number == "single" or not group.notes:
            continue
        first = group.mentions[0]
        low, high = starts.searchsorted((first.start - _NEAR, first.end + _NEAR))
        near = dict.fromkeys(other for _, other in placed[low:high] if other != key)
        picked = [other for other in near if roles[key][0] @ roles[other][1] > 0]
        members[key] = tuple(dict.fromkeys([*_conjuncts(key, placed[low:high]), *picked]))
    return {
        key: tuple(other for other in own if key not in members.get(other, ()))
        for key, own in members.items()
    }


def _conjuncts(key: str, placed: Sequence[tuple[Mention, str]]) -> Iterable[str]:
    for whole in (mention for mention, owner in placed if owner == key):
        inner = [
            (part, owner)
            for part, owner in placed
            if whole.start <= part.start and part.end <= whole.end and owner != key
        ]
        before = [part.end for part, _ in inner if 0 <= whole.head[0] - part.end <= 2]
        if before and any(0 <= part.start - whole.head[1] <= 1 for part, _ in inner):
            for part, owner in inner:
                if not any(
                    o != part and o.start <= part.start < o.end >= part.end for o, _ in inner
                ):
                    yield owner


def _spellings(chain: Chain, draft: Draft) -> Counter[str]:
    """Each name as written, without the "my dear" before it."""
    any_parts = any(note.name and note.name.parts for note in chain.notes)
    written = Counter(
        (_tidy(draft.story.text[note.mention.start : note.mention.head[1]]), note.name)
        for note in chain.notes
        if note.name and (note.name.parts or not any_parts)
    )
    spellings: Counter[str] = Counter()
    for (phrase, name), count in written.items():
        words = list(split_words(phrase))
        tails = reversed(range(len(words)))
        start = next((n for n in tails if Name.parse(w.text for w in words[n:]) == name), 0)
        spellings[phrase[words[start].start :]] += count
    for capitals in [one for one in spellings if one.isupper() and " " in one]:
        spellings[capitals.title()] += spellings.pop(capitals)
    return spellings


def _name(chain: Chain, spellings: Counter[str], draft: Draft) -> str:
    """A speaker label, else a name, else the commonest description, else a pronoun."""
    if chain.labels:
        return chain.labels.most_common(1)[0][0]
    if spellings:
        most = max(spellings.values())
        return max(
            spellings, key=lambda name: (_fullness(name, spellings[name], most), spellings[name])
        )
    if chain.narrator:
        return "Narrator"
    described = [note for note in chain.notes if note.sort not in SUBJECT_FORMS]
    if not described:
        return SUBJECT_FORMS[Counter(note.sort for note in chain.notes).most_common(1)[0][0]]
    heads = Counter(draft.head(note).lower() for note in described)
    first = min(
        described, key=lambda note: (note.sort != Sort.NOUN, -heads[draft.head(note).lower()] // 3)
    ).mention
    end = first.end if first.end - first.start <= _LONGEST_NAME else first.head[1]
    return _tidy(draft.story.text[first.start : end])


def _fullness(spelling: str, uses: int, most: int) -> int:
    """A first name and a surname say most, unless they are a rare slip. Then comes a title."""
    name = Name.parse(word.text for word in split_words(spelling))
    if len(name.parts) > 1 and (uses > 2 or uses * 20 >= most):
        return 3
    return bool(name.parts) + bool(name.title and name.parts and uses * 2 >= most)


def _tidy(words: str) -> str:
    return " ".join(words.split())
