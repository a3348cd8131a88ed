"""PRO, which marks every sentence with a pronoun, and the CRF."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np

from castlist.baselines.frermann.inputs import Inputs, respelt, sentence_words
from castlist.cases import Case
from castlist.runtime.archive import Archive
from castlist.stages import Floats
from castlist.story import Segment
from castlist.text.lexicon import PERSONAL, sort_of
from castlist.whodunit.senses import Senses

_WORDS = 20
_REMEMBERED = 50  # Sentences that the CRF reads again when it follows a story.


class Pronouns:
    senses = Senses()

    def marks(self, case: Case, inputs: Inputs) -> list[bool]:
        return [_has_pronoun(sentence.segment) for sentence in case.sentences]

    def follow(self, sentences: Iterable[tuple[Segment, Floats]]) -> Iterator[tuple[float, bool]]:
        for segment, _ in sentences:
            yield float(marked := _has_pronoun(respelt(segment))), marked

    def pack(self) -> Archive:
        return Archive("pro", {}, {})


def _has_pronoun(segment: Segment) -> bool:
    return any(sort_of(word) in PERSONAL for word in segment.text.lower().split())


@dataclass(frozen=True)
class Crf:
    """It labels a whole case at once, and so does look ahead."""

    model: bytes
    senses = Senses()

    @classmethod
    def fit(cls, cases: Sequence[Case]) -> Self:
        import pycrfsuite

        trainer = pycrfsuite.Trainer(params={"c2": 1.0, "max_iterations": 60}, verbose=False)
        for case in cases:
            trainer.append(_features(case), [str(int(label)) for label in case.labels])
        with TemporaryDirectory() as folder:
            trainer.train(str(path := Path(folder) / "crf"))
            return cls(path.read_bytes())

    def marks(self, case: Case, inputs: Inputs) -> list[bool]:
        import pycrfsuite

        tagger = pycrfsuite.Tagger()
        with tagger.open_inmemory(self.model):
            return [label == "1" for label in tagger.tag(_features(case))]

    def follow(self, sentences: Iterable[tuple[Segment, Floats]]) -> Iterator[tuple[float, bool]]:
        """Each sentence is labelled as if the case ended with it."""
        import pycrfsuite

        tagger, recent = pycrfsuite.Tagger(), deque[list[str]](maxlen=_REMEMBERED)
        with tagger.open_inmemory(self.model):
            known = tagger.info().attributes
            for segment, _ in sentences:
                recent.append(_words(respelt(segment, known)))
                tagger.set(recent)
                chance = tagger.marginal("1", len(recent) - 1)
                yield chance, chance > 0.5

    def pack(self) -> Archive:
        return Archive("crf", {}, {"model": np.frombuffer(self.model, np.uint8)})


def _features(case: Case) -> list[list[str]]:
    return [_words(sentence.segment) for sentence in case.sentences]


def _words(segment: Segment) -> list[str]:
    return ["bias", *sentence_words(segment)[:_WORDS]]
