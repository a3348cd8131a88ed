"""One step of reading: new segments in, their mentions out, each linked to an entity."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from castlist.story import Segment
from castlist.text import memory
from castlist.text.labels import CHARACTER
from castlist.text.lexicon import Sort
from castlist.text.mentions import Found, find_mentions
from castlist.text.model import TextModel
from castlist.text.names import Name
from castlist.text.passage import Passage, Phrase
from castlist.text.state import TextState
from castlist.text.turns import Script, transcribe
from castlist.text.windows import CONTEXT
from castlist.text.words import Word

_SHE = {Sort.HE: -1, Sort.SHE: 1}
# Added to the logit of an entity that has the very name, and of a new entity for a noun phrase:
# on texts that it was not trained on, the linker links too readily.
_SAME_NAME, _NEW_NOUN = 10, 1.25
_SPEAKING = (Sort.ME, Sort.YOU, Sort.WE)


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


class Quoted(NamedTuple):
    start: Place
    end: Place
    depth: int
    continued: bool


class Step(NamedTuple):
    links: list[Link]
    quotes: list[Quoted]  # The outermost of them are among the links too.


@dataclass
class Guidance:
    """What a caller knows beforehand. A pair's later mention is held to its earlier one."""

    must_link: Sequence[tuple[Extent, Extent]] = ()
    cannot_link: Sequence[tuple[Extent, Extent]] = ()
    mentions: Sequence[Extent] | None = None  # To link these instead of finding mentions.
    flag: int = CHARACTER  # Or ENTITY, to find places and organisations too.
    also: Sequence[Extent] = ()  # Mentions to link whether they are found or not.
    _seen: dict[Extent, int] = field(default_factory=dict)

    def partners(self, pairs: Sequence[tuple[Extent, Extent]], head: Place) -> list[int]:
        return [
            self._seen[other]
            for pair in pairs
            for one, other in (pair, pair[::-1])
            if one.start <= head < one.end and other in self._seen
        ]

    def note(self, head: Place, entity: int) -> None:
        for pair in (*self.must_link, *self.cannot_link):
            self._seen.update({one: entity for one in pair if one.start <= head < one.end})


def step(
    model: TextModel,
    state: TextState,
    segments: Sequence[Segment],
    guidance: Guidance | None = None,
) -> Step:
    """Read the next segments and bring `state` up to date. Nothing after them is looked at."""
    guidance = guidance or Guidance()
    script = transcribe(segments, state.segments, state.unclosed)
    passage = Passage([word.text for word in script.words], script.turns, state.position)
    given = None if guidance.mentions is None else _phrases(script.words, guidance.mentions)
    also = _phrases(script.words, guidance.also) if guidance.also else {}
    # Where nobody knows who speaks, as in most subtitles, "I" and "you" tell of nobody.
    unknown = {n for n, one in enumerate(segments, state.segments) if one.voice and not one.speaker}
    found = {
        one.phrase: one
        for one in find_mentions(
            model, passage, script.words, state.context, given, guidance.flag, also
        )
        if not (one.sort in _SPEAKING and script.words[one.phrase.head].segment in unknown)
    }
    linking = _Linking(model, state, script, passage, guidance)
    links = [linking.link(found[phrase]) for phrase in memory.reading_order(passage, list(found))]
    state.segments += len(segments)
    state.position, state.unclosed = passage.end, script.unclosed
    state.context = [*state.context, *model.vocabulary.tokens(passage)][-CONTEXT:]
    remembered = set(state.memory.traces[..., memory.NUMBER].flat)
    state.keys = {number: key for number, key in state.keys.items() if number in remembered}
    state.names = {entity: state.names[entity] for entity in state.memory.entities}
    quotes = [
        Quoted(*_extent(script.words, Phrase(start, end, start))[:2], depth, continued)
        for start, end, depth, continued in script.quotes
    ]
    return Step(links, quotes)


@dataclass
class _Linking:
    model: TextModel
    state: TextState
    script: Script
    passage: Passage
    guidance: Guidance

    @cached_property
    def _continued(self) -> set[int]:
        return {quote.start for quote in self.script.quotes if quote.continued}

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
        if found.sort == Sort.QUOTATION and found.phrase.start in self._continued:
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
        narrated = not self.passage.voices[found.phrase.head]
        if narrated and state.narrator is not None and (name or found.sort in _SHE):
            barred = [*barred, state.narrator]
        scores[0] += _NEW_NOUN * (found.sort == Sort.NOUN)
        if name and name.parts:
            scores[1:] += [_SAME_NAME * (name in state.names[entity]) for entity in known.entities]
        she = name.she if name else _SHE.get(found.sort, 0)
        for choice in np.argsort(-scores):
            entity = known.entities[choice - 1]
            unlike = she * self._she(choice - 1) < 0 or (
                name and not name.fits(state.names[entity])
            )
            if choice == 0 or not (unlike or entity in barred):
                break
        return entity if choice else state.entities

    def _she(self, row: int) -> int:
        """Above zero if an entity's titles, or else its pronouns, are a woman's."""
        known = self.state.memory
        titled = sum(name.she for name in self.state.names[known.entities[row]])
        return titled or int(known.tallies[row, Sort.SHE] - known.tallies[row, Sort.HE])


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
