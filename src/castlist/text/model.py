"""The shipped text model, run a window at a time."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from castlist.runtime.catalog import SHIPPED
from castlist.runtime.sessions import open_session
from castlist.stages import Floats
from castlist.text.memory import Features
from castlist.text.passage import Passage
from castlist.text.windows import INPUTS, Token, Vocabulary


class WordScores(NamedTuple):
    """A row for each word of a window, to be read if that word is the head of a mention."""

    flags: Floats
    kinds: Floats
    numbers: Floats
    salience: Floats
    starts: Floats
    ends: Floats
    vectors: Floats
    as_group: Floats
    as_member: Floats
    keys: Floats


class TextModel:
    """Its weights are int8, for which a CPU is the fast device."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        self.vocabulary = Vocabulary(Tokenizer.from_file(str(folder / "text-tokenizer.json")))
        self._encoder = open_session(folder / "text-encoder.onnx")
        self._linker = open_session(folder / "text-linker.onnx", threads=1)

    def encode(self, passage: Passage, before: Sequence[Token]) -> Iterator[tuple[int, WordScores]]:
        """The scores of each window, and the word of the passage at which it starts."""
        for window in self.vocabulary.windows(passage, before):
            inputs = {name: getattr(window, name)[None] for name in INPUTS}
            yield window.start, WordScores(*(part[0] for part in self._encoder.run(None, inputs)))

    def link(self, vector: Floats, keys: Floats, features: Features) -> Floats:
        """The logits of a new entity and of each one in memory."""
        inputs = {"mention": vector, "keys": keys, **features._asdict()}
        batch = {name: np.asarray(value)[None] for name, value in inputs.items()}
        return self._linker.run(None, batch)[0][0]


@cache
def shipped_text_model() -> TextModel:
    return TextModel()
