"""A labelled passage, the one shape that every training corpus is put into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from castlist.text.passage import Passage, Phrase, Turn

UNKNOWN = -1


@dataclass(frozen=True)
class Label:
    """A mention or a turn. Whatever its corpus does not say of it is UNKNOWN."""

    phrase: Phrase
    chain: str | None
    character: int = UNKNOWN
    entity: int = UNKNOWN
    name: int = UNKNOWN
    kind: int = UNKNOWN
    number: int = UNKNOWN
    exact_span: bool = True


@dataclass(frozen=True)
class Example:
    passage: Passage
    labels: list[Label]
    # For characters and for entities: whether a word without a label is known not to head one.
    complete: tuple[bool, bool] = (False, False)
    doubtful: frozenset[str] = frozenset()  # Words that may head a character even so.
    ratings: dict[str, float] = field(default_factory=dict)
    members: dict[str, list[str]] = field(default_factory=dict)  # Of each plural or group.

    def excerpt(self, start: int, end: int) -> "Example":
        def shifted(phrase: Phrase) -> Phrase:
            return Phrase(*(place - start for place in phrase))

        turns = [
            Turn(turn.start - start, min(turn.end, end) - start, turn.label)
            for turn in self.passage.turns
            if start <= turn.start and turn.start + turn.label < end
        ]
        passage = Passage(self.passage.words[start:end], turns)
        cut = {phrase.head: phrase for phrase in passage.turn_phrases}
        labels = [
            replace(label, phrase=cut.get(label.phrase.head - start, shifted(label.phrase)))
            for label in self.labels
            if label.phrase.head - start in cut
            or (start <= label.phrase.start and label.phrase.end <= end)
        ]
        return replace(self, passage=passage, labels=labels)

    def rewritten(self, rewrite: Callable[[int, str], Sequence[str]]) -> "Example":
        """Replace each word by one or more. The last of them takes its place as a head."""
        groups = [rewrite(place, word) for place, word in enumerate(self.passage.words)]
        at = list(accumulate(map(len, groups), initial=0))
        turns = [
            Turn(at[start], at[end], at[start + label] - at[start])
            for start, end, label in self.passage.turns
        ]
        labels = [
            replace(label, phrase=Phrase(at[start], at[end], at[head + 1] - 1))
            for label in self.labels
            for start, end, head in [label.phrase]
        ]
        words = [word for group in groups for word in group]
        return replace(self, passage=Passage(words, turns), labels=labels)
