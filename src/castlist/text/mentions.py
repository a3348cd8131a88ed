"""From the model's scores for each word to mentions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from castlist.stages import Floats
from castlist.text.labels import CHARACTER, NAME, SHE
from castlist.text.lexicon import Sort, sort_of
from castlist.text.model import TextModel, WordScores
from castlist.text.passage import Passage, Phrase
from castlist.text.windows import Token
from castlist.text.words import Word

_LEAST = -0.5  # The logit above which a word heads a mention.


@dataclass(frozen=True)
class Found:
    """A mention or a turn, with the model's scores for its head word."""

    phrase: Phrase
    sort: Sort
    is_name: bool
    kinds: Floats
    numbers: Floats
    salience: float
    she: float  # The log odds of "she" against "he".
    vector: Floats
    key: Floats
    as_group: Floats
    as_member: Floats


def find_mentions(
    model: TextModel,
    passage: Passage,
    words: Sequence[Word],
    before: Sequence[Token],
    given: Mapping[int, Phrase] | None = None,
    flag: int = CHARACTER,
    also: Mapping[int, Phrase] | None = None,
) -> Iterator[Found]:
    """The mentions of characters, or those `given` by their head, and a phrase for each turn."""
    turns = {phrase.head: phrase for phrase in passage.turn_phrases}
    for offset, scores in model.encode(passage, before):
        for row, is_head in enumerate(scores.flags[:, flag] > _LEAST):
            head = offset + row
            sort = sort_of(passage.lowered[head])
            if head in turns:
                phrase = turns[head]
                sort = Sort.SPEAKER if passage.turn_phrases[phrase].label else Sort.QUOTATION
            elif also and head in also:
                phrase = also[head]
            elif given is not None and head in given:
                phrase = given[head]
            elif given is None and is_head and _can_head(words[head]):
                phrase = _phrase(scores, row, offset, words)
            else:
                continue
            yield Found(
                phrase,
                sort,
                sort == Sort.SPEAKER or (sort == Sort.NOUN and scores.flags[row, NAME] > 0),
                scores.kinds[row],
                scores.numbers[row],
                float(scores.salience[row]),
                float(scores.flags[row, SHE]),
                scores.vectors[row],
                scores.keys[row].copy(),
                scores.as_group[row],
                scores.as_member[row],
            )


def _can_head(word: Word) -> bool:
    return word.end > word.start and (word.text == "&" or any(map(str.isalnum, word.text)))


def _phrase(scores: WordScores, row: int, offset: int, words: Sequence[Word]) -> Phrase:
    """The likeliest span around a head that stays within its segment's own words."""
    head = offset + row

    def is_inside(place: int) -> bool:
        return words[place].segment == words[head].segment and words[place].end > words[place].start

    start, last = (offset + int(np.argmax(side[row])) for side in (scores.starts, scores.ends))
    while not is_inside(start):
        start += 1
    while not is_inside(last):
        last -= 1
    return Phrase(start, last + 1, head)
