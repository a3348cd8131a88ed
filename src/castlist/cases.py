"""Labelled crime stories, and splits of them that keep an episode's cases together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from castlist.story import Segment

FOLDS = 5
_SELF = ("i", "me", "my")


class Sentence(NamedTuple):
    segment: Segment
    marked: frozenset[int]  # Where the words that refer to a culprit begin.
    people: frozenset[int]  # And those that refer to anyone.
    suspected: frozenset[int]  # And to a suspect.
    guess: bool  # A first-time viewer's.
    row: int  # Its number in the episode, which is its row in a file of features.
    moments: tuple[float, ...] = ()  # Of its frame and its sound, if the corpus gives them.


@dataclass(frozen=True)
class Case:
    episode: str
    number: str
    sentences: Sequence[Sentence]

    @property
    def name(self) -> str:
        return f"{self.episode} case {self.number}"

    @property
    def labels(self) -> list[bool]:
        return [bool(sentence.marked) for sentence in self.sentences]

    @property
    def perpetrators(self) -> set[str]:
        """The speakers whose own "I", "me" and "my" are mostly marked."""
        votes: Counter[str] = Counter()
        for segment, marked, *_ in self.sentences:
            words = segment.text.split(" ")
            for word, start in zip(words, word_starts(words), strict=False):
                if segment.speaker and word.lower() in _SELF:
                    votes[segment.speaker] += 1 if start in marked else -1
        return {speaker for speaker, lead in votes.items() if lead > 0}


def whole_episodes(cases: Iterable[Case]) -> list[Case]:
    """Each episode's cases, interleaved again as they were shown."""
    episodes = defaultdict(list)
    for case in cases:
        episodes[case.episode].append(case)
    return [
        own[0]
        if len(own) == 1
        else replace(
            own[0],
            number="all",
            sentences=sorted((s for c in own for s in c.sentences), key=lambda s: s.row),
        )
        for own in episodes.values()
    ]


def regulars(casts: Sequence[Iterable[str]]) -> set[str]:
    """The names that come back from story to story."""
    counts = Counter(name for cast in casts for name in set(cast))
    return {name for name, count in counts.items() if count > max(len(casts) / 8, 1)}


def regular_speakers(cases: Iterable[Case]) -> set[str]:
    episodes = whole_episodes(cases)
    return regulars(
        [[s.segment.speaker for s in e.sentences if s.segment.speaker] for e in episodes]
    )


def word_starts(words: Sequence[str]) -> list[int]:
    return list(accumulate((len(word) + 1 for word in words), initial=0))


def folds(cases: Sequence[Case], count: int = FOLDS) -> Iterator[tuple[list[int], list[int]]]:
    """The places of the cases to learn from, and of those to leave out."""
    episodes = sorted({case.episode for case in cases})
    for fold in range(min(count, len(episodes))):
        left_out = [case.episode in episodes[fold::count] for case in cases]
        yield np.flatnonzero(np.logical_not(left_out)).tolist(), np.flatnonzero(left_out).tolist()


def best_threshold(chances: ArrayLike, labels: ArrayLike) -> float:
    """For F1. Near its best F1 is flat and noisy, so the best few thresholds are averaged."""
    said, true = (
        np.asarray(chances) > (tried := np.arange(0.05, 0.7, 0.01))[:, None],
        np.asarray(labels),
    )
    scores = (said & true).sum(1) / np.maximum(said.sum(1) + true.sum(), 1)
    return round(float(tried[np.argsort(-scores, kind="stable")[:7]].mean()), 3)
