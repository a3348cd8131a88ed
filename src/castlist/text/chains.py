"""From linked mentions to characters: names merged, and each chain's kind, number and members."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from castlist.cast import Character, Mention, Number, Quotation
from castlist.stages import Floats, Reading
from castlist.story import Story
from castlist.text.fold import Link
from castlist.text.labels import CHARACTER_KINDS, MEMBER_WIDTH, NUMBERS
from castlist.text.lexicon import SUBJECT_FORMS, Sort
from castlist.text.names import Name

_NEAR = 600  # Code points. The model knows membership only from stories about this long.
_LONGEST_NAME = 48


def _zeros(*shape: int) -> Floats:
    return np.zeros(shape, np.float32)


@dataclass
class Chain:
    """An entity's mentions, and the sums of the model's scores for them."""

    mentions: dict[Mention, Sort] = field(default_factory=dict)
    quotations: list[tuple[int, int]] = field(default_factory=list)
    names: Counter[Name] = field(default_factory=Counter)
    spellings: Counter[str] = field(default_factory=Counter)
    speaks: list[int] = field(default_factory=list)
    kinds: Floats = field(default_factory=lambda: _zeros(len(CHARACTER_KINDS)))
    numbers: Floats = field(default_factory=lambda: _zeros(len(NUMBERS)))
    roles: Floats = field(default_factory=lambda: _zeros(2, MEMBER_WIDTH))
    salience: float = 0.0
    narrator: bool = False

    def add(self, link: Link, story: Story) -> None:
        found, (first, last, head) = link.found, link.extent
        start, end, *head_span = (story.starts[at] + offset for at, offset in (first, last, *head))
        if link.name and link.name.parts:
            self.names[link.name] += 1
        if found.sort == Sort.QUOTATION:
            self.quotations.append((start, end))
        elif found.sort == Sort.SPEAKER:
            self.speaks.append(first.segment)
        else:
            self.mentions[Mention(start, end, (head_span[0], head_span[1]))] = found.sort
            if link.name:
                self.spellings[_tidy(story.text[start : head_span[1]])] += 1
            self.kinds += _softmax(found.kinds[: len(CHARACTER_KINDS)])
            # "The family" says more of a chain's number than "they" does.
            self.numbers += _softmax(found.numbers) * (2 if found.sort == Sort.NOUN else 1)
            self.roles += (found.as_group, found.as_member)
            self.salience += found.salience

    def absorb(self, other: "Chain") -> None:
        self.mentions |= other.mentions
        self.narrator |= other.narrator
        for part in ("quotations", "names", "spellings", "speaks", "kinds", "numbers", "roles"):
            setattr(self, part, getattr(self, part) + getattr(other, part))
        self.salience += other.salience

    @property
    def number(self) -> Number:
        return "single" if self.narrator or self.speaks else NUMBERS[int(self.numbers.argmax())]


def characters(
    story: Story, chains: dict[int, Chain], apart: Sequence[tuple[int, int]] = ()
) -> Reading:
    """`apart` holds pairs of entities that no shared name may join."""
    merged = _merge_names(chains, apart)
    cast = {f"t{n}": chain for n, chain in enumerate(merged) if chain.mentions or chain.speaks}
    members = _members(cast)
    found = []
    for key, chain in cast.items():
        name = _name(chain, story)
        found.append(
            Character(
                key,
                name,
                tuple(alias for alias, _ in chain.spellings.most_common() if alias != name),
                CHARACTER_KINDS[int(chain.kinds.argmax())],
                chain.number,
                members.get(key, ()),
                chain.narrator,
                mentions=tuple(sorted(chain.mentions)),
                speaks=tuple(sorted(chain.speaks)),
            )
        )
    quotations = [
        Quotation(start, end, f"t{n}" if f"t{n}" in cast else None)
        for n, chain in enumerate(merged)
        for start, end in chain.quotations
    ]
    salience = {key: chain.salience / max(len(chain.mentions), 1) for key, chain in cast.items()}
    return Reading(found, sorted(quotations, key=lambda quotation: quotation.start), salience)


def _merge_names(chains: dict[int, Chain], apart: Sequence[tuple[int, int]]) -> list[Chain]:
    """Join the chains of one name, which the bounded memory leaves apart in a long story."""
    barred = defaultdict(set)
    for one, other in apart:
        barred[one].add(other)
        barred[other].add(one)
    kept: dict[int, Chain] = {}
    bearers: dict[Name, list[int]] = defaultdict(list)
    for entity, chain in chains.items():
        names = list(chain.names) if chain.number == "single" else []
        matches = (
            known
            for name in names
            for known in bearers[name]
            if known not in barred[entity]
            and not any(a.conflicts_with(b) for a in names for b in kept[known].names)
        )
        target = next(matches, entity)
        if target == entity:
            kept[entity] = chain
        else:
            kept[target].absorb(chain)
            for other in barred[entity]:
                barred[other].add(target)
        for name in names:
            if target not in bearers[name]:
                bearers[name].append(target)
    return list(kept.values())


def _members(cast: dict[str, Chain]) -> dict[str, tuple[str, ...]]:
    """Who belongs to each plural or group: those it joins with "and", and those the model picks."""
    placed = sorted((mention, key) for key, chain in cast.items() for mention in chain.mentions)
    starts = np.array([mention.start for mention, _ in placed])
    roles = {key: chain.roles / max(len(chain.mentions), 1) for key, chain in cast.items()}
    members = {}
    for key, group in cast.items():
        if group.number == "single":
            continue
        first = min(group.mentions)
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


def _name(chain: Chain, story: Story) -> str:
    """A speaker label, else a name, else the first description, else a pronoun."""
    if chain.speaks:
        return _tidy(story.segments[min(chain.speaks)].speaker or "")
    if chain.spellings:
        most = max(chain.spellings.values())
        common = [name for name, count in chain.spellings.items() if count * 10 >= most]
        return max(
            common, key=lambda name: (sum(map(str.istitle, name.split())), chain.spellings[name])
        )
    if chain.narrator:
        return "Narrator"
    described = [mention for mention, sort in chain.mentions.items() if sort not in SUBJECT_FORMS]
    if not described:
        return SUBJECT_FORMS[Counter(chain.mentions.values()).most_common(1)[0][0]]
    first = min(described, key=lambda mention: (chain.mentions[mention] != Sort.NOUN, mention))
    end = first.end if first.end - first.start <= _LONGEST_NAME else first.head[1]
    return _tidy(story.text[first.start : end])


def _tidy(words: str) -> str:
    return " ".join(words.split())


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()
