"""A run of words with what the models need to know of each: its sentence and its voice."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from castlist.text.words import sentence_ends


class Turn(NamedTuple):
    """The words `start` to `end` (exclusive) in one character's voice.

    A quotation opens with its quotation mark. A labelled turn opens with `label` words that name
    the speaker, and a colon.
    """

    start: int
    end: int
    label: int = 0


class Phrase(NamedTuple):
    """The words `start` to `end` (exclusive) and the one among them that is their head."""

    start: int
    end: int
    head: int


@dataclass(frozen=True)
class Position:
    """How much of the story came before."""

    words: int = 0
    sentences: int = 0
    turns: int = 0


@dataclass(frozen=True)
class Passage:
    words: list[str]
    turns: list[Turn] = field(default_factory=list)
    origin: Position = Position()

    @cached_property
    def lowered(self) -> list[str]:
        return [word.lower() for word in self.words]

    @cached_property
    def sentences(self) -> list[int]:
        """The number in the story of each word's sentence, and then that of the next word."""
        return list(accumulate(sentence_ends(self.words), initial=self.origin.sentences))

    @cached_property
    def voices(self) -> list[int]:
        """The number in the story of each word's turn, counted from 1. Narration is 0."""
        voices = [0] * len(self.words)
        for number, turn in enumerate(self.turns, self.origin.turns + 1):
            voices[turn.start : turn.end] = [number] * (turn.end - turn.start)
        return voices

    @cached_property
    def turn_phrases(self) -> dict[Phrase, Turn]:
        """The phrase that stands for each turn in its speaker's chain."""
        return {
            Phrase(turn.start, turn.start + turn.label, turn.start + turn.label - 1)
            if turn.label
            else Phrase(turn.start, turn.end, turn.start): turn
            for turn in self.turns
        }

    @property
    def end(self) -> Position:
        return Position(
            self.origin.words + len(self.words),
            self.sentences[-1],
            self.origin.turns + len(self.turns),
        )
