"""One step of reading: new segments in, their mentions out, each linked to an entity."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np

from castlist.story import Segment
from castlist.text import memory
from castlist.text.lexicon import Sort
from castlist.text.mentions import Found, find_mentions
from castlist.text.model import TextModel
from castlist.text.names import Name
from castlist.text.passage import Passage, Phrase
from castlist.text.state import TextState
from castlist.text.turns import Script, transcribe
from castlist.text.windows import CONTEXT
from castlist.text.words import Word

_OTHER_PRONOUN = {Sort.HE: Sort.SHE, Sort.SHE: Sort.HE}


class Place(NamedTuple):
    """A code point of a segment's text."""

    segment: int
    offset: int


class Extent(NamedTuple):
    start: Place
    end: Place
    head: tuple[Place, Place]


@dataclass(frozen=True)
class Link:
    """A mention, a quotation or a speaker label, and the entity that it belongs to."""

    entity: int
    extent: Extent
    name: Name | None
    found: Found


@dataclass
class Guidance:
    """What a caller knows beforehand. A pair's later mention is held to its earlier one."""

    must_link: Sequence[tuple[Extent, Extent]] = ()
    cannot_link: Sequence[tuple[Extent, Extent]] = ()
    mentions: Sequence[Extent] | None = None  # To link these instead of finding mentions.
    _seen: dict[Extent, int] = field(default_factory=dict)

    def partners(self, pairs: Sequence[tuple[Extent, Extent]], head: Place) -> list[int]:
        return [
            self._seen[other]
            for pair in pairs
            for one, other in (pair, pair[::-1])
            if one.start <= head < one.end and other in self._seen
        ]

    def entities_apart(self) -> list[tuple[int, int]]:
        met = [pair for pair in self.cannot_link if all(one in self._seen for one in pair)]
        return [(self._seen[one], self._seen[other]) for one, other in met]

    def note(self, head: Place, entity: int) -> None:
        for pair in (*self.must_link, *self.cannot_link):
            self._seen.update({one: entity for one in pair if one.start <= head < one.end})


def step(
    model: TextModel,
    state: TextState,
    segments: Sequence[Segment],
    guidance: Guidance | None = None,
) -> list[Link]:
    """Read the next segments and bring `state` up to date. Nothing after them is looked at."""
    guidance = guidance or Guidance()
    script = transcribe(segments, state.segments, state.unclosed)
    passage = Passage([word.text for word in script.words], script.turns, state.position)
    given = None if guidance.mentions is None else _phrases(script.words, guidance.mentions)
    found = {
        mention.phrase: mention
        for mention in find_mentions(model, passage, script.words, state.context, given)
    }
    linking = _Linking(model, state, script, passage, guidance)
    links = [linking.link(found[phrase]) for phrase in memory.reading_order(passage, list(found))]
    state.segments += len(segments)
    state.position, state.unclosed = passage.end, script.unclosed
    state.context = [*state.context, *model.vocabulary.tokens(passage)][-CONTEXT:]
    remembered = set(state.memory.traces[..., memory.NUMBER].flat)
    state.keys = {number: key for number, key in state.keys.items() if number in remembered}
    state.names = {entity: state.names[entity] for entity in state.memory.entities}
    return links


@dataclass
class _Linking:
    model: TextModel
    state: TextState
    script: Script
    passage: Passage
    guidance: Guidance

    def link(self, found: Found) -> Link:
        state, phrase = self.state, found.phrase
        extent = _extent(self.script.words, phrase)
        words = self.passage.words[phrase.start : phrase.head + 1]
        name = Name.parse(words) if found.is_name else None
        trace = memory.trace(self.passage, phrase, state.mentions)
        label = " ".join(words).casefold()
        required = self.guidance.partners(self.guidance.must_link, extent.head[0])
        barred = self.guidance.partners(self.guidance.cannot_link, extent.head[0])
        entity = required[0] if required else self._certain(found, label)
        if entity is None or entity in barred:
            entity = self._likeliest(found, trace, name, barred)

        self.guidance.note(extent.head[0], entity)
        state.memory.remember(entity, trace)
        state.keys[state.mentions] = found.key
        state.mentions += 1
        state.entities = max(state.entities, entity + 1)
        known = state.names.setdefault(entity, [])
        if name and name not in known:
            known.append(name)
        if found.sort == Sort.SPEAKER:
            state.speakers[label] = entity
        if found.sort >= Sort.QUOTATION:
            state.last_speaker = entity
        elif found.sort == Sort.ME and not self.passage.voices[phrase.head]:
            state.narrator = entity
        return Link(entity, extent, name, found)

    def _certain(self, found: Found, label: str) -> int | None:
        """The entity, where grammar or the story's own labels leave no choice."""
        if found.sort == Sort.SPEAKER:
            return self.state.speakers.get(label)
        if found.sort == Sort.QUOTATION and found.phrase.start in self.script.continued:
            return self.state.last_speaker
        if found.sort == Sort.ME:
            spoken = self.passage.voices[found.phrase.head]
            return self.state.last_speaker if spoken else self.state.narrator
        return None

    def _likeliest(
        self, found: Found, trace: memory.Ints, name: Name | None, barred: list[int]
    ) -> int:
        state, known = self.state, self.state.memory
        if not known.entities:
            return state.entities
        numbers = known.traces[..., memory.NUMBER]
        keys = np.array([state.keys.get(number, found.key) for number in numbers.ravel().tolist()])
        features = memory.features(trace, known.traces, known.tallies)
        scores = self.model.link(found.vector, keys.reshape(*numbers.shape, -1), features)
        if found.sort == Sort.SPEAKER:
            barred = [*barred, *state.speakers.values()]
        if found.sort in _OTHER_PRONOUN:
            unlike = known.tallies[:, _OTHER_PRONOUN[found.sort]] > known.tallies[:, found.sort]
            barred = [*barred, *compress(known.entities, unlike)]
        for choice in np.argsort(-scores):
            entity = known.entities[choice - 1]
            conflict = name and any(map(name.conflicts_with, state.names[entity]))
            if choice == 0 or not (conflict or entity in barred):
                break
        return entity if choice else state.entities


def _extent(words: Sequence[Word], phrase: Phrase) -> Extent:
    first, last, head = words[phrase.start], words[phrase.end - 1], words[phrase.head]
    return Extent(
        Place(first.segment, first.start),
        Place(last.segment, last.end),
        (Place(head.segment, head.start), Place(head.segment, head.end)),
    )


def _phrases(words: Sequence[Word], extents: Sequence[Extent]) -> dict[int, Phrase]:
    """Those of the extents that lie among these words, by their head word."""
    starts = [Place(word.segment, word.start) for word in words]
    ends = [Place(word.segment, word.end) for word in words]
    phrases = {}
    for extent in extents:
        head = bisect_left(starts, extent.head[1]) - 1
        if head >= 0 and ends[head] > extent.head[0]:
            start = min(bisect_right(ends, extent.start), head)
            phrases[head] = Phrase(start, max(bisect_left(starts, extent.end), head + 1), head)
    return phrases
