"""A bounded memory of entities, and what the linker is told about a mention and each of them.

Training fills the memory with labelled chains and reading fills it with the linker's own choices;
both take their features from here.
"""

import zlib
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from castlist.text.lexicon import DETERMINERS, Sort, sort_of
from castlist.text.passage import Passage, Phrase

Ints = NDArray[np.int64]

CAPACITY = 40
# An entity is remembered by its first mention, its last noun phrase and its last three mentions.
SLOTS = 5
_TAG_WORDS = 12  # How far after a quotation "said Tom" may stand.
_SORTS = len(Sort)

# The columns of a trace, the row of numbers that describes a mention.
START, END, SENTENCE, VOICE, SORT, PHRASE, HEAD, BEFORE, SECOND_BEFORE, NUMBER = range(10)

_GAPS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 23, 32, 48, 64, 96, 128, 256, 512, 1024])
_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 16, 32])
_PAIR_SIZES = (42, 4 * 42, 4 * 10, 3 * 32, 7 * _SORTS, 7 * _SORTS * _SORTS, SLOTS)
_ENTITY_SIZES = (10, 10 * _SORTS, 6 * _SORTS, 6 * _SORTS)
PAIR_FEATURES, ENTITY_FEATURES = sum(_PAIR_SIZES), sum(_ENTITY_SIZES)
_PAIR_OFFSETS = np.cumsum([0, *_PAIR_SIZES[:-1]])
_ENTITY_OFFSETS = np.cumsum([0, *_ENTITY_SIZES[:-1]])
# Sorts that behave alike over distance: noun phrases, I and you, the other pronouns, turns.
_FAMILY = np.array([0, 1, 1, 2, 2, 2, 1, 2, 0, 0, 3, 3])


class Features(NamedTuple):
    pairs: Ints  # [..., entity, slot, feature]
    entities: Ints  # [..., entity, feature]
    sorts: NDArray[np.float32]  # [..., entity, sort]: log counts
    filled: NDArray[np.float32]  # [..., entity, slot]


def reading_order(passage: Passage, phrases: list[Phrase]) -> list[Phrase]:
    """Left to right, except that the tag in '"I am late," she said' comes before its quotation."""
    places = np.arange(len(passage.words), dtype=float)
    for turn, following in zip(passage.turns, [*passage.turns[1:], None], strict=False):
        if turn.label or "." in passage.words[turn.end - 2 : turn.end]:
            continue
        limit = min(following.start if following else len(places), turn.end + _TAG_WORDS)
        end = turn.end
        while end < limit and passage.sentences[end] == passage.sentences[turn.end]:
            end += 1
        places[turn.start : turn.end] = end - 0.5
    return sorted(phrases, key=lambda phrase: (places[phrase.head], phrase.head))


def trace(passage: Passage, phrase: Phrase, number: int) -> Ints:
    """Describe a phrase. `number` is the caller's own, and comes back from the memory."""
    words = passage.lowered
    turn = passage.turn_phrases.get(phrase)
    sort = sort_of(words[phrase.head])
    if turn:
        sort = Sort.SPEAKER if turn.label else Sort.QUOTATION
    leading = words[phrase.start : phrase.head]
    core = ["", "", *(word for word in leading if word not in DETERMINERS and word != ".")]
    hashes = [
        zlib.crc32(text.encode()) * (sort != Sort.QUOTATION)
        for text in (" ".join(words[phrase.start : phrase.end]), words[phrase.head], *core[:-3:-1])
    ]
    start, end = (passage.origin.words + place for place in (phrase.start, phrase.end))
    return np.array(
        [
            start,
            end,
            passage.sentences[phrase.head],
            passage.voices[phrase.head],
            sort,
            *hashes,
            number,
        ],
        np.int64,
    )


@dataclass
class Memory:
    """The entities that a mention can be linked to, the most recently mentioned first."""

    entities: list[int] = field(default_factory=list)
    traces: Ints = field(default_factory=lambda: np.zeros((0, SLOTS, NUMBER + 1), np.int64))
    # For each entity: a count of each sort of mention, then the last turn that it spoke.
    tallies: Ints = field(default_factory=lambda: np.zeros((0, _SORTS + 1), np.int64))

    def remember(self, entity: int, mention: Ints) -> None:
        """Add a mention to an entity, new or known. The arrays are replaced, never changed."""
        if entity in self.entities:
            row = self.entities.index(entity)
            slots, tally = self.traces[row].copy(), self.tallies[row].copy()
            slots[3:] = slots[2:-1].copy()
        else:
            row = self._faintest() if len(self.entities) == CAPACITY else len(self.entities)
            slots, tally = (
                np.zeros_like(mention, shape=(SLOTS, NUMBER + 1)),
                np.zeros(_SORTS + 1, np.int64),
            )
            slots[0] = mention
        slots[2] = mention
        if _FAMILY[mention[SORT]] == 0 or mention[SORT] == Sort.SPEAKER:
            slots[1] = mention
        tally[mention[SORT]] += 1
        if mention[SORT] >= Sort.QUOTATION:
            tally[-1] = mention[VOICE]
        self.entities = [entity, *self.entities[:row], *self.entities[row + 1 :]]
        self.traces = np.concatenate([slots[None], self.traces[:row], self.traces[row + 1 :]])
        self.tallies = np.concatenate([tally[None], self.tallies[:row], self.tallies[row + 1 :]])

    def _faintest(self) -> int:
        """An entity fades with the words since its last mention, more slowly if it had many."""
        silence = self.traces[:, 2, END].max() - self.traces[:, 2, END] + 1
        return int(np.argmax(silence / np.minimum(self.tallies[:, :-1].sum(1), 30)))


def features(mention: Ints, traces: Ints, tallies: Ints) -> Features:
    """Compare a mention with a memory's arrays, or a stack of mentions with a stack of them."""
    mine = np.moveaxis(mention, -1, 0)[..., None, None]
    theirs = np.moveaxis(traces, -1, 0)
    gap, family = _gap(mine, theirs), _FAMILY[mine[SORT]]
    voices = _voices(mine[VOICE], theirs[VOICE])
    both_nouns = (family == 0) & np.isin(theirs[SORT], (Sort.NOUN, Sort.SPEAKER))
    pairs = np.broadcast_arrays(
        gap,
        family * 42 + gap,
        family * 10 + _bucket(_STEPS, np.abs(mine[SENTENCE] - theirs[SENTENCE])),
        np.where(both_nouns, 0, 1 + (family == 0)) * 32 + _shared_words(mine, theirs),
        voices * _SORTS + mine[SORT],
        (voices * _SORTS + mine[SORT]) * _SORTS + theirs[SORT],
        np.arange(SLOTS),
    )
    sort, voice, spoke = mine[SORT, ..., 0], mine[VOICE, ..., 0], tallies[..., -1]
    since_speaking = np.where(voice > 0, np.clip(voice - spoke, 0, 3), 4)
    entities = np.broadcast_arrays(
        _bucket(_STEPS, tallies[..., :-1].sum(-1) - 1),
        _bucket(_STEPS, np.arange(tallies.shape[-2])) * _SORTS + sort,
        np.where(spoke > 0, since_speaking, 5) * _SORTS + sort,
        np.minimum(np.take_along_axis(tallies, sort[..., None], -1)[..., 0], 5) * _SORTS + sort,
    )
    return Features(
        np.stack(pairs, -1) + _PAIR_OFFSETS,
        np.stack(entities, -1) + _ENTITY_OFFSETS,
        np.log1p(np.minimum(tallies[..., :-1], 20), dtype=np.float32),
        (theirs[END] > 0).astype(np.float32),
    )


def _bucket(edges: Ints, values: Ints) -> Ints:
    return edges.searchsorted(values, "right")


def _gap(mine: Ints, theirs: Ints) -> Ints:
    """Words between two phrases: 0 to 18 looking back, 19 to 37 ahead, 38 and up when nested."""
    back, ahead = mine[START] - theirs[END], theirs[START] - mine[END]
    nested = 38 + (mine[END] > theirs[END]) + 2 * (mine[START] < theirs[START])
    apart = _bucket(_GAPS, np.maximum(back, ahead)) + 19 * (ahead >= 0)
    return np.where((back < 0) & (ahead < 0), nested, apart)


def _voices(mine: Ints, theirs: Ints) -> Ints:
    """0 to 2 when either is narrated; 3 and up by the turns between two that are spoken."""
    narrated = (mine > 0) + 2 * (theirs > 0)
    return np.where(narrated == 3, 3 + np.minimum(np.abs(mine - theirs), 3), narrated)


def _shared_words(mine: Ints, theirs: Ints) -> Ints:
    def leads(word: Ints, other: Ints) -> Ints:
        found: Ints = (word == other[BEFORE]) | (word == other[SECOND_BEFORE])
        return found * (word > 0)

    return (
        (mine[HEAD] == theirs[HEAD])
        + 2 * (mine[PHRASE] == theirs[PHRASE])
        + 4 * (leads(mine[HEAD], theirs) | leads(theirs[HEAD], mine))
        + 8 * ((mine[BEFORE] > 0) & (theirs[BEFORE] > 0))
        + 16 * (leads(mine[BEFORE], theirs) | leads(theirs[BEFORE], mine))
    )
