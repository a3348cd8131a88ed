"""PRO, which marks every sentence with a pronoun, and the CRF."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np

from castlist.baselines.frermann.inputs import Inputs, sentence_words
from castlist.cases import Case
from castlist.runtime.archive import Archive
from castlist.text.lexicon import PERSONAL, sort_of

_WORDS = 20


def pronoun_marks(case: Case) -> list[bool]:
    sentences = (sentence.segment.text.lower().split() for sentence in case.sentences)
    return [any(sort_of(word) in PERSONAL for word in words) for words in sentences]


@dataclass(frozen=True)
class Crf:
    """It labels a whole case at once, and so does look ahead."""

    model: bytes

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

    def pack(self) -> Archive:
        return Archive("crf", {}, {"model": np.frombuffer(self.model, np.uint8)})


def _features(case: Case) -> list[list[str]]:
    return [["bias", *sentence_words(sentence)[:_WORDS]] for sentence in case.sentences]
